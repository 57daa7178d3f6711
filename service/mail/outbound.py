"""Send what the outbox owes, at least once: claim with a lease, send, then mark."""

import logging
from collections.abc import Sequence
from contextlib import closing
from datetime import timedelta

from sqlmodel import col, select, update

from service import clock
from service.mail.carriers import Carrier, Deferred, Rejected, Unreachable, carrier_for
from service.mail.compose import compose
from service.site import Site
from service.store.models import Outbox
from service.tables.submit import storable

_BATCH = 10
LEASE = timedelta(minutes=1)
_LONGEST_PAUSE = timedelta(minutes=5)

log = logging.getLogger(__name__)


def send_due(site: Site, carrier: Carrier | None = None) -> None:
    with closing(carrier or carrier_for(site.settings)) as carrier:
        while rows := _claim(site):
            reachable = _send_batch(site, carrier, rows)
            if not reachable:
                return


def _claim(site: Site) -> Sequence[Outbox]:
    now = clock.now()
    due = select(Outbox).where(col(Outbox.due) <= now).order_by(col(Outbox.id)).limit(_BATCH)
    with site.database.writing() as session:
        rows = session.exec(due.with_for_update(skip_locked=True)).all()
        for row in rows:
            row.due = now + LEASE
            row.attempts += 1
    return rows


def _send_batch(site: Site, carrier: Carrier, rows: Sequence[Outbox]) -> bool:
    """Returns False if the carrier is out of reach."""
    for index, row in enumerate(rows):
        if row.due and row.due - clock.now() < LEASE / 2:
            # A slow relay has eaten the lease. Claim the rest anew, before another worker does.
            _mark(site, rows[index:], due=clock.now())
            break
        try:
            with site.database.reading() as session:
                message = compose(site, session, row)
            carrier.carry(row.recipient, message)
        except Unreachable as error:
            _postpone(site, rows[index:], error)
            return False
        except Rejected as error:
            log.error("Mail %s for table %s has failed: %s", row.id, row.table_id, error)
            _mark(site, [row], status="failed", due=None, error=storable(str(error)))
        except Exception as error:
            # One mail that can't be made must not hold up the others.
            _postpone(site, [row], error)
        else:
            _mark(site, [row], status="sent", due=None, sent_at=clock.now(), error=None)
    return True


def _postpone(site: Site, rows: Sequence[Outbox], error: Exception) -> None:
    pause = min(timedelta(seconds=2 ** min(rows[0].attempts - 1, 10)), _LONGEST_PAUSE)
    log.warning(
        "Mail %s waits %s: %s",
        rows[0].id,
        clock.describe_duration(pause),
        error,
        exc_info=not isinstance(error, Deferred),
    )
    _mark(site, rows, due=clock.now() + pause, error=storable(str(error)))


def _mark(site: Site, rows: Sequence[Outbox], **values: object) -> None:
    ours = (col(Outbox.id).in_([row.id for row in rows]), col(Outbox.status) == "queued")
    with site.database.writing() as session:
        session.exec(update(Outbox).where(*ours).values(values))
