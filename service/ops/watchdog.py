"""Interrupt rules that never return, so that their table halts and the others go on."""

import ctypes
import sys
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

from service.engine import match
from service.engine.refusals import TooSlow

# For one step of a game, such as a move or a view. A sound one takes milliseconds.
LONGEST_SECONDS = 15


def _call_into_the_rules(frame: FrameType | None) -> FrameType | None:
    outermost = None
    while frame:
        outermost = frame if frame.f_globals is vars(match) else outermost
        frame = frame.f_back
    return outermost


class Watchdog:
    """Call it once a second. It counts looks and not time, so a frozen machine halts no table."""

    def __init__(self) -> None:
        self._looks: Counter[FrameType] = Counter()

    def __call__(self) -> None:
        before, self._looks = self._looks, Counter()
        for thread, frame in sys._current_frames().items():
            if call := _call_into_the_rules(frame):
                self._looks[call] = before[call] + 1
                if self._looks[call] > LONGEST_SECONDS:
                    # Python has no other way to interrupt a thread.
                    interrupt = ctypes.pythonapi.PyThreadState_SetAsyncExc
                    interrupt(ctypes.c_ulong(thread), ctypes.py_object(TooSlow))


@contextmanager
def watching() -> Iterator[None]:
    """For a command. A server calls its watchdog from a thread that it can't do without."""
    done, watchdog = threading.Event(), Watchdog()

    def watch() -> None:
        while not done.wait(1):
            watchdog()

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        done.set()
