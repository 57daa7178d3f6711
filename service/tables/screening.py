"""What every mail must pass before its words are read, whoever's seat it names."""

from sqlmodel import Session

from service.engine import Refusal
from service.store.models import Address, Inbox, Seat
from service.tables.outcome import echo


class Stranger(Refusal):
    """The mail is not from the seat's player. Mail gets forwarded, so its token is not enough."""


def screen(session: Session, seat: Seat, row: Inbox) -> None:
    if not row.is_mail:
        return
    address = session.get(Address, row.sender or "")
    if not address or address.player_id != seat.player_id:
        sender = echo(row.sender or "") or "an unnamed sender"
        raise Stranger(f"It came from {sender}, which is not one of your addresses.")
    if row.fault:
        raise Refusal(row.fault)
