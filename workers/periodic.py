"""A job repeated on a timer. It needs no broker, so it also finds work whose call was lost."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from sqlalchemy.exc import SQLAlchemyError

from service.wakeups import MERGED_SECONDS
from workers.vitals import VitalThread

INTERVAL = 1.0
_ALERT_PAUSE, _LONGEST_PAUSE = 0.01, 0.025

Job = Callable[[], int | None]

log = logging.getLogger(__name__)


class PeriodicJob(VitalThread):
    """A job that may have more to do returns how much it found, and is run again at once."""

    def __init__(self, name: str, job: Job, interval: float | None = None) -> None:
        super().__init__(name, self._repeat)
        self._job = job
        self._interval = interval or INTERVAL
        self._woken = threading.Event()
        self._alert_until = 0.0

    def wake(self) -> None:
        """Run the job now. Calls that arrive while it runs are merged into one more run."""
        self._woken.set()

    def answer_call(self) -> None:
        """For a call through the broker, which stands for those that soon follow it too."""
        self._alert_until = time.monotonic() + 1.5 * MERGED_SECONDS
        self.wake()

    def _repeat(self) -> None:
        while not self.stopping:
            self._woken.clear()
            started = time.monotonic()
            if found := self._try():
                # A pause keeps a locked table from spinning it. A crowd earns a longer one, since
                # large batches cost less a move.
                pause = min(_ALERT_PAUSE * found, _LONGEST_PAUSE)
                time.sleep(max(started + pause - time.monotonic(), 0))
            else:
                self._woken.wait(_ALERT_PAUSE if started < self._alert_until else self._interval)

    def _try(self) -> int | None:
        try:
            return self._job()
        except SQLAlchemyError as error:
            log.error("The %s sweep can't use the database: %s", self.name, error)
        except Exception:
            log.exception("The %s sweep failed", self.name)
        self._alert_until = 0
        return None

    def stop(self) -> None:
        self.stopping = True
        self.wake()


@contextmanager
def repeating(name: str, job: Job, interval: float) -> Iterator[None]:
    thread = PeriodicJob(name, job, interval)
    thread.start()
    try:
        yield
    finally:
        thread.stop()
