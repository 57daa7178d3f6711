"""What a replay of a running game is given, in place of what is still hidden."""

import json
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError

from service.engine.dice import Roll
from service.engine.refusals import Refusal

T = TypeVar("T")

_adapter: Callable[[type], TypeAdapter[Any]] = cache(TypeAdapter)


class Unknown(Exception):
    """The log is one that gives nothing, and the replay can't go on without. It says why."""


class Givens:
    """Those of the entry that is being replayed. The rules refuse any that could not be true."""

    def __init__(self) -> None:
        # By the words for each kind of thing that was taken on trust: every case of it.
        self.trusted: dict[str, set[tuple[int, object]]] = defaultdict(set)
        self._marks: dict[str, list[int]] = defaultdict(list)
        self.turn_to(0, None, (), "")

    def turn_to(
        self, seq: int, values: Mapping[str, Any] | None, rolls: Sequence[Roll], commitment: str
    ) -> None:
        """`values` is None in a log that gives nothing. A rollback turns to past entries again."""
        self._seq, self._values, self._rolls = seq, values, list(rolls)
        self.roll_commitment = commitment

    def require(self, why: str) -> None:
        """What comes next may depend on something hidden."""
        if self._values is None:
            raise Unknown(why)

    def get(self, name: str, shape: type[T]) -> T | None:
        if not self._values or name not in self._values:
            return None
        try:
            value: T = _adapter(shape).validate_json(json.dumps(self._values[name]), strict=True)
        except ValidationError:
            raise Refusal(f'What it gives as "{name}" has the wrong form.') from None
        return value

    def need(self, name: str, shape: type[T], why: str) -> T:
        self.require(why)
        if (value := self.get(name, shape)) is None:
            raise Refusal(f'It does not give "{name}", though {why}.')
        return value

    def trust(self, what: str, which: object = None) -> None:
        """Have the verdict count this among the things that were not checked."""
        self.trusted[what].add((self._seq, which))

    def mark(self, label: str) -> None:
        """Note something that this entry may have done unseen, to bound what a later one gives."""
        if self.marked(label) == len(marks := self._marks[label]):
            marks.append(self._seq)

    def marked(self, label: str) -> int:
        """How many earlier entries have that mark."""
        return bisect_left(self._marks.get(label, ()), self._seq)

    def roll(self, count: int, sides: int) -> Roll:
        """The next in the log. Each reveals a secret of its own, and so needs no trust."""
        if not self._rolls or (len(self._rolls[0].faces), self._rolls[0].sides) != (count, sides):
            raise Refusal("Its dice are not those that the rules roll.")
        self.roll_commitment = self._rolls[0].next_commitment
        return self._rolls.pop(0)
