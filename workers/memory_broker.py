"""Celery's broker for `turnpost serve`: kombu's memory transport, woken instead of polled."""

import threading
from typing import Any

from kombu.transport import memory

_published = threading.Event()


class Channel(memory.Channel):
    def _put(self, queue: str, message: Any, **options: Any) -> None:
        super()._put(queue, message, **options)
        _published.set()


class Transport(memory.Transport):
    """Polling would add half a second to every move, or keep an idle process busy."""

    Channel = Channel
    polling_interval = None

    def drain_events(self, connection: Any, timeout: float | None = None) -> None:  # type: ignore[override]
        _published.clear()
        try:
            super().drain_events(connection, timeout=0)
        except TimeoutError:
            if not _published.wait(min(timeout or 0.5, 0.5)):
                raise
