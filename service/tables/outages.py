"""When the workers or a way in were down. Each process leaves a pulse while it works."""

from collections.abc import Iterable
from datetime import datetime, timedelta

from sqlmodel import Session, col, select, update

from service import clock
from service.settings import Settings
from service.site import Site
from service.store.bulk import insert_if_new
from service.store.models import OpenQuestion, Outage, Pulse

PULSE_SECONDS = 2
# A longer silence than this is an outage.
_SILENCES = {"worker": 6, "smtp": 6, "web": 6, "imap": 60}
# After this long, a silent way in is taken to have been given up.
_LONGEST = timedelta(days=7)

Span = tuple[datetime, datetime]


def _watched(settings: Settings) -> set[str]:
    """The workers, the links, and the way by which this site gets its mail."""
    webhooks = settings.webhook_password or settings.mailgun_key
    return {"worker", "web", "imap" if settings.imap else "web" if webhooks else "smtp"}


def is_silent(pulse: Pulse, now: datetime) -> bool:
    return (now - pulse.at).total_seconds() > _SILENCES[pulse.source]


def _is_overdue(pulse: Pulse, now: datetime) -> bool:
    return _SILENCES[pulse.source] / 2 < (now - pulse.at).total_seconds() < _LONGEST.total_seconds()


def beat(site: Site, source: str, *, interrupted: bool = False) -> None:
    """`interrupted` is for a process that has just started, or whose last beat failed.

    It knows that a gap was an outage, however short. Those of a crash loop add up.
    """
    if source not in _watched(site.settings):
        return
    with site.database.writing() as session:
        pulse, now = session.get(Pulse, source, with_for_update=True), clock.now()
        if pulse is None:
            insert_if_new(session, Pulse(source=source, at=now))
            return
        missed = interrupted and (now - pulse.at).total_seconds() > PULSE_SECONDS
        span = (pulse.at, now) if missed or is_silent(pulse, now) else None
        if span:
            session.add(Outage(source=source, start=pulse.at, end=now))
        pulse.at = max(pulse.at, now)
    if span:
        _wake_tables(site, span)


def declare(site: Site, lasting: timedelta) -> None:
    """Record an outage that has just ended, and that no process of ours could see."""
    start, end = clock.now() - lasting, clock.now()
    with site.database.writing() as session:
        session.add(Outage(source="operator", start=start, end=end))
    _wake_tables(site, (start, end))


def _wake_tables(site: Site, span: Span) -> None:
    # A far deadline gets its few seconds when it draws near, so a restart stirs few tables.
    start, end = span
    near = col(OpenQuestion.wake_at) < end + min(100 * (end - start), timedelta(days=800))
    with site.database.writing() as session:
        session.exec(update(OpenQuestion).where(near).values(wake_at=end))


def overdue_sources(settings: Settings, session: Session, now: datetime) -> list[Pulse]:
    """What is down, or has missed a beat and may prove to be."""
    pulses = session.exec(select(Pulse).where(col(Pulse.source).in_(_watched(settings))))
    return [pulse for pulse in pulses if _is_overdue(pulse, now)]


def silent_sources(settings: Settings, session: Session, now: datetime) -> list[Pulse]:
    """What is down at this moment."""
    return [pulse for pulse in overdue_sources(settings, session, now) if is_silent(pulse, now)]


def ended_since(session: Session, moment: datetime) -> list[Span]:
    return [(row.start, row.end) for row in session.exec(select(Outage).where(Outage.end > moment))]


def covered(spans: Iterable[Span], since: datetime) -> timedelta:
    """How much time after `since` lies in at least one of the spans."""
    total = timedelta()
    for start, end in sorted(spans):
        if end > since:
            total, since = total + (end - max(start, since)), end
    return total
