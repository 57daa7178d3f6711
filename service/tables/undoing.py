"""Which entries a rollback takes out of the game, and which it brings back."""

from collections.abc import Iterable
from dataclasses import dataclass

from sqlalchemy import ColumnElement, exists, false
from sqlmodel import Session, col, or_

from service.audit import rolls
from service.audit.chain import MOVE_CHANNELS
from service.audit.rollback import undone
from service.audit.stored_log import rollbacks
from service.store.models import LogEntry, Post, Table, Via

_VIA, _MOVE = col(LogEntry.via), col(LogEntry.move)
_IS_A_POST = exists().where(col(Post.table_id) == LogEntry.table_id, col(Post.seq) == LogEntry.seq)
# Talk is never undone, since it has been read.
UNDOABLE = or_(
    _VIA.in_(MOVE_CHANNELS) & (col(LogEntry.key).is_not(None) | (_MOVE == "resign")) & ~_IS_A_POST,
    (_VIA == Via.HOST) & _MOVE.in_(["adjust", "rollback", rolls.ENTRY]),
)


@dataclass(frozen=True)
class Undoing:
    """What one rollback changes, as conditions on the table's entries."""

    undone: ColumnElement[bool]
    restored: ColumnElement[bool]


def _within(gaps: Iterable[range]) -> ColumnElement[bool]:
    return or_(false(), *(col(LogEntry.seq).between(gap.start, gap.stop - 1) for gap in gaps))


def stands(session: Session, table: Table) -> ColumnElement[bool]:
    return ~(UNDOABLE & _within(undone(rollbacks(session, table), table.last_seq)))


def undoing(session: Session, table: Table, to: int, seq: int) -> Undoing:
    """For a rollback that is, or would be, the entry `seq`."""
    targets = rollbacks(session, table) | {seq: to}
    before, after = (_within(undone(targets, at)) for at in (seq - 1, seq))
    ours = (col(LogEntry.table_id) == table.id) & UNDOABLE
    return Undoing(ours & after & ~before, ours & before & ~after)
