"""Calls to the workers' Celery tasks. They carry nothing, so losing one loses only time."""

import logging
import time
from collections.abc import Callable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from celery import Celery

ADVANCE = "turnpost.advance"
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
        task_ignore_result=True,
        task_default_queue="turnpost",
        # By default a publisher hangs for half a minute while Redis is down.
        task_publish_retry=False,
        broker_transport_options={
            "socket_timeout": 0.5,
            "socket_connect_timeout": 0.5,
            "max_retries": 0,
        },
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
        worker_hijack_root_logger=False,
        worker_prefetch_multiplier=0,
    )
    return app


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
            log.warning("The broker is out of reach, so work waits for the sweep: %s", error)
            self._silent_until[task] = time.monotonic() + _REST_SECONDS
