"""Calls to the workers' Celery tasks. They carry nothing, so losing one loses only time."""

import logging
import time
from collections.abc import Callable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from celery import Celery

ADVANCE = "turnpost.advance"
ANSWER = "turnpost.answer"
DEADLINES = "turnpost.deadlines"
SEND = "turnpost.send"

_REST_SECONDS = 5
# A call costs as much as a move. One that follows another so soon is not made, since a worker
# that has been called keeps looking for longer than this.
MERGED_SECONDS = 0.1

log = logging.getLogger(__name__)


def celery_app(url: str) -> "Celery":
    # Imported here, since most commands need no broker and Celery is slow to load.
    from celery import Celery

    app = Celery("turnpost", broker=url, set_as_current=False)
    app.conf.update(
        # Or a CELERY_BROKER_URL in the environment would take the place of the URL and its checks.
        broker_read_url=url,
        broker_write_url=url,
        task_ignore_result=True,
        task_default_queue="turnpost",
        # By default a publisher hangs for half a minute while Redis is down.
        task_publish_retry=False,
        broker_transport_options={
            "socket_timeout": 0.5,
            "socket_connect_timeout": 0.5,
            "max_retries": 0,
            # No call need be given back to Redis. Trying it as Redis dies would end the worker.
            "ack_emulation": False,
        },
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
        worker_hijack_root_logger=False,
        worker_prefetch_multiplier=0,
    )
    return app


def _with_advice(error: Exception) -> str:
    if "CERTIFICATE_VERIFY_FAILED" not in str(error):
        # A port that expects the other scheme just hangs up or says nothing, which proves nothing.
        return (
            f"{str(error).rstrip('.')}. Check REDIS_URL, and that Redis is running. A port with "
            "TLS takes rediss://, and one without takes redis://."
        )
    return (
        f"Redis's certificate is not trusted. {error} REDIS_URL must have the host name that is on "
        "the certificate. Name a private authority in TURNPOST_REDIS_CA. If the certificate can't "
        "be checked, as on Heroku, set TURNPOST_REDIS_VERIFY=off."
    )


def broker_fault(app: "Celery") -> str | None:
    """Why the broker can't be reached, and what to do. None if it answers."""
    try:
        with app.connection_for_write() as connection:
            connection.ensure_connection(max_retries=0)
    except Exception as error:
        return _with_advice(error)
    return None


def report(fault: str) -> None:
    log.warning("The broker is out of reach, so work waits for the sweep: %s", fault)


class Wakeups:
    """Calls a task. With no broker, or a broken one, a worker's sweep finds the work instead."""

    def __init__(self, app: "Celery | None" = None) -> None:
        self.app = app
        # For a worker in this process: hands the call to the task, if that is running already.
        self.local: dict[str, Callable[[], bool]] = {}
        self._silent_until: dict[str, float] = {}

    def send(self, task: str) -> None:
        if task in self.local and self.local[task]():
            return
        if self.app is None or time.monotonic() < self._silent_until.get(task, 0):
            return
        self._silent_until[task] = time.monotonic() + MERGED_SECONDS
        try:
            self.app.send_task(task)
        except Exception as error:
            # The input is already stored, so no fault of the broker may reach its sender.
            report(_with_advice(error))
            self._silent_until[task] = time.monotonic() + _REST_SECONDS
