"""What a signed-in player can change. What concerns a table goes to it through its inbox."""

from collections.abc import Sequence

from sqlmodel import Session, col, delete, or_, select, update

from service import broker, clock
from service.engine import Refusal
from service.engine.parser import parse
from service.mail.overview import seats_of
from service.site import Site
from service.store.models import (
    Address,
    Inbox,
    Outbox,
    Player,
    RawMail,
    Seat,
    StoppedAddress,
    Table,
)
from service.tables.desk import absence, preferences
from service.tables.submit import submit_for
from service.tables.tokens import random_name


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
        seats = [seat for seat, _ in seats_of(session, player)]
    text = command.write({**values, "here": None})
    _send(site, seats, f"{text} here")
    return text


def _send(site: Site, seats: Sequence[Seat], text: str, mailed_by: str | None = None) -> None:
    for seat in seats:
        submit_for(site, seat, text, "mail" if mailed_by else "link", mailed_by)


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


def replace_links(site: Site, player_id: int) -> Player:
    """Every link, reply address and sign-in dies. Each live table sends a mail with new ones."""
    with site.database.writing() as session:
        player = session.get_one(Player, player_id)
        player.nonce = random_name()
        for seat in session.exec(
            select(Seat).where(Seat.player_id == player_id).order_by(col(Seat.id))
        ):
            seat.nonce = random_name()
        live = [seat for seat, _ in seats_of(session, player)]
        live += [seat for seat in _in_lobbies(session, player) if seat.standing != "declined"]
    _send(site, live, "status", mailed_by=player.email)
    return player


def delete_account(site: Site, player_id: int) -> None:
    """Resign everywhere, and erase every address and mail. Logs hold neither, and stay whole."""
    with site.database.reading() as session:
        player = session.get_one(Player, player_id)
        live = [seat for seat, _ in seats_of(session, player)]
        invited = [
            seat for seat in _in_lobbies(session, player) if seat.standing in ("invited", "applied")
        ]
    _send(site, live, "resign")
    _send(site, invited, "decline")
    with site.database.writing() as session:
        _erase(session, session.get_one(Player, player_id))
    site.bell.ring(broker.SEND)


def _in_lobbies(session: Session, player: Player) -> Sequence[Seat]:
    theirs = select(Seat).join(Table).where(Seat.player_id == player.id, Table.status == "lobby")
    return session.exec(theirs).all()


def _erase(session: Session, player: Player) -> None:
    emails = addresses_of(session, player)
    seats = session.exec(select(Seat).where(Seat.player_id == player.id)).all()
    sent = or_(col(Inbox.seat_id).in_([seat.id for seat in seats]), col(Inbox.sender).in_(emails))
    session.exec(delete(Outbox).where(col(Outbox.recipient).in_(emails)))
    session.exec(delete(RawMail).where(col(RawMail.inbox_id).in_(select(Inbox.id).where(sent))))
    session.exec(update(Inbox).where(sent).values(sender=None, message_id=None))
    heard = col(Inbox.status) != "waiting"
    session.exec(update(Inbox).where(sent, heard).values(text="", outcome=None))
    for model in (Address, StoppedAddress):
        session.exec(delete(model).where(col(model.email).in_(emails)))
    session.exec(
        update(Table).where(col(Table.organiser_id) == player.id).values(organiser_id=None)
    )
    for seat in seats:
        seat.player_id, seat.nonce, seat.zone = None, random_name(), None
    session.flush()
    session.delete(player)
