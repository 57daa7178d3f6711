"""Our failure never costs a player a turn: give back what outages and late mail have taken."""

from collections import defaultdict
from dataclasses import replace
from datetime import datetime, timedelta
from typing import NamedTuple

from sqlalchemy import case, type_coerce
from sqlalchemy.orm import aliased
from sqlmodel import Session, col, func, select, update

from service import clock
from service.deadlines import outages
from service.engine import CLOCK
from service.site import Site
from service.store.fast.statements import table_of
from service.store.models import OpenQuestion, Outbox, Player, StoppedAddress, Table
from service.tables.locked_table import LockedTable
from service.tables.open_questions import Place
from service.tables.position import Position

# A relay may put off one mailbox for ever, and the others must be able to play on.
_LONGEST_HOLD = timedelta(days=30)
_LOOK_AGAIN = timedelta(minutes=1)
_MOMENT = timedelta(seconds=1)
ROUTINE_DELAY = timedelta(seconds=2)

_OTHER = aliased(Outbox)
_FIRST_SENT_AFTER = (
    select(_OTHER.sent_at)
    .where(_OTHER.seat_id == Outbox.seat_id, _OTHER.queued_at >= Outbox.queued_at)
    .where(col(_OTHER.sent_at).is_not(None))
    .order_by(col(_OTHER.queued_at))
    .limit(1)
    .scalar_subquery()
)
_SEAT_WAITS = (
    select(_OTHER.id)
    .where(_OTHER.seat_id == Outbox.seat_id, col(_OTHER.status).in_(["queued", "sending"]))
    .exists()
)
_IS_STOPPED = select(StoppedAddress.email).where(StoppedAddress.email == Outbox.recipient).exists()
_FAILED = col(Outbox.status) == "failed"
_SENT_AT = case((_FAILED, None), else_=func.coalesce(Outbox.sent_at, _FIRST_SENT_AFTER))
# One query, since the sender may mark a mail between two, and neither would show its delay.
_MAILINGS = (
    select(
        Outbox.queued_at,
        type_coerce(func.max(_SENT_AT), table_of(Outbox).c.sent_at.type),
        func.max(case((_FAILED | _SENT_AT.is_not(None), 0), (_SEAT_WAITS, 1), else_=0)),
        func.max(case((_FAILED & ~_IS_STOPPED, 1), else_=0)),
    )
    .where(col(Outbox.kind).in_(["turn", "reminder"]))
    .where(col(Outbox.status).in_(["queued", "sending", "merged", "sent", "failed"]))
    .group_by(col(Outbox.queued_at))
)


def is_late(delay: timedelta, seconds_allowed: float) -> bool:
    """Every mail takes a moment. It is late past a minute, or a twentieth of a shorter turn."""
    return delay > max(ROUTINE_DELAY, timedelta(seconds=min(60, seconds_allowed / 20)))


def extend_for_lost_time(locked: LockedTable) -> None:
    """Extend the deadlines that have lost time, and hold those that are still losing it."""
    deadlines, session, now = locked.deadlines, locked.session, locked.now
    rows = [row for row, _ in deadlines.running() if row.opened_at < now]
    if not rows:
        return
    overdue = outages.overdue_sources(locked.site.settings, session, now)
    down = any(outages.is_silent(pulse, now) for pulse in overdue)
    past = outages.ended_since(session, min(row.credited_to for row in rows))
    lost, by_outage, mailings = {}, False, _mailings(locked, rows)
    for row in rows:
        delays = _mail_delays(locked, row, mailings[row.seat])
        if down or delays is None:
            pause = min(_LOOK_AGAIN, max(timedelta(seconds=row.seconds / 20), _MOMENT))
            deadlines.held[row.seat, row.key] = now + pause
            continue
        if overdue:
            # An outage may have begun, and a default can't be taken back once that is known.
            deadlines.held[row.seat, row.key] = now + _MOMENT
            continue
        spans = [*past, *delays]
        if taken := outages.covered(spans, row.credited_to):
            by_outage = by_outage or any(end > row.credited_to for _, end in past)
            lost[row.seat, row.key] = taken
            row.credited_to = max(end for _, end in spans)
    if lost:
        deadlines.extend(lost, "the service was down" if by_outage else "the turn mail left late")
    _allow_for_bounces(locked, rows)


class _Mailing(NamedTuple):
    """The mail that was queued at one moment, to ask a question or to remind of it."""

    queued_at: datetime
    # When the last of it left, whether any still waits, and whether the relay refused any.
    sent_at: datetime | None
    waits: bool
    refused: bool


def _mailings(locked: LockedTable, rows: list[OpenQuestion]) -> dict[str, list[_Mailing]]:
    """By seat. A timer's are those that went to anyone when it was set.

    It takes two queries however many timers and members there are.
    """
    found: dict[str, list[_Mailing]] = defaultdict(list)
    ours = _MAILINGS.where(col(Outbox.seat_id).in_([seat.id for seat in locked.seats.values()]))
    if timers := {row.opened_at for row in rows if row.seat == CLOCK}:
        for values in locked.session.exec(ours.where(col(Outbox.queued_at).in_(timers))):
            found[CLOCK].append(_Mailing(*values))
    if owed := [row for row in rows if row.seat != CLOCK]:
        names = {locked.seats[row.seat].id: row.seat for row in owed if row.seat in locked.seats}
        since = col(Outbox.queued_at) >= min(row.opened_at for row in owed)
        theirs = _MAILINGS.where(col(Outbox.seat_id).in_(names), since)
        by_seat = theirs.add_columns(col(Outbox.seat_id)).group_by(col(Outbox.seat_id))
        for *mailing, seat_id in locked.session.connection().execute(by_seat):
            found[names[seat_id]].append(_Mailing(*mailing))
    return found


def _mail_delays(
    locked: LockedTable, row: OpenQuestion, mailings: list[_Mailing]
) -> list[outages.Span] | None:
    """When a mail that asks the question, or reminds of it, was stuck. None if one still is."""
    spans = []
    for queued_at, sent_at, waits, refused in mailings:
        if queued_at < row.opened_at or (row.seat == CLOCK and queued_at > row.opened_at):
            continue
        if waits and locked.now - queued_at < _LONGEST_HOLD:
            return None
        if refused and queued_at == row.opened_at:
            # Like a bounce, that earns one more turn's time.
            spans.append((queued_at, queued_at + timedelta(seconds=row.seconds)))
        if sent_at and is_late(sent_at - queued_at, row.seconds):
            spans.append((queued_at, sent_at))
    return spans


def _allow_for_bounces(locked: LockedTable, rows: list[OpenQuestion]) -> None:
    """One more turn's time, once for each hard bounce."""
    lost: dict[Place, timedelta] = {}
    for seat in locked.seats.values():
        theirs = [row for row in rows if row.seat == seat.name]
        if not theirs or not seat.player_id:
            continue
        email = locked.session.get_one(Player, seat.player_id).email
        stop = locked.session.get(StoppedAddress, email)
        if stop and stop.cause == "bounce" and stop.at != seat.bounce_allowed:
            seat.bounce_allowed = stop.at
            lost |= {(row.seat, row.key): timedelta(seconds=row.seconds) for row in theirs}
    if lost:
        locked.deadlines.extend(lost, "their mail bounced")


def with_lost_time(position: Position, delay: timedelta) -> Position:
    """For a mail that leaves late: its reader's deadlines as they are about to be extended."""
    written = datetime.fromisoformat(position.at)

    def later(stamp: str) -> str:
        due = datetime.fromisoformat(stamp)
        return (
            clock.stamp(due + delay) if is_late(delay, (due - written).total_seconds()) else stamp
        )

    asks = [replace(ask, due=ask.due and later(ask.due)) for ask in position.asks]
    timers = [replace(timer, due=later(timer.due)) for timer in position.timers]
    return replace(position, asks=asks, timers=timers, at=clock.stamp(written + delay))


def request_deadline_check(site: Site, table_id: str) -> None:
    with site.database.writing() as session:
        request_deadline_check_in(session, table_id)


def request_deadline_check_in(session: Session, table_id: str) -> None:
    """Have a worker look at the table's deadlines, since one may need extending.

    It takes the table's lock, so a sitting that is under way can't overwrite the call.
    """
    playing = (col(Table.id) == table_id, col(Table.status) == "playing")
    session.exec(update(Table).where(*playing).values(resume_at=clock.now()))
