"""Chance that anyone holding the seed can reproduce, in any language and any year."""

import hashlib
import hmac
from collections.abc import Callable, MutableSequence, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

T = TypeVar("T")

_RANGE = 1 << 64


class Draw(NamedTuple):
    """One number taken from the seed."""

    label: str
    below: int
    value: int


class Dice:
    """One labelled stream of HMAC-SHA256(seed, label, a zero byte, counter).

    `counters` is shared with the owner, who saves it to carry on where the stream stopped.
    """

    def __init__(
        self,
        seed: bytes,
        label: str,
        counters: dict[str, int] | None = None,
        record: Callable[[Draw], None] | None = None,
    ) -> None:
        self._record = record
        self._seed = seed
        self._label = label
        self._counters = {} if counters is None else counters

    def _next(self) -> int:
        count = self._counters.get(self._label, 0)
        self._counters[self._label] = count + 1
        message = self._label.encode() + b"\0" + count.to_bytes(8, "big")
        return int.from_bytes(hmac.digest(self._seed, message, "sha256")[:8], "big")

    def below(self, bound: int) -> int:
        """A number from 0 to `bound` - 1, each as likely as the others."""
        if not 0 < bound <= _RANGE:
            raise ValueError(f"cannot roll a number below {bound}")
        # The top of the range would favour small numbers, so it is rolled again.
        fair = _RANGE - _RANGE % bound
        while (number := self._next()) >= fair:
            pass
        if self._record:
            self._record(Draw(self._label, bound, number % bound))
        return number % bound

    def choice(self, items: Sequence[T]) -> T:
        return items[self.below(len(items))]

    def shuffle(self, items: MutableSequence[T]) -> None:
        """Fisher-Yates, from the last item down."""
        for last in range(len(items) - 1, 0, -1):
            other = self.below(last + 1)
            items[last], items[other] = items[other], items[last]

    def sample(self, items: Sequence[T], count: int) -> list[T]:
        """Up to `count` of the items, none taken twice."""
        left = list(items)
        return [left.pop(self.below(len(left))) for _ in range(min(count, len(left)))]


@dataclass(frozen=True)
class Roll:
    """A public roll. It reveals a secret of its own, and commits to that of the next."""

    sides: int
    faces: list[int]
    secret: str
    next_commitment: str


def _roll_secret(seed: bytes, number: int) -> bytes:
    return hmac.digest(seed, f"public roll {number}".encode(), "sha256")


def roll_commitment(seed: bytes, number: int) -> str:
    return hashlib.sha256(_roll_secret(seed, number)).hexdigest()


def faces_of(secret: bytes, count: int, sides: int) -> list[int]:
    dice = Dice(secret, "roll")
    return [1 + dice.below(sides) for _ in range(count)]


def roll_in_public(seed: bytes, number: int, count: int, sides: int) -> Roll:
    secret = _roll_secret(seed, number)
    faces = faces_of(secret, count, sides)
    return Roll(sides, faces, secret.hex(), roll_commitment(seed, number + 1))
