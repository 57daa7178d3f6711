"""Who has a claim to a name at a table. A seat with none gives its name up when that is wanted."""

from sqlmodel import Session

from service.store.models import Seat, Table
from service.store.models.tables import SET_ASIDE
from service.tables.loading import seats_at
from service.tables.seat_names import checked_name


def held_names(session: Session, table: Table, but: Seat | None = None) -> list[str]:
    seats = seats_at(session, table, seated_only=False).values()
    return [seat.name for seat in seats if seat.holds_name and seat is not but]


def claim_name(session: Session, table: Table, typed: str, seat: Seat | None = None) -> str:
    """The name, which is now free for that seat or for a new one."""
    seats = seats_at(session, table, seated_only=False)
    name = checked_name(typed, (n for n, s in seats.items() if s.holds_name and s is not seat))
    if (applicant := seats.get(name)) and applicant is not seat:
        set_aside(session, applicant)
    return name


def set_aside(session: Session, seat: Seat) -> None:
    """Its row stays, since mail refers to it, and no two rows of a table may share a name."""
    seat.name = f"{seat.own_name}{SET_ASIDE}{seat.id}"
    session.flush()
