"""Send what the outbox owes, at least once: claim with a lease, send, then mark."""

import logging
from collections.abc import Sequence
from datetime import timedelta

from sqlmodel import Session, col, select, update

from service import clock
from service.engine.durations import describe_duration
from service.mail.backlog import consolidate
from service.mail.carriers import Carrier, Deferred, NoSuchAddress, Rejected, Unreachable
from service.mail.compose import compose
from service.mail.stops import report_failure, stop
from service.site import Site
from service.store import tallies
from service.store.models import Outbox, SiteValue, StoppedAddress
from service.tables.fairness import ROUTINE_DELAY, stir
from service.tables.submit import storable

_BATCH = 10
LEASE = timedelta(minutes=1)
_LONGEST_PAUSE = timedelta(minutes=5)

log = logging.getLogger(__name__)


def send_due(site: Site, carrier: Carrier) -> None:
    while (rows := _claim(site)) is not None:
        if not _send_batch(site, carrier, rows):
            break
    carrier.rest()


def _claim(site: Site) -> list[Outbox] | None:
    """The mail to send now. None if nothing is due, or the send rate is used up."""
    now, rate = clock.now(), site.settings.send_rate
    due = select(Outbox).where(col(Outbox.due) <= now).order_by(col(Outbox.id))
    claimed = []
    with site.database.writing() as session:
        rows = session.exec(
            due.limit(_allowance(site, session)).with_for_update(skip_locked=True)
        ).all()
        for row in rows:
            # A row that is due while "sending" belonged to a sender that died.
            row.status = "queued"
        for row in (row for row in rows if row.status == "queued"):
            stopped = session.get(StoppedAddress, row.recipient)
            # Someone who has unsubscribed must still be able to sign in.
            if stopped and (stopped.cause, row.kind) != ("unsubscribe", "signin"):
                row.status, row.due = "withheld", None
                continue
            mail = consolidate(session, row)
            mail.status, mail.due, mail.attempts = "sending", now + LEASE, mail.attempts + 1
            claimed.append(mail)
            if rate:
                tallies.record(session, "sent", rate.period)
    return claimed if rows else None


def _allowance(site: Site, session: Session) -> int:
    rate = site.settings.send_rate
    if not rate:
        return _BATCH
    # Any one row will do as the lock that makes workers count one at a time.
    session.get_one(SiteValue, "signing_key", with_for_update=True)
    return max(min(_BATCH, rate.most - tallies.used(session, "sent")), 0)


def _send_batch(site: Site, carrier: Carrier, rows: Sequence[Outbox]) -> bool:
    """Returns False if the carrier is out of reach."""
    for index, row in enumerate(rows):
        if row.due and row.due - clock.now() < LEASE / 2:
            # A slow relay has eaten the lease. Claim the rest anew, before another worker does.
            _mark(site, rows[index:], status="queued", due=clock.now())
            break
        try:
            with site.database.reading() as session:
                message = compose(site, session, row)
            carrier.carry(row.recipient, message)
        except Unreachable as error:
            _postpone(site, rows[index:], error)
            return False
        except Rejected as error:
            _fail(site, row, error)
        except Exception as error:
            # One mail that can't be made must not hold up the others.
            _postpone(site, [row], error)
        else:
            _mark(site, [row], status="sent", due=None, sent_at=clock.now(), error=None)
            if (
                row.kind in ("turn", "reminder")
                and row.table_id
                and clock.now() - row.queued_at > ROUTINE_DELAY
            ):
                stir(site, row.table_id)
    return True


def _fail(site: Site, row: Outbox, error: Rejected) -> None:
    reason = storable(str(error)[:300])
    log.error("Mail %s for table %s has failed: %s", row.id, row.table_id, reason)
    with site.database.writing() as session:
        failed = session.get_one(Outbox, row.id)
        failed.status, failed.due, failed.error = "failed", None, reason
        if isinstance(error, NoSuchAddress):
            stop(site, session, row.recipient, "bounce", reason)
        else:
            report_failure(site, session, row, reason)


def _postpone(site: Site, rows: Sequence[Outbox], error: Exception) -> None:
    pause = min(timedelta(seconds=2 ** min(rows[0].attempts - 1, 10)), _LONGEST_PAUSE)
    log.warning(
        "Mail %s waits %s: %s",
        rows[0].id,
        describe_duration(pause),
        error,
        exc_info=not isinstance(error, Deferred),
    )
    _mark(site, rows, status="queued", due=clock.now() + pause, error=storable(str(error)[:300]))


def _mark(site: Site, rows: Sequence[Outbox], **values: object) -> None:
    ours = (col(Outbox.id).in_([row.id for row in rows]), col(Outbox.status) == "sending")
    with site.database.writing() as session:
        session.exec(update(Outbox).where(*ours).values(values))
