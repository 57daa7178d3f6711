"""A check for mail that should have left by now."""

from datetime import timedelta

from sqlmodel import col, func, select

from service import clock
from service.doctor.fault import Advice
from service.engine import counted
from service.engine.durations import describe_duration
from service.site import Site
from service.store.models import IS_MAIL, Outbox, OutboxStatus

_OVERDUE = timedelta(minutes=5)


def check_outbox(site: Site) -> str:
    now = clock.now()
    is_overdue = (
        IS_MAIL,
        col(Outbox.status).in_([OutboxStatus.QUEUED, OutboxStatus.SENDING]),
        # One that has left before waits only for its recipient's side.
        col(Outbox.sent_at).is_(None),
        col(Outbox.queued_at) < now - _OVERDUE,
    )
    totals = select(func.count(), func.min(Outbox.queued_at)).where(*is_overdue)
    failed = select(Outbox.recipient, Outbox.error).where(
        *is_overdue, col(Outbox.error).is_not(None)
    )
    with site.database.reading() as session:
        count, oldest = session.exec(totals).one()
        last = session.exec(failed.order_by(col(Outbox.due).desc()).limit(1)).first()
    if not count:
        return "no mail is overdue."
    if last:
        why = f'The last error, for {last[0]}: "{last[1]}".'
    elif site.settings.send_rate:
        why = "There has been no error. Check that a worker runs, and TURNPOST_SEND_RATE."
    else:
        why = "There has been no error. Check that a worker runs."
    raise Advice(
        f"Overdue: {counted(count, 'mail')}, of which the oldest has waited "
        f"{describe_duration(now - oldest)}. {why} See turnpost outbox."
    )
