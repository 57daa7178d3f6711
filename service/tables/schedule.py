"""A table's clock: a time for each move, a fixed hour on some weekdays, or no clock at all."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime, time, timedelta
from functools import lru_cache
from itertools import count

from service import clock
from service.audit.replay import Timing
from service.engine.durations import parse_duration, write_duration
from service.engine.game import AnyGame

# A question that opens just before the fixed hour waits for the next one.
LEAST_NOTICE = timedelta(hours=6)

_DAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_GROUPS = {"daily": range(7), "weekdays": range(5), "weekends": range(5, 7)}
_HOUR = re.compile(
    r"(?<!(?:utc|gmt)[+-])\b(\d{1,2})(?::(\d\d) ?(am|pm)?| ?(am|pm))\b", re.IGNORECASE
)
_FORM = 'such as "mon,wed,fri 18:00 Europe/Berlin"'


@dataclass(frozen=True)
class Schedule:
    at: time
    weekdays: tuple[int, ...]
    zone: str

    def __str__(self) -> str:
        days = sorted(set(self.weekdays))
        group = next((name for name, held in _GROUPS.items() if list(held) == days), None)
        return f"{group or ','.join(_DAYS[day] for day in days)} {self.at:%H:%M} {self.zone}"

    def first_from(self, moment: datetime) -> datetime:
        zone = clock.zone_named(self.zone)
        days = (moment.astimezone(zone).date() + timedelta(days=n) for n in count())
        # Each day's hour is worked out in the zone, so daylight saving does not move it.
        hours = (datetime.combine(d, self.at, zone) for d in days if d.weekday() in self.weekdays)
        return next(hour.astimezone(UTC) for hour in hours if hour.astimezone(UTC) >= moment)


@lru_cache(maxsize=256)
def parse_deadline(text: str) -> timedelta | Schedule | None:
    """Raises ValueError."""
    if text.strip().lower() in ("none", "off", "never"):
        return None
    hour = _HOUR.search(text)
    if not hour:
        return parse_duration(text)
    days: list[int] = []
    zones = []
    for word in re.findall(r"[^\s,]+", _HOUR.sub(" ", text, count=1)):
        if word.lower() not in ("at", "on", "in", "and", "every", "day"):
            named = _days(word.lower())
            days += named
            zones += [] if named else [clock.parse_zone(word)]
    if len(zones) != 1:
        raise ValueError(f"a fixed hour needs one time zone, {_FORM}")
    return Schedule(_time_of_day(hour), tuple(days or range(7)), zones[0])


def checked_deadline(text: str) -> str:
    """As a table keeps it. A city could come to mean another zone, so the zone is named in full."""
    deadline = parse_deadline(text)
    if isinstance(deadline, Schedule):
        return str(deadline)
    return write_duration(deadline) if deadline else "none"


def usual_timing(game: AnyGame) -> Timing:
    """The clock of a table whose organiser names none."""
    return Timing(deadline=game.usual_deadline)


def _days(word: str) -> list[int]:
    if word in _GROUPS:
        return list(_GROUPS[word])
    ends = [clock.weekday(end) for end in word.split("-")]
    first, last = ends[0], ends[-1]
    if first is None or last is None:
        return []
    return [(first + step) % 7 for step in range((last - first) % 7 + 1)]


def _time_of_day(found: re.Match[str]) -> time:
    hour, minute, half = int(found[1]), int(found[2] or 0), (found[3] or found[4] or "").lower()
    if hour > (12 if half else 23) or minute > 59:
        raise ValueError(f'"{found[0].strip()}" is no time of day')
    return time(hour % 12 + 12 * (half == "pm") if half else hour, minute)


class TableClock:
    def __init__(self, timing: Timing) -> None:
        self._deadline = parse_deadline(timing.deadline)
        self.grace = timedelta(seconds=timing.grace_seconds)
        self.away_allowance = timedelta(seconds=timing.away_seconds)
        self.misses = timing.misses

    @property
    def zone(self) -> str:
        """For a player who has not named their own."""
        return self._deadline.zone if isinstance(self._deadline, Schedule) else "UTC"

    def due(self, start: datetime) -> datetime | None:
        if isinstance(self._deadline, Schedule):
            return self._deadline.first_from(start + LEAST_NOTICE)
        return start + self._deadline if self._deadline else None

    def on_the_hour(self, moment: datetime) -> datetime:
        """A deadline that has been moved, rounded up to the table's fixed hour if it has one."""
        return self._deadline.first_from(moment) if isinstance(self._deadline, Schedule) else moment


@lru_cache(maxsize=256)
def clock_of(timing: str) -> TableClock:
    """From a table's stored JSON."""
    return TableClock(Timing.model_validate_json(timing))


_DIGEST_HOUR = time(8)


def next_digest(zone: str | None, now: datetime) -> datetime:
    return Schedule(_DIGEST_HOUR, tuple(range(7)), zone or "UTC").first_from(
        now + timedelta(seconds=1)
    )
