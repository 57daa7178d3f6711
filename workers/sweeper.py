"""A job repeated on a timer. It needs no broker, so it also finds work whose call was lost."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from sqlalchemy.exc import SQLAlchemyError

from service.site import Site
from service.tables.outages import PULSE_SECONDS, beat

INTERVAL = 1.0

log = logging.getLogger(__name__)


class Sweeper(threading.Thread):
    def __init__(self, name: str, job: Callable[[], None], interval: float | None = None) -> None:
        super().__init__(name=name, daemon=True)
        self._job = job
        self._interval = interval or INTERVAL
        self._woken = threading.Event()
        self._stopping = False

    def wake(self) -> None:
        """Run the job now. Calls that arrive while it runs are merged into one more run."""
        self._woken.set()

    def run(self) -> None:
        while not self._stopping:
            self._woken.clear()
            try:
                self._job()
            except SQLAlchemyError as error:
                log.error("The %s sweep can't use the database: %s", self.name, error)
            except Exception:
                log.exception("The %s sweep failed", self.name)
            self._woken.wait(self._interval)

    def stop(self) -> None:
        self._stopping = True
        self.wake()


def pulse(site: Site, source: str) -> Sweeper:
    """Shows that this part of the service is up. A gap in the pulse extends deadlines."""
    return Sweeper(f"{source} pulse", lambda: beat(site, source), PULSE_SECONDS)


@contextmanager
def pulsing(site: Site, source: str) -> Iterator[None]:
    thread = pulse(site, source)
    thread.start()
    try:
        yield
    finally:
        thread.stop()
