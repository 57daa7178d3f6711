"""Wake-up calls to the workers. They carry an id at most, so losing one loses only time."""

import logging
import time
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from celery import Celery

ADVANCE = "turnpost.advance"
SEND = "turnpost.send"

_REST_SECONDS = 5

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
        worker_enable_remote_control=False,
        worker_hijack_root_logger=False,
        worker_prefetch_multiplier=0,
    )
    return app


class Bell:
    """Rings for a worker. With no broker, or a broken one, the sweep finds the work instead."""

    def __init__(self, app: "Celery | None" = None) -> None:
        self.app = app
        self._silent_until = 0.0

    def ring(self, task: str, *arguments: str) -> None:
        if self.app is None or time.monotonic() < self._silent_until:
            return
        try:
            self.app.send_task(task, arguments)
        except Exception as error:
            # The input is already stored, so no fault of the broker may reach its sender.
            log.warning("The broker is out of reach, so work waits for the sweep: %s", error)
            self._silent_until = time.monotonic() + _REST_SECONDS
