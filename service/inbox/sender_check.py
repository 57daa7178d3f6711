"""What every input must pass before its words are read, whoever's seat it names."""

from sqlmodel import Session

from service.engine import Refusal
from service.inbox.channel import channel_of
from service.store.models import Address, Inbox, Seat
from service.tables.outcome import echo
from service.tables.unconfirmed import wish_in


class UnknownSender(Refusal):
    """It may not be from the seat's player. Mail gets forwarded, and a link may have leaked."""


class Unconfirmed(UnknownSender):
    """It has been carried out at one table, and waits to be let through to the others."""


def check_sender(session: Session, seat: Seat, row: Inbox) -> None:
    channel = channel_of(row)
    if channel.names_sender:
        address = session.get(Address, row.sender or "")
        if not address or address.player_id != seat.player_id:
            sender = echo(row.sender or "") or "an unnamed sender"
            raise UnknownSender(f"It came from {sender}, which is not one of your addresses.")
    if row.nonce not in (None, seat.nonce):
        raise UnknownSender(
            f"It came through {channel.token} that was replaced before it could be carried out."
        )
    if row.errand == "unconfirmed":
        raise Unconfirmed(
            f"You asked on your page {wish_in(row.text)}. For now that counts at this table "
            "alone. Your other tables wait for your yes."
        )
    if row.doubt:
        raise UnknownSender(row.doubt)
    if row.fault:
        raise Refusal(row.fault)
