"""Threads that want the same of a database share one trip to it, and one wait for the disk."""

import threading
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

from sqlalchemy import Engine

Item = TypeVar("Item")
Answer = TypeVar("Answer")


@dataclass(slots=True)
class _Slip:
    item: Any
    done: bool = False
    answer: Any = None
    error: BaseException | None = None


@dataclass
class _Stop:
    slips: deque[_Slip] = field(default_factory=deque)
    turn: threading.Lock = field(default_factory=threading.Lock)


_stops: WeakKeyDictionary[Engine, dict[object, _Stop]] = WeakKeyDictionary()


def share_trip(
    engine: Engine, purpose: object, trip: Callable[[list[Item]], Sequence[Answer]], item: Item
) -> Answer:
    """Nobody waits for company. Those who come while one trip is under way all go on the next.

    The caller must hold no connection, or a full pool could leave the trip without one.
    """
    stops, slip = _stops.setdefault(engine, {}), _Slip(item)
    stop = stops.get(purpose) or stops.setdefault(purpose, _Stop())
    stop.slips.append(slip)
    with stop.turn:
        if not slip.done:
            _go(trip, [stop.slips.popleft() for _ in range(len(stop.slips))])
    if slip.error:
        raise slip.error
    return slip.answer  # type: ignore[no-any-return]


def _go(trip: Callable[[list[Any]], Sequence[Any]], slips: list[_Slip]) -> None:
    try:
        for slip, answer in zip(slips, trip([slip.item for slip in slips]), strict=True):
            slip.done, slip.answer = True, answer
    except BaseException as error:
        for slip in slips:
            slip.done, slip.error = True, error
