"""A table's changes of state."""

from datetime import datetime

from service.store.models import Table, TableStatus

_LOBBY, _CANCELLED, _PLAYING, _PAUSED, _DORMANT, _HALTED, _FINISHED = TableStatus
# In these the game goes on, but no deadline runs.
STOPPED = (_PAUSED, _DORMANT, _HALTED)
_NEXT = {
    _LOBBY: {_PLAYING, _CANCELLED},
    _CANCELLED: {_LOBBY},
    _PLAYING: {_PAUSED, _DORMANT, _HALTED, _FINISHED},
    _PAUSED: {_PLAYING, _HALTED, _FINISHED},
    _DORMANT: {_PLAYING, _PAUSED, _HALTED, _FINISHED},
    _HALTED: {_PLAYING, _FINISHED},
}


def may_become(table: Table, status: TableStatus) -> bool:
    return status in _NEXT.get(table.status, ())


def change_status(table: Table, status: TableStatus, now: datetime) -> None:
    """`stopped_at` keeps the moment when the clock stopped, for as long as it stays stopped."""
    if not may_become(table, status):
        raise ValueError(f"A table that is {table.status} can't become {status}")
    table.status = status
    table.pause_until = table.pause_wake_at = None
    table.stopped_at = (table.stopped_at or now) if status in STOPPED else None
