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
# In place of an entry: the time that has stayed from extensions that were taken back.
_KEPT = "kept"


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
            if entry != _KEPT:
                blank = Extension(int(entry), timedelta(seconds=seconds), [])
                found.setdefault(entry, blank).places.append((row.seat, row.key))
    return sorted(found.values(), reverse=True)


def extension_named(locked: LockedTable, entry: int | None) -> Extension | None:
    """The entry after an act lists the deadlines that it moved, and names it just as well."""
    standing = standing_extensions(locked.deadlines.rows.values())
    return next((one for one in standing if entry in (None, one.entry, one.entry + 1)), None)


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


def forget_extension(row: OpenQuestion, entry: int, taken: timedelta) -> None:
    """What was not taken back still counts, or giving and taking by turns would stop the clock."""
    given = _given(row)
    if left := given.pop(str(entry)) - round(taken.total_seconds()):
        given[_KEPT] = given.get(_KEPT, 0) + left
    row.extensions = json.dumps(given) if given else None


def within_a_turn(row: OpenQuestion, more: timedelta) -> bool:
    """Whether the question's extensions would add up to no more than it had at first."""
    return sum(_given(row).values()) + more.total_seconds() <= row.seconds
