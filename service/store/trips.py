"""Threads that want the same of a database share one trip to it, and one wait for the disk."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

from sqlalchemy import Engine

Item = TypeVar("Item")
Answer = TypeVar("Answer")


class _Slip:
    """Its thread sleeps on `wake` until it has its answer, or must lead the next trip."""

    def __init__(self, item: object) -> None:
        self.item, self.done = item, False
        self.answer: Any = None
        self.error: BaseException | None = None
        self.wake = threading.Lock()
        self.wake.acquire()


@dataclass
class _Stop:
    # Those on the trip that is under way, and then those who wait for the next.
    slips: list[_Slip] = field(default_factory=list)
    lock: threading.Lock = field(default_factory=threading.Lock)


_stops: WeakKeyDictionary[Engine, dict[object, _Stop]] = WeakKeyDictionary()


def share_trip(
    engine: Engine, purpose: object, trip: Callable[[list[Item]], Sequence[Answer]], item: Item
) -> Answer:
    """Nobody waits for company. Those who come while one trip is under way all go on the next.

    The caller must hold no connection, or a full pool could leave the trip without one.
    """
    stops, slip = _stops.setdefault(engine, {}), _Slip(item)
    stop = stops.get(purpose) or stops.setdefault(purpose, _Stop())
    with stop.lock:
        stop.slips.append(slip)
        is_first = len(stop.slips) == 1
    if not is_first:
        slip.wake.acquire()
    if not slip.done:
        _lead(stop, trip)
    if slip.error:
        raise slip.error
    return slip.answer  # type: ignore[no-any-return]


def _lead(stop: _Stop, trip: Callable[[list[Any]], Sequence[Any]]) -> None:
    party = stop.slips.copy()
    try:
        for slip, answer in zip(party, trip([slip.item for slip in party]), strict=True):
            slip.done, slip.answer = True, answer
    except BaseException as error:
        for slip in party:
            slip.done, slip.error = True, error
    with stop.lock:
        del stop.slips[: len(party)]
        next_leader = stop.slips[:1]
    for slip in next_leader + party[1:]:
        slip.wake.release()
