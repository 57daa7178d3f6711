"""Threads that want the same of a database share one trip to it, and one wait for the disk."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

from sqlalchemy import Engine

Item = TypeVar("Item")
Answer = TypeVar("Answer")


class _Request:
    """Its thread sleeps on `wake` until it has its answer, or must lead the next trip."""

    def __init__(self, item: object) -> None:
        self.item, self.done = item, False
        self.answer: Any = None
        self.error: BaseException | None = None
        self.wake = threading.Lock()
        self.wake.acquire()


@dataclass
class _Queue:
    # Those on the trip that is under way, and then those who wait for the next.
    requests: list[_Request] = field(default_factory=list)
    lock: threading.Lock = field(default_factory=threading.Lock)


_queues: WeakKeyDictionary[Engine, dict[object, _Queue]] = WeakKeyDictionary()


def run_shared(
    engine: Engine, purpose: object, trip: Callable[[list[Item]], Sequence[Answer]], item: Item
) -> Answer:
    """Nobody waits for company. Those who come while one trip is under way all go on the next.

    The caller must hold no connection, or a full pool could leave the trip without one.
    """
    queues, request = _queues.setdefault(engine, {}), _Request(item)
    queue = queues.get(purpose) or queues.setdefault(purpose, _Queue())
    with queue.lock:
        queue.requests.append(request)
        is_first = len(queue.requests) == 1
    if not is_first:
        request.wake.acquire()
    if not request.done:
        _lead(queue, trip)
    if request.error:
        raise request.error
    return request.answer  # type: ignore[no-any-return]


def _lead(queue: _Queue, trip: Callable[[list[Any]], Sequence[Any]]) -> None:
    batch = queue.requests.copy()
    try:
        for request, answer in zip(batch, trip([request.item for request in batch]), strict=True):
            request.done, request.answer = True, answer
    except BaseException as error:
        for request in batch:
            request.done, request.error = True, error
    with queue.lock:
        del queue.requests[: len(batch)]
        next_leader = queue.requests[:1]
    for request in next_leader + batch[1:]:
        request.wake.release()
