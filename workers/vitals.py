"""The threads that a process can't serve without. If one ends unasked, so does the process."""

import logging
import threading
from collections.abc import Callable

# How long a process that is told to stop gives the work in hand.
GRACE_SECONDS = 20

# Set by a signal, or by the end of a vital thread, which also sets `failed`.
stop, failed = threading.Event(), threading.Event()

log = logging.getLogger(__name__)


def give_up(reason: str) -> None:
    """A supervisor restarts a process that exits, and never one that only looks alive."""
    # First, since a process that is out of memory may not be able to log.
    failed.set()
    stop.set()
    log.critical("%s", reason)


class VitalThread(threading.Thread):
    def __init__(self, name: str, work: Callable[[], object]) -> None:
        super().__init__(name=name, daemon=True)
        self._work = work
        # Set before it is asked to end.
        self.stopping = False

    def run(self) -> None:
        try:
            self._work()
        finally:
            if not (self.stopping or stop.is_set()):
                give_up(f"The {self.name} thread has ended, so the process stops.")
