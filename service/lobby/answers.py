"""A table's lobby: people accept or decline, and the game starts once all have."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta

from sqlmodel import Session

from service import clock
from service.clock import Rate
from service.commands.table.membership import take_in
from service.engine import Command, Line, Refusal, Text
from service.engine.parser import Reading, parse
from service.games import find_game
from service.inbox.channel import channel_of
from service.inbox.choices import choice_made
from service.inbox.pipeline import Handler
from service.lobby.create import deal, take_seat
from service.notify.invitations import has_room, is_gathering, make_room, roles_at
from service.notify.queue import Notice, mail_seat, queue
from service.notify.table_changes import changing_table, log_of
from service.rendering import render
from service.site import Site
from service.store.models import Inbox, Player, Seat, Standing, Table, TableStatus
from service.tables.loading import lock_table, seats_at
from service.tables.outcome import Outcome, Step, echo, not_done
from service.tables.position import Asked, Offered, Position, blank_position
from service.tables.seats import adopt_settings
from service.tables.status import change_status
from service.tables.suggestions import Suggestion, suggest
from service.tables.tokens import seat_link
from service.understanding.message import read
from service.understanding.scene import Scene

# The key of an invitation, for programs.
KEY = "invitation"
COMMANDS = [
    Command(
        "accept",
        "Take the seat. A phrase goes into the shuffle, so that the host can't pick the deal.",
        [Text("phrase", optional=True, example="any words you like", most=200)],
    ),
    Command("yes", "", aliases=("join", "im in", "count me in", "yes i accept", "sure")),
    Command("decline", "Turn the invitation down.", aliases=("no", "no thank you")),
]
_DOUBTS = {"not", "cannot", "cant", "wont", "decline", "apologies", "sorry", "but", "unable"}
_HOW = 'Answer "accept" or "decline", with nothing that says otherwise.'
_ANSWERS = Rate(3, timedelta(days=1))


@dataclass
class InviteeHandler(Handler):
    """For a row from a table that has not started, or from someone who is not seated at it."""

    site: Site
    session: Session
    table: Table
    seat: Seat
    row: Inbox
    _wants_in: bool = False

    def commands(self) -> list[Command]:
        return COMMANDS

    def execute(self) -> Outcome:
        site, session, table, seat = self.site, self.session, self.table, self.seat
        try:
            _require_an_invitation(table, seat)
            if isinstance(reading := self._reading(), Outcome):
                return reading
            command, values = reading
            self._wants_in = command.verb != "decline"
            if command.verb == "decline":
                _decline(site, session, table, seat)
            elif table.has_started:
                _join_late(site, session, table, seat, values.get("phrase") or "")
            else:
                _accept(session, table, seat, values.get("phrase") or "")
        except Refusal as refusal:
            return Outcome(steps=[not_done(self.row.text, str(refusal))])
        if not table.has_started and not _awaited(session, table):
            try:
                deal(site, session, table)
            except Refusal as refusal:
                _tell_organiser(site, session, table, f"Table {table.id} can't start. {refusal}")
        step = Step(typed=echo(self.row.text), result="applied", move=command.write(values))
        return Outcome(steps=[step])

    def _reading(self) -> Reading | Outcome:
        """The answer, or the question to put if that is only likely."""
        seat, text = self.seat, self.row.text[:2000]
        if isinstance(chosen := choice_made(seat, self.row, ()), Outcome):
            return chosen
        if chosen and chosen.commands:
            return parse(chosen.commands[0], COMMANDS)
        if not channel_of(self.row).free_text:
            with suppress(Refusal):
                return parse(text, COMMANDS)
            raise Refusal(_HOW)
        meaning = read(text, Scene(COMMANDS, owed=COMMANDS, writer=seat.name))
        if meaning.likely:
            likely = [_plainly(reading[0]) for reading in meaning.likely]
            doubt = meaning.held[0][1]
        elif len(meaning.sure) == 1 and (reading := parse(meaning.sure[0], COMMANDS)):
            # "Accept my apologies, I can't" is no phrase for the shuffle.
            if reading.command.verb == "decline" or _DOUBTS.isdisjoint(Line(text).words):
                return reading
            likely, doubt = ["decline", "accept"], "Part of it says otherwise."
        else:
            raise Refusal(_HOW)
        suggestion = suggest(seat, [[one] for one in dict.fromkeys(likely)], (), clock.now())
        return Outcome(steps=[not_done(text, doubt)], suggestion=suggestion)

    def answer(self, outcome: Outcome) -> None:
        """The deal is an answer too, and a refusal needs none, unless a file was left out."""
        is_settled = outcome.result == "applied" and self.table.status != TableStatus.LOBBY
        # Someone who has thought again must hear why that did not work.
        declined = self.seat.standing == Standing.DECLINED and not self._wants_in
        if (is_settled or declined) and not outcome.left_out:
            return
        news = "You have declined." if declined else "You have a seat. The deal comes by mail."
        text = render("mail/invitee.txt", outcome=outcome, news=news)
        _answer(self.site, self.session, self.table, self.seat, text, outcome.suggestion)


def _plainly(answer: str) -> str:
    """A suggestion that read "yes" could not be told from the yes that chooses it."""
    return "accept" if answer == "yes" else answer


def _require_an_invitation(table: Table, seat: Seat) -> None:
    if seat.standing == Standing.RETIRED:
        raise Refusal("That account is gone.")
    if seat.standing == Standing.MODERATOR:
        raise Refusal("The game has not started, so there is nothing to moderate yet.")
    if not is_gathering(table):
        raise Refusal("This table has started without you, or has been called off.")
    if seat.standing == Standing.SEATED:
        raise Refusal("You have answered the invitation, and the game has not started yet.")


def _accept(session: Session, table: Table, seat: Seat, phrase: str) -> None:
    if seat.player_id is None:
        raise Refusal("That account is gone.")
    if seat.standing == Standing.APPLIED:
        if not table.open_seats:
            raise Refusal("Others were quicker, and the table has no free seat.")
        table.open_seats -= 1
    elif seat.standing == Standing.DECLINED:
        if not may_come_back(table, seat):
            raise Refusal("You have declined. Ask the organiser to invite you again.")
        make_room(session, table)
    take_seat(session, table, seat, phrase)


def may_come_back(table: Table, seat: Seat) -> bool:
    """Whether someone who has declined may still accept."""
    is_wanted = find_game(table.game, table.version).takes_latecomers or seat.name in roles_at(
        table
    )
    return is_gathering(table) and (is_wanted or has_room(table))


def _join_late(site: Site, session: Session, table: Table, seat: Seat, phrase: str) -> None:
    if not (player := session.get(Player, seat.player_id or 0)):
        raise Refusal("That account is gone.")
    with changing_table(site, log_of(session, table)) as locked:
        adopt_settings(seat, player)
        take_in(locked, seat, phrase)


def _decline(site: Site, session: Session, table: Table, seat: Seat) -> None:
    if seat.standing == Standing.DECLINED:
        raise Refusal("You have declined already.")
    invited, seat.standing = seat.standing == Standing.INVITED, Standing.DECLINED
    expected = sum(other.expected for other in seats_at(session, table, seated_only=False).values())
    if role := roles_at(table).get(seat.name):
        text = (
            f"{seat.name} has declined to be the {role}, so table {table.id} can't start. "
            f"Invite someone again under that name, or call it off and set up another."
        )
        _tell_organiser(site, session, table, text)
    elif invited and expected + table.open_seats < find_game(table.game).min_players:
        table.open_seats += 1
        text = (
            f"{seat.name} has declined, so table {table.id} is a player short. It has a join link."
        )
        _tell_organiser(site, session, table, text)


def _awaited(session: Session, table: Table) -> bool:
    """The organiser has been told of a referee who declined, and need not be told again."""
    return bool(table.open_seats) or any(
        seat.standing == Standing.INVITED
        or (seat.standing == Standing.DECLINED and seat.name in roles_at(table))
        for seat in seats_at(session, table, seated_only=False).values()
    )


def _answer(
    site: Site,
    session: Session,
    table: Table,
    seat: Seat,
    text: str,
    suggestion: Suggestion | None = None,
) -> None:
    if not seat.player_id or not site.allows(session, {f"lobby:{seat.id}": _ANSWERS}):
        return
    link = seat_link(site, session, seat)
    notice = Notice(
        subject=f"{find_game(table.game).title}, table {table.id} ({seat.name})",
        text=f"{text}\n\nYour page: {link}",
        button=("Open your page", link),
        suggestion=suggestion,
    )
    mail_seat(site, session, "update", seat, notice)


def _tell_organiser(site: Site, session: Session, table: Table, text: str) -> None:
    if organiser := session.get(Player, table.organiser_id or 0):
        link = f"{site.base_url(session)}/me/tables/{table.id}"
        notice = Notice(subject=f"Table {table.id} needs you", text=f"{text}\n\n{link}")
        queue(site.settings, session, "organiser", organiser.email, notice)


def close_lobby(site: Site, table_id: str, *, start: bool) -> None:
    """The organiser starts with those who have accepted, or calls the table off."""
    with site.database.writing() as session:
        table = lock_table(session, table_id)
        if table.status != TableStatus.LOBBY:
            raise Refusal("This table is no longer waiting for players.")
        if start:
            deal(site, session, table)
        else:
            call_off(site, session, table)


def call_off(site: Site, session: Session, table: Table) -> None:
    change_status(table, TableStatus.CANCELLED, clock.now())
    for seat in seats_at(session, table).values():
        _answer(site, session, table, seat, "The organiser has called the table off.")


def lobby_position(session: Session, table: Table, seat: Seat | None) -> Position:
    """For a program, an invitation is a question like any other."""
    waiting = is_gathering(table)
    offered = [command for command in COMMANDS if command.help]
    invitation = Asked(
        key=KEY,
        prompt="You are invited.",
        due=None,
        default=None,
        commands=[Offered(command.verb, command.usage, command.help, []) for command in offered],
        examples=[command.verb for command in offered],
    )
    return blank_position(
        table,
        seat,
        seats=[] if table.hides_people else list(seats_at(session, table)),
        status="lobby" if waiting else "finished",
        ending=None if waiting else "The table has started without you, or has been called off.",
        asks=[invitation]
        if waiting and seat and seat.standing in (Standing.INVITED, Standing.APPLIED)
        else [],
        receipt=table.public_hash if waiting else "",
    )
