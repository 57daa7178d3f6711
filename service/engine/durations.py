"""Lengths of time, as people type and read them."""

import re
from datetime import timedelta

_UNITS = {"week": 604800, "day": 86400, "hour": 3600, "minute": 60, "second": 1}
_SPELLINGS = {
    spelling: seconds
    for unit, seconds in _UNITS.items()
    for spelling in (unit, unit + "s", unit[0], unit[:3], unit[:3] + "s")
} | {"hr": 3600, "hrs": 3600}
_PART = re.compile(r"(\d{1,9}(?:\.\d{1,3})?)\s*([a-z]+)[\s,]*")
_LONGEST = timedelta(days=366)


def parse_duration(text: str) -> timedelta:
    """Read "2d", "1h30m" or "3 days", or raise ValueError."""
    typed = text.lower().lstrip()
    parts = _PART.findall(typed)
    if not parts or _PART.sub("", typed) or any(u not in _SPELLINGS for _, u in parts):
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


def write_duration(duration: timedelta) -> str:
    """Exact and short: "1d12h"."""
    left, text = round(duration.total_seconds()), ""
    for unit in ("day", "hour", "minute", "second"):
        count, left = divmod(left, _UNITS[unit])
        text += f"{count}{unit[0]}" if count else ""
    return text
