"""How a dispute names its entry, and when its words could be meant otherwise."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, takewhile
from typing import Any

from service.engine import Line, Move, Number

DISPUTE, LAST_MOVE = "dispute", "last move:"
_MARKS = ("entry number", "entry no", "entry", "number")
# No count stands before one of these, so a number that does is an entry's.
_OPENER = re.compile(
    "i|im|id|ive|we|you|he|she|it|its|they|my|our|your|his|her|their|the|this|that|these|those"
    "|there|what|why|who|how|when|where|because|as|since|please|nobody|someone"
)
_A_STOP = re.compile(r"(?::|[.,;!]\s|\s+[-–—]\s|\s*\n)\s*[^\d\s]")
# What may follow a count within a few words. "is" is for talk of another dispute, by its number.
_COUNTED = re.compile(
    r"(?!was$)\w+(?<!s)s|is|\d.*|of|or|and|to|in|out|more|less|fewer|people|dice|million|[ap]m"
)
_RUNS_ON = re.compile(r"[.,:/]\d|-\w|%")


@dataclass(frozen=True)
class Disputed(Number):
    """An entry's number, the result, or in so many words the last move."""

    # The entry that holds the result, once there is one.
    result: int | None = None

    def spans(self, line: Line, at: int) -> Iterator[tuple[int, Any]]:
        named = line.skip("the", at) or at
        if (end := line.skip("last move", named)) and line.after(end).startswith(":"):
            yield end, LAST_MOVE
        elif self.result and (end := line.skip("result", named)):
            yield end, self.result
        else:
            found = super().spans(line, _after_mark(line, at))
            # "12:04" and "3-way" are no entries.
            yield from ((end, n) for end, n in found if not _RUNS_ON.match(line.after(end)))

    def settle(self, found: Any) -> Any:
        return found if found == LAST_MOVE else super().settle(found)


def _after_mark(line: Line, at: int) -> int:
    return next(filter(None, (line.skip(mark, at) for mark in _MARKS)), at)


def plain_wordings(typed: str, move: Move) -> list[str]:
    """What it may mean, in words that leave no doubt: the last move, and then any entry."""
    whole = " ".join(Line(typed).after(1).split())
    numbered = [f"{DISPUTE} entry {move['entry']}: {move['complaint']}"] if move["entry"] else []
    return [f"{DISPUTE} {LAST_MOVE} {whole}", *numbered]


def may_be_a_count(typed: str, move: Move, seats: Sequence[str]) -> bool:
    """Whether the number that was read as the entry may be the first word of the complaint."""
    words = takewhile(lambda word: not _opens_a_sentence(word, seats), Line(typed).words[2:])
    first, *rest = [*islice(words, 3)] or [""]
    counted = [first, *(word for word in rest if word.endswith("s"))]
    counts = move["entry"] == 1 or any(map(_COUNTED.fullmatch, counted))
    return counts and _runs_into_the_complaint(typed, move, seats)


def _runs_into_the_complaint(typed: str, move: Move, seats: Sequence[str]) -> bool:
    line = Line(typed)
    is_bare = line.words[1] not in ("the", "result", "last") and _after_mark(line, 1) == 1
    if not (move["entry"] and is_bare) or "#" in line.text[: line.span(1)[0]]:
        return False
    word, *rest = line.words[2:] or [""]
    # "14 unfair" is no sentence, as "3 trades" is.
    is_alone = not rest and not word.endswith("s")
    return not (is_alone or _A_STOP.match(line.after(2)) or _opens_a_sentence(word, seats))


def may_be_talk(typed: str, move: Move, seats: Sequence[str]) -> bool:
    """In a forum, where "Dispute resolution is slow" and "Dispute it if you like" are posts."""
    line = Line(typed)
    if move["entry"]:
        return _runs_into_the_complaint(typed, move, seats)
    word, is_capital = line.words[1], line.text[0].isupper()
    is_plain = word in ("i", "my") or (not is_capital and _opens_a_sentence(word, seats))
    return not (is_plain or line.after(1).startswith(":"))


def _opens_a_sentence(word: str, seats: Sequence[str]) -> bool:
    names = {Line(name).words[0] for name in seats}
    return bool(_OPENER.fullmatch(word)) or word in names or word.removesuffix("s") in names
