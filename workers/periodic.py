"""Work that is repeated on a timer, and so needs no broker."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from workers.jobs import JobFailed, Step, try_step
from workers.vitals import VitalThread

_PAUSE_BETWEEN_PORTIONS = 0.01


class PeriodicJob(VitalThread):
    def __init__(self, name: str, step: Step, interval: float) -> None:
        super().__init__(name, self._repeat)
        self._step, self._interval = step, interval
        self._stopped = threading.Event()

    def _repeat(self) -> None:
        while not self.stopping:
            found = 0
            with suppress(JobFailed):
                found = try_step(self.name, self._step)
            self._stopped.wait(_PAUSE_BETWEEN_PORTIONS if found else self._interval)

    def stop(self) -> None:
        self.stopping = True
        self._stopped.set()


@contextmanager
def repeating(name: str, step: Step, interval: float) -> Iterator[None]:
    thread = PeriodicJob(name, step, interval)
    thread.start()
    try:
        yield
    finally:
        thread.stop()
