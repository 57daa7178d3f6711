"""When a daily digest goes out."""

from datetime import datetime, time, timedelta

from service.tables.pace import Schedule

_HOUR = time(8)


def next_digest(zone: str | None, now: datetime) -> datetime:
    return Schedule(_HOUR, tuple(range(7)), zone or "UTC").first_from(now + timedelta(seconds=1))
