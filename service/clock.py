"""The one source of time, and the ways time is written."""

import re
from datetime import UTC, date, datetime, timedelta
from functools import cache
from typing import NamedTuple
from zoneinfo import available_timezones

_UNITS = {"week": 604800, "day": 86400, "hour": 3600, "minute": 60, "second": 1}
_SPELLINGS = {
    spelling: seconds
    for unit, seconds in _UNITS.items()
    for spelling in (unit, unit + "s", unit[0], unit[:3], unit[:3] + "s")
} | {"hr": 3600, "hrs": 3600}
_PART = re.compile(r"\s*(\d{1,9}(?:\.\d{1,3})?)\s*([a-z]+)[\s,]*")
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_LONGEST = timedelta(days=366)


def now() -> datetime:
    return datetime.now(UTC)


def stamp(moment: datetime, precision: str = "seconds") -> str:
    """2027-01-02T18:00:00Z"""
    return moment.astimezone(UTC).isoformat(timespec=precision).replace("+00:00", "Z")


def parse_duration(text: str) -> timedelta:
    """Read "2d", "1h30m" or "3 days", or raise ValueError."""
    parts = _PART.findall(text.lower())
    if not parts or _PART.sub("", text.lower()) or any(u not in _SPELLINGS for _, u in parts):
        raise ValueError(f'"{text}" is not a length of time, such as 2d, 12h, 30m or 5s')
    seconds = round(sum(float(count) * _SPELLINGS[unit] for count, unit in parts))
    if not 1 <= seconds <= _LONGEST.total_seconds():
        raise ValueError(f'"{text}" is not between one second and a year')
    return timedelta(seconds=seconds)


def describe_duration(duration: timedelta) -> str:
    """Its two largest units: "2 days", "1 day 6 hours"."""
    left = max(round(duration.total_seconds()), 0)
    if left >= 3600:
        left = round(left / 60) * 60
    counts: list[tuple[int, str]] = []
    for unit in ("day", "hour", "minute", "second"):
        count, left = divmod(left, _UNITS[unit])
        if count or counts:
            counts.append((count, unit))
    words = [f"{count} {unit}{'s' * (count != 1)}" for count, unit in counts[:2] if count]
    return " ".join(words) or "no time"


def weekday(word: str) -> int | None:
    """Monday is 0. The first three letters are enough."""
    word = word.removesuffix("s") if word.endswith("days") else word
    return next((n for n, name in enumerate(_WEEKDAYS) if word[2:] and name.startswith(word)), None)


def day_name(day: date) -> str:
    return f"{day.day} {day:%b %Y}"


@cache
def _zones() -> dict[str, list[str]]:
    """By full name and by city. Abbreviations are left out: EST knows no daylight saving."""
    zones = {"utc": ["UTC"], "gmt": ["UTC"]}
    for name in sorted(name for name in available_timezones() if "/" in name):
        zones[name.lower()] = [name]
        if not name.startswith(("Etc/", "US/", "posix/", "right/")):
            zones.setdefault(name.rpartition("/")[2].lower(), []).append(name)
    return zones


def parse_zone(text: str) -> str:
    """Read "Europe/Berlin", "new york" or "UTC+2", or raise ValueError."""
    key = "_".join(text.lower().split())
    if offset := re.fullmatch(r"(?:utc|gmt)_?([+-])0?(\d{1,2})(?::00)?", key):
        # The database's signs are the other way round.
        key = f"etc/gmt{'-' if offset[1] == '+' else '+'}{offset[2]}"
    found = _zones().get(key, [])
    if len(found) > 1:
        raise ValueError(f'"{text}" could be {" or ".join(found)}')
    if not found:
        raise ValueError(f'"{text[:60]}" is not a time zone, such as Europe/Berlin or New York')
    return found[0]


class Rate(NamedTuple):
    """So many in any period of this length."""

    most: int
    period: timedelta

    @classmethod
    def parse(cls, text: str) -> "Rate":
        """Read "100/hour" or "30/10m", or raise ValueError."""
        most, _, period = map(str.strip, text.partition("/"))
        if not most.isdecimal() or not int(most) or not period:
            raise ValueError("it must be a number and a time, such as 100/hour")
        return cls(int(most), parse_duration(period if period[0].isdigit() else f"1{period}"))


def parse_seconds(text: str) -> int:
    """A length of time that may be nothing."""
    return (
        0 if text.strip().lower() in ("0", "none") else round(parse_duration(text).total_seconds())
    )
