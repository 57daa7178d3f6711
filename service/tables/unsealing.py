"""Which of a table's secrets each kind of unsealing opens."""

from sqlalchemy import ColumnElement, false, true
from sqlmodel import Session, and_, col, not_, select

from service.audit.chain import DESK, MOVE_CHANNELS
from service.store.models import LogEntry, Seat

_MOVE = col(LogEntry.move)
IS_A_MESSAGE = and_(
    col(LogEntry.via).in_(MOVE_CHANNELS), col(LogEntry.key).is_(None), _MOVE.startswith("tell ")
)
# Queued moves are logged as they were typed, so secret ones may have a message among them.
_MAY_HOLD_BOTH = and_(col(LogEntry.via) == DESK, _MOVE.icontains("tell"))


def opened_by(moderator: Seat) -> ColumnElement[bool]:
    """The entries that this moderator's unsealings have opened."""
    if moderator.unsealed_both:
        return true()
    if moderator.unsealed:
        return and_(not_(IS_A_MESSAGE), not_(_MAY_HOLD_BOTH))
    return IS_A_MESSAGE if moderator.unsealed_messages else false()


def has_opened(session: Session, moderator: Seat, seq: int) -> bool:
    entry = select(LogEntry.seq).where(LogEntry.table_id == moderator.table_id, LogEntry.seq == seq)
    return session.exec(entry.where(opened_by(moderator))).first() is not None
