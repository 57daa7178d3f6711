"""Time a pattern on long runs of what it repeats."""

import math
import re
import signal
import time
from collections.abc import Iterator
from random import Random
from re import _parser
from typing import NamedTuple

from service.inbox.submit import MAX_TYPED

_FILLERS = (*' \n\r\xa0.,-*(<>["@1a', "a ", "a\n")
_MOST_RUNS = 400
# A repeat that is bounded below this does no harm.
_LONG_REPEAT = 300
# Most runs are cleared by one short trial.
_TRIAL_LENGTH, _TRIAL_SECONDS = 3000, 0.001
_SLOW_SECONDS = 0.25
# So that the pattern fails at the very end, and must try every other way.
_ENDING = "\x02!\n\x02"


class Run(NamedTuple):
    lead: str
    unit: str

    def text(self, length: int) -> str:
        return self.lead + self.unit * (length // len(self.unit)) + _ENDING


def slow_run(pattern: re.Pattern, method: str) -> Run | None:
    """A run that is slow at the length of a typed text, and more than in proportion to it."""
    for run in runs_for(pattern):
        if _seconds(pattern, method, run.text(_TRIAL_LENGTH)) < _TRIAL_SECONDS:
            continue
        if _seconds(pattern, method, run.text(MAX_TYPED)) < _SLOW_SECONDS:
            continue
        short, long = (_seconds(pattern, method, run.text(n)) for n in (2000, 8000))
        if long >= 8 * short:
            return run
    return None


def _seconds(pattern: re.Pattern, method: str, text: str) -> float:
    """Of processor time. It is infinite if the pattern had to be stopped."""
    given = text.encode("latin-1", "replace") if isinstance(pattern.pattern, bytes) else text
    apply = getattr(pattern, method) if method.endswith(("match", "search")) else pattern.findall
    signal.signal(signal.SIGVTALRM, _give_up)
    start = time.thread_time()
    try:
        signal.setitimer(signal.ITIMER_VIRTUAL, _SLOW_SECONDS)
        apply(given)
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    except TimeoutError:
        return math.inf
    return time.thread_time() - start


def _give_up(*_: object) -> None:
    raise TimeoutError


def runs_for(pattern: re.Pattern) -> list[Run]:
    repeats = list(_repeats(_parser.parse(pattern.pattern, pattern.flags), ""))
    own = {run for lead, unit in repeats for run in (Run(lead, unit), Run("", lead + unit))}
    own |= {Run("", unit) for _, unit in repeats}
    filled = {Run(lead, filler) for lead, _ in own for filler in _FILLERS}
    runs = sorted(run for run in own | filled if run.unit)
    Random(0).shuffle(runs)
    return sorted(runs, key=lambda run: (bool(run.lead), run not in own))[:_MOST_RUNS]


def _repeats(tree, lead: str) -> Iterator[Run]:
    """For each long repeat, a text that leads up to it and one that it repeats."""
    for kind, value in tree:
        for part in _parts(kind, value):
            yield from _repeats(part, lead)
        if kind.name.endswith("_REPEAT") and value[1] > _LONG_REPEAT:
            yield Run(lead, _example(value[2]))
        lead += _example([(kind, value)])


def _parts(kind, value) -> list:
    match kind.name:
        case "BRANCH":
            return value[1]
        case "ATOMIC_GROUP":
            return [value]
        case "SUBPATTERN" | "ASSERT" | "ASSERT_NOT":
            return [value[-1]]
    return [value[-1]] if kind.name.endswith("_REPEAT") else []


def _example(tree) -> str:
    """A short text that this part of a pattern is likely to match."""
    text = ""
    for kind, value in tree:
        match kind.name:
            case "LITERAL":
                text += chr(value)
            case "RANGE":
                text += chr(value[0])
            case "ANY" | "NOT_LITERAL" | "NEGATE":
                text += "a"
            case "IN":
                text += _example(value[:1])
            case "CATEGORY":
                kinds = {"DIGIT": "1", "SPACE": " ", "NOT_WORD": " "}
                text += kinds.get(value.name.removeprefix("CATEGORY_"), "a")
            case "MAX_REPEAT" | "MIN_REPEAT" | "POSSESSIVE_REPEAT":
                text += _example(value[2]) * value[0]
            case "BRANCH" | "SUBPATTERN" | "ATOMIC_GROUP":
                text += _example(_parts(kind, value)[0])
    return text
