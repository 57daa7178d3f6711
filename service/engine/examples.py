"""Legal moves to show a player. They are sampled, since some games have billions."""

from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import islice, product, zip_longest
from math import prod
from typing import Any

from service.engine.commands import Command, Values
from service.engine.dice import Dice
from service.engine.words import Line

MAX_EXAMPLES = 20
_MAX_LISTED = 3000
_MAX_TRIES = 300


def legal_moves(command: Command) -> Iterator[str]:
    """The command's legal moves in a scattered order: all if they are few, else a sample."""
    if command.barred:
        return
    yield from command.examples
    seen = set(command.examples)
    legal: Iterator[Values]
    if command.legal is None:
        check = command.check
        legal = (values for values in _candidates(command) if not (check and check(**values)))
    else:
        legal = _scattered(command, command.legal, 7)
    for move in map(command.write, legal):
        if move not in seen:
            seen.add(move)
            yield move


def _scattered(command: Command, rows: Sequence[Sequence[Any]], stride: int) -> Iterator[Values]:
    """A stride spreads the first few over the slots' values, at no cost in dice."""
    names = [slot.name for slot in command.slots]
    for first in range(stride):
        yield from (dict(zip(names, row, strict=True)) for row in rows[first::stride])


def _candidates(command: Command) -> Iterator[Values]:
    listed = [values for slot in command.slots if (values := slot.every()) is not None]
    if len(listed) == len(command.slots) and prod(map(len, listed)) <= _MAX_LISTED:
        slots = zip(command.slots, listed, strict=True)
        rows = list(product(*([None, *values] if s.optional else values for s, values in slots)))
        yield from _scattered(command, rows, 31)
        return
    # These dice are public on purpose: examples must not depend on the game's secret.
    dice = Dice(b"examples", command.verb)
    for _ in range(_MAX_TRIES):
        sampled = {
            slot.name: None if slot.optional and dice.below(2) else slot.sample(dice)
            for slot in command.slots
        }
        if all(slot.optional or sampled[slot.name] is not None for slot in command.slots):
            yield sampled


def examples(commands: Sequence[Command], limit: int = MAX_EXAMPLES) -> list[str]:
    """Up to `limit` legal moves, taking from each command in turn."""
    return in_turn(map(legal_moves, commands), limit)


def in_turn(sources: Iterable[Iterator[str]], limit: int = MAX_EXAMPLES) -> list[str]:
    rounds = zip_longest(*sources)
    return list(islice((move for moves in rounds for move in moves if move), limit))


def nearest(commands: Sequence[Command], typed: str, limit: int = 3) -> list[str]:
    """The legal moves most like what was typed."""
    words = Line(typed[:200]).words
    matcher = SequenceMatcher(b=" ".join(words), autojunk=False)

    def likeness(move: str) -> tuple[int, float]:
        matcher.set_seq1(move)
        return sum(word in words for word in move.split()), matcher.ratio()

    moves = [move for command in commands for move in islice(legal_moves(command), _MAX_TRIES)]
    return sorted(moves, key=likeness, reverse=True)[:limit]
