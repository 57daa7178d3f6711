"""The Celery worker: its two tasks, and the threads that they wake to work in batches."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from celery import Celery
from celery.worker import state

from service import broker
from service.mail.carriers import carrier_for
from service.mail.digests import queue_digests
from service.mail.imap import Collector
from service.mail.outbound import send_due
from service.site import Site
from service.tables.advance import hear_inbox, sweep
from service.tables.checkpoints import save_owed_checkpoints
from service.tables.moderating.evidence import forget_old_mail
from workers.heartbeat import pulsing
from workers.sweeper import Sweeper
from workers.vitals import GRACE_SECONDS, VitalThread

DIGEST_SECONDS = 30
# It holds no work, and is waited for only so that it can leave its broker tidily.
_CELERY_SECONDS = 1.5


def _prepare(site: Site) -> Celery:
    if site.bell.app is None:
        site.bell.app = broker.celery_app("memory://localhost")
        site.bell.app.conf.broker_transport = "workers.transport:Transport"
    site.bell.app.set_default()
    return site.bell.app


@contextmanager
def working(site: Site) -> Iterator[None]:
    """Run a worker beside the caller. With no REDIS_URL its broker is in this process."""
    app = _prepare(site)
    # One thread does all the sending, so a relay that hangs holds up no game.
    carrier = carrier_for(site.settings)
    mail: Sweeper = Sweeper("mail", lambda: send_due(site, carrier, lambda: mail.stopping))
    inbox = Sweeper("inbox", lambda: hear_inbox(site))
    deadlines = Sweeper("deadlines", lambda: sweep(site))
    sweepers = [inbox, deadlines, mail]
    site.bell.at_hand[broker.SEND] = mail.wake
    sweepers.append(Sweeper("digests", lambda: queue_digests(site), DIGEST_SECONDS))
    sweepers.append(Sweeper("old mail", lambda: forget_old_mail(site), 3600))
    sweepers.append(Sweeper("checkpoints", lambda: save_owed_checkpoints(site), 600))
    if site.settings.imap:
        sweepers.append(Sweeper("IMAP", Collector(site).collect))

    @app.task(name=broker.ADVANCE, shared=False, lazy=False)
    def advance_tables() -> None:
        inbox.answer_call()

    @app.task(name=broker.SEND, shared=False, lazy=False)
    def send_mail() -> None:
        mail.answer_call()

    controller: Any = app.WorkController(
        pool="solo",
        without_gossip=True,
        without_heartbeat=True,
        without_mingle=True,
    )
    celery = VitalThread("celery", controller.start)
    for thread in (celery, *sweepers):
        thread.start()
    try:
        with pulsing(site, "worker"):
            yield
    finally:
        celery.stopping = True
        for sweeper in sweepers:
            sweeper.stop()
        # The flag that Celery's own signal handlers set. Its loop looks at it between messages.
        state.should_stop = 0  # type: ignore[assignment]
        # Work that is cut short is not lost, but a mail in hand would go twice.
        give_up = time.monotonic() + GRACE_SECONDS
        for thread in (inbox, deadlines, mail):
            thread.join(max(give_up - time.monotonic(), 0))
        celery.join(_CELERY_SECONDS)
