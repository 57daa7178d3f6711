"""How a game stands, in no more than its players all know: who plays, and who is awaited."""

from dataclasses import replace

from sqlmodel import Session

from service import clock
from service.notify.overview import look_at
from service.store.models import Table, TableStatus
from service.tables.loading import seats_at
from service.tables.position import Position


def public_state(session: Session, table: Table) -> Position:
    """Of a private table it keeps back what a spectator would see, and the words of the rules."""
    seen = replace(look_at(session, table, None)[0], view=None, receipt="")
    if table.public:
        return seen
    return replace(seen, ending=None, timers=[replace(timer, what="") for timer in seen.timers])


def who_is_away(session: Session, table: Table) -> list[str]:
    """By the seat, whose absence the table was told of. An account's would give an alias away."""
    if table.status == TableStatus.FINISHED:
        return []
    seats, now = seats_at(session, table).values(), clock.now()
    return [seat.name for seat in seats if seat.away_until and seat.away_until > now]
