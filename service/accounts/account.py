"""What a signed-in player can change. What concerns a table goes to it through its inbox."""

from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement
from sqlalchemy.orm import Mapped
from sqlmodel import Session, and_, col, delete, or_, select, update

from service import broker, clock
from service.engine import Refusal
from service.engine.parser import parse
from service.site import Site
from service.store.models import (
    Address,
    FormerAddress,
    Inbox,
    Outbox,
    Player,
    RawMail,
    Seat,
    StoppedAddress,
    Table,
)
from service.tables.desk import absence, preferences
from service.tables.errands import live_seats, pass_on
from service.tables.invitations import is_gathering
from service.tables.letters import Notice, mail_moderator, mail_seat
from service.tables.loading import IN_PLAY
from service.tables.tokens import random_name, seat_link

_VIA = "account"
_INVITED = ("invited", "applied")


def change(site: Site, player_id: int, typed: str) -> str:
    """Apply `notify`, `zone`, `away` or `back` to the account and all its tables."""
    with site.database.writing() as session:
        player = session.get_one(Player, player_id)
        commands = [*absence.commands(player.zone or "UTC", clock.now()), *preferences.commands()]
        command, values = parse(typed, commands)
        player.notify, player.zone = (
            values.get("volume", player.notify),
            values.get("zone", player.zone),
        )
        if command.verb in ("away", "back"):
            player.away_until = values["when"].end if command.verb == "away" else None
        text = command.write({**values, "here": None})
        pass_on(session, live_seats(session, player), f"{text} here", _VIA)
    site.bell.ring(broker.ADVANCE)
    return text


def addresses_of(session: Session, player: Player) -> list[str]:
    return sorted(session.exec(select(Address.email).where(Address.player_id == player.id)))


def set_address(site: Site, player_id: int, email: str, *, keep: bool) -> None:
    """Make one of the player's addresses the one that mail goes to, or remove it."""
    with site.database.writing() as session:
        player = session.get_one(Player, player_id)
        if email not in addresses_of(session, player):
            raise Refusal("That is not one of your addresses.")
        if keep:
            player.email = email
        elif email == player.email:
            raise Refusal("Your mail goes to that address. Choose another for it first.")
        else:
            session.delete(session.get_one(Address, email))
            session.merge(FormerAddress(player_id=player.id, email=email, removed_at=clock.now()))


def replace_links(site: Site, player_id: int) -> Player:
    """Every link, reply address and sign-in dies. Each live table sends a mail with new ones."""
    with site.database.writing() as session:
        player = session.get_one(Player, player_id)
        player.nonce = random_name()
        for seat in session.exec(
            select(Seat).where(Seat.player_id == player_id).order_by(col(Seat.id))
        ):
            seat.nonce = random_name()
        pass_on(session, live_seats(session, player), "status", _VIA, "confirmed")
        for seat in _not_playing(session, player):
            _mail_new_link(site, session, seat)
    site.bell.ring(broker.ADVANCE)
    site.bell.ring(broker.SEND)
    return player


def _mail_new_link(site: Site, session: Session, seat: Seat) -> None:
    subject = f"Your new link for table {seat.table_id}"
    text = "You have replaced your links, so those in earlier mails no longer work."
    if seat.standing == "moderator":
        mail_moderator(site, session, seat, Notice(subject=subject, text=text))
        return
    link = seat_link(site, session, seat)
    step = "See who has answered" if seat.standing == "seated" else "Accept or decline"
    notice = Notice(subject=subject, text=f"{text}\n\n{step}:\n{link}", button=(step, link))
    mail_seat(site, session, "invitation", seat, notice)


def delete_account(site: Site, player_id: int) -> None:
    """Resign everywhere, and erase every address and mail. Logs hold neither, and stay whole."""
    with site.database.writing() as session:
        player = session.get_one(Player, player_id)
        invited = [seat for seat in _not_playing(session, player) if seat.standing in _INVITED]
        # Nobody is left to be answered, and a resignation bears on whether the table sleeps.
        pass_on(session, live_seats(session, player), "resign", _VIA, errand=None)
        pass_on(session, invited, "decline", _VIA, errand=None)
        _erase(session, player)
    site.bell.ring(broker.ADVANCE)


def _not_playing(session: Session, player: Player) -> list[Seat]:
    """Seats that are still of use, but have no game to show: as moderator, or before joining."""
    unfinished = or_(Table.status == "lobby", IN_PLAY)
    theirs = select(Seat, Table).join(Table).where(Seat.player_id == player.id, unfinished)
    return [
        seat
        for seat, table in session.exec(theirs)
        if seat.standing == "moderator"
        or (seat.standing == "seated" and table.status == "lobby")
        or (seat.standing in _INVITED and is_gathering(table))
    ]


def _erase(session: Session, player: Player) -> None:
    emails = addresses_of(session, player)
    former = session.exec(select(FormerAddress).where(FormerAddress.player_id == player.id)).all()
    seats = session.exec(select(Seat).where(Seat.player_id == player.id)).all()

    def theirs(address: Mapped[Any], at: Mapped[datetime]) -> ColumnElement[bool]:
        # Since its removal, an address may have become someone else's.
        earlier = (and_(address == old.email, at <= old.removed_at) for old in former)
        return or_(address.in_(emails), *earlier)

    sent = or_(
        col(Inbox.seat_id).in_([seat.id for seat in seats]),
        theirs(col(Inbox.sender), col(Inbox.received_at)),
    )
    session.exec(delete(Outbox).where(theirs(col(Outbox.recipient), col(Outbox.queued_at))))
    session.exec(delete(RawMail).where(col(RawMail.inbox_id).in_(select(Inbox.id).where(sent))))
    session.exec(update(Inbox).where(sent).values(sender=None, message_id=None))
    heard = col(Inbox.status) != "waiting"
    session.exec(update(Inbox).where(sent, heard).values(text="", outcome=None))
    unclaimed = [old.email for old in former if not session.get(Address, old.email)]
    session.exec(delete(StoppedAddress).where(col(StoppedAddress.email).in_(emails + unclaimed)))
    for model in (Address, FormerAddress):
        session.exec(delete(model).where(col(model.player_id) == player.id))
    session.exec(
        update(Table).where(col(Table.organiser_id) == player.id).values(organiser_id=None)
    )
    for seat in seats:
        seat.player_id, seat.nonce, seat.zone = None, random_name(), None
        if seat.standing == "moderator":
            # A moderator's seat with no player is the operator's.
            seat.standing = "retired"
    session.flush()
    session.delete(player)
