"""Python runs one thread at a time, and knows no priorities. So long work gives way by itself."""

import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

T = TypeVar("T")

# Long work runs for at least this long between waits, so it is slowed and never starved.
_SLICE = 0.001
# The urgent work may itself be waiting for something that the long work has locked.
_LONGEST_WAIT = 0.03

_way_is_clear, _this_thread = threading.Event(), threading.local()
_way_is_clear.set()


@contextmanager
def urgently() -> Iterator[None]:
    _this_thread.is_urgent = True
    _way_is_clear.clear()
    try:
        yield
    finally:
        _this_thread.is_urgent = False
        _way_is_clear.set()


def giving_way(steps: Iterable[T]) -> Iterator[T]:
    """Before a step, it waits for another thread of this process that is working urgently."""
    is_urgent, waited_at = getattr(_this_thread, "is_urgent", False), 0.0
    for step in steps:
        if not is_urgent and time.monotonic() - waited_at > _SLICE:
            _way_is_clear.wait(_LONGEST_WAIT)
            waited_at = time.monotonic()
        yield step
