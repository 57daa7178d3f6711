"""The time that moderators have given to open questions, and taking it back."""

import json
from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import NamedTuple

from service.engine.durations import describe_duration
from service.store.models import OpenQuestion
from service.tables.locked_table import LockedTable
from service.tables.open_questions import Place, whose

_LONGEST_NOTICE = timedelta(days=1)


class Extension(NamedTuple):
    # The act's.
    entry: int
    length: timedelta
    # The questions that are still open.
    places: list[Place]

    def __str__(self) -> str:
        return f"{describe_duration(self.length)} for {whose(self.places)}"


def _given(row: OpenQuestion) -> dict[str, int]:
    given: dict[str, int] = json.loads(row.extensions or "{}")
    return given


def note_extension(row: OpenQuestion, entry: int, length: timedelta) -> None:
    row.extensions = json.dumps(_given(row) | {str(entry): round(length.total_seconds())})


def standing_extensions(rows: Iterable[OpenQuestion]) -> list[Extension]:
    """The latest comes first."""
    found: dict[str, Extension] = {}
    for row in rows:
        for entry, seconds in _given(row).items():
            blank = Extension(int(entry), timedelta(seconds=seconds), [])
            found.setdefault(entry, blank).places.append((row.seat, row.key))
    return sorted(found.values(), reverse=True)


def time_to_take_back(locked: LockedTable, extension: Extension) -> dict[Place, timedelta]:
    """All that it gave, or as much as leaves fair notice. Those with none to spare are left out."""
    rows = (locked.deadlines.rows[place] for place in extension.places)
    spare = {(r.seat, r.key): r.due - _soonest(locked, r) for r in rows if r.due}
    return {place: min(by, extension.length) for place, by in spare.items() if by > timedelta()}


def _soonest(locked: LockedTable, row: OpenQuestion) -> datetime:
    """The notice runs only while the player's clock does: after a pause, and after an absence."""
    deadlines, now = locked.deadlines, locked.now
    stopped = max(locked.table.stopped_at or now, row.opened_at)
    notice = min(timedelta(seconds=row.seconds / 2), _LONGEST_NOTICE)
    return deadlines.table_clock.on_the_hour(deadlines.back_at(row.seat) - (now - stopped) + notice)


def forget_extension(row: OpenQuestion, entry: int) -> None:
    others = {given: seconds for given, seconds in _given(row).items() if given != str(entry)}
    row.extensions = json.dumps(others) if others else None
