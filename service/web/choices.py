"""The page that a button in a mail opens. It shows the move, which only its Confirm plays."""

from flask import Blueprint, request
from sqlmodel import Session

from service import clock
from service.engine import Refusal
from service.engine.match import Match
from service.games import find_game
from service.inputs.plain_text import plain_text
from service.mail.outbound.buttons import GRAVE_ACTS, Option, grave_verbs, readings_to_offer
from service.rendering import render
from service.store.models import Seat, Standing, Table, TableStatus
from service.tables.loading import load_match
from service.tables.log import receipt
from service.tables.position import zone_of
from service.tables.restores import mail_stamped, once_for, what_was_lost
from service.tables.suggestions import number_in, open_suggestion
from service.web.context import current_site, linked_seat

_LONGEST_MOVE = 300
_CLOSED = "That question is closed. It has been answered, or the game has moved on."
_NO_BUTTON = "That is not one of the choices."

blueprint = Blueprint("choices", __name__)


def open_readings(table: Table, match: Match | None, seat: Seat) -> list[Option]:
    """Moderators and invitees have no match."""
    keys = match.open_keys(seat.name) if match else ()
    if not (suggestion := open_suggestion(seat, keys, clock.now())):
        return []
    return readings_to_offer(suggestion, grave_verbs(table, match, seat) if match else GRAVE_ACTS)


@blueprint.get("/s/<token>/choose")
def choose(token: str) -> str:
    key, move = (plain_text(request.args.get(name, "")[:_LONGEST_MOVE]) for name in ("key", "move"))
    with current_site().database.reading() as session:
        seat = linked_seat(session, token)
        table = session.get_one(Table, seat.table_id)
        try:
            _refuse_if_lost(session, table, seat)
            (option, replaces), fault = _chosen(session, table, seat, key, move), None
        except Refusal as refusal:
            option, replaces, fault = None, False, str(refusal)
    return render(
        "web/choose.html",
        token=token,
        table=table,
        game=find_game(table.game, table.version),
        seat=seat,
        option=option,
        replaces=replaces,
        fault=fault,
        # Until the seat sees something happen, every copy of this page sends one and the same post.
        once=once_for(table, receipt(table, seat)[:16]),
    )


def _refuse_if_lost(session: Session, table: Table, seat: Seat) -> None:
    stamp = plain_text(request.args.get("mail", "")[:_LONGEST_MOVE])
    if stamp and not mail_stamped(session, seat.id, stamp):
        lost = what_was_lost(table, seat, "the mail that this button is in")
        raise Refusal(f"{lost} Your page shows the game as it now stands.")


def _chosen(session: Session, table: Table, seat: Seat, key: str, text: str) -> tuple[Option, bool]:
    """What would be played, and whether it replaces a sealed answer."""
    playing = table.has_started and seat.standing == Standing.SEATED
    if playing and table.status == TableStatus.HALTED:
        raise Refusal("The table is halted by a fault. You will be mailed when it goes on.")
    match = load_match(session, table) if playing else None
    if number_in(key):
        readings = [option for option in open_readings(table, match, seat) if option.key == key]
        for option in (option for option in readings if option.move == text and not option.grave):
            return option, False
        raise Refusal(_NO_BUTTON if readings else _CLOSED)
    if not match or key not in match.open_keys(seat.name):
        raise Refusal(_CLOSED)
    if table.pause_until:
        until = clock.in_words(table.pause_until, zone_of(table, seat))
        raise Refusal(f"The table is paused until {until}. This button will work once it goes on.")
    move = match.understand(seat.name, text, [key])
    if not move.question or move.command.grave or move.note or match.is_bot(seat.name):
        raise Refusal(_NO_BUTTON)
    # The mail that warns of a reading may have an ordinary button for the same move.
    alike = (one.warning for one in open_readings(table, match, seat) if move.text in one.commands)
    return Option(key, text, [move.text], warning=next(alike, "")), move.question.ask.answered
