"""The Celery worker: its two tasks, and the threads that they wake to work in batches."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from celery import Celery
from celery.worker import state

from service import wakeups
from service.mail.inbound.imap import Collector
from service.mail.outbound.send import send_due
from service.mail.outbound.transports import transport_for
from service.mail.retention import forget_old_mail
from service.notify.digests import queue_digests
from service.play.advance import process_deadlines, process_inbox
from service.site import Site
from service.tables.checkpoints import save_owed_checkpoints
from workers.heartbeat import heartbeat
from workers.periodic import PeriodicJob
from workers.vitals import GRACE_SECONDS, VitalThread

DIGEST_SECONDS = 30
# It holds no work, and is waited for only so that it can leave its broker tidily.
_CELERY_SECONDS = 1.5


def _prepare(site: Site) -> Celery:
    if site.wakeups.app is None:
        site.wakeups.app = wakeups.celery_app("memory://localhost")
        site.wakeups.app.conf.broker_transport = "workers.memory_broker:Transport"
    site.wakeups.app.set_default()
    return site.wakeups.app


@contextmanager
def working(site: Site) -> Iterator[None]:
    """Run a worker beside the caller. With no REDIS_URL its broker is in this process."""
    app = _prepare(site)
    # One thread does all the sending, so a relay that hangs holds up no game.
    transport = transport_for(site.settings)
    mail: PeriodicJob = PeriodicJob(
        "mail", lambda: send_due(site, transport, lambda: mail.stopping)
    )
    inbox = PeriodicJob("inbox", lambda: process_inbox(site))
    deadlines = PeriodicJob("deadlines", lambda: process_deadlines(site))
    jobs = [inbox, deadlines, mail]
    site.wakeups.at_hand[wakeups.SEND] = mail.wake
    jobs.append(PeriodicJob("digests", lambda: queue_digests(site), DIGEST_SECONDS))
    jobs.append(PeriodicJob("old mail", lambda: forget_old_mail(site), 3600))
    jobs.append(PeriodicJob("checkpoints", lambda: save_owed_checkpoints(site), 600))
    if site.settings.imap:
        jobs.append(PeriodicJob("IMAP", Collector(site).collect))

    @app.task(name=wakeups.ADVANCE, shared=False, lazy=False)
    def advance_tables() -> None:
        inbox.answer_call()

    @app.task(name=wakeups.SEND, shared=False, lazy=False)
    def send_mail() -> None:
        mail.answer_call()

    controller: Any = app.WorkController(
        pool="solo",
        without_gossip=True,
        without_heartbeat=True,
        without_mingle=True,
    )
    celery = VitalThread("celery", controller.start)
    for thread in (celery, *jobs):
        thread.start()
    try:
        with heartbeat(site, "worker"):
            yield
    finally:
        celery.stopping = True
        for sweeper in jobs:
            sweeper.stop()
        # The flag that Celery's own signal handlers set. Its loop looks at it between messages.
        state.should_stop = 0  # type: ignore[assignment]
        # Work that is cut short is not lost, but a mail in hand would go twice.
        give_up = time.monotonic() + GRACE_SECONDS
        for thread in (inbox, deadlines, mail):
            thread.join(max(give_up - time.monotonic(), 0))
        celery.join(_CELERY_SECONDS)
