"""How long someone will be away, as people type it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from itertools import takewhile
from typing import NamedTuple

from service import clock
from service.engine import NUMBER_WORDS, Dice, Refusal
from service.engine.durations import describe_duration, parse_duration
from service.engine.slots import Slot
from service.engine.words import Line

_MONTHS = [
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
]
_UNTIL = ("until", "till", "til", "through", "to")
_FORMS = 'Write it like "away until 3 Jan" or "away 10 days".'


class Absence(NamedTuple):
    end: datetime
    text: str


def _month(word: str) -> int | None:
    return next(
        (n for n, name in enumerate(_MONTHS, 1) if word[2:] and name.startswith(word)), None
    )


@dataclass(frozen=True)
class Until(Slot):
    """A date means the end of that day in `zone`, and the next such date if it has no year."""

    now: datetime
    zone: str

    def spans(self, line: Line, at: int) -> Iterator[tuple[int, list[str]]]:
        rest = line.words[at : at + 10]
        words = list(takewhile(lambda word: word not in ("here", "only", "please", "thanks"), rest))
        first = words[0] if words else ""
        if first in (*_UNTIL, "for", "a", *NUMBER_WORDS) or first[:1].isdigit():
            yield at + len(words), words

    def settle(self, found: list[str]) -> Absence:
        if found[0] not in _UNTIL:
            return self._lasting(found[found[0] == "for" :])
        today = self.now.astimezone(clock.zone_named(self.zone)).date()
        day = _date([word for word in found[1:] if word not in ("the", "of", "/")], today)
        if day < today:
            raise Refusal(f"{clock.day_name(day)} has passed.")
        end = datetime.combine(day + timedelta(days=1), time(), clock.zone_named(self.zone))
        return Absence(end.astimezone(UTC), f"until {clock.day_name(day)}")

    def _lasting(self, words: Sequence[str]) -> Absence:
        numbers = {"a": "1", "an": "1"} | {word: str(n) for n, word in enumerate(NUMBER_WORDS)}
        try:
            length = parse_duration(" ".join(numbers.get(word, word) for word in words))
        except ValueError:
            raise Refusal(f"I can't tell how long that is. {_FORMS}") from None
        return Absence(self.now + length, describe_duration(length))

    def sample(self, dice: Dice) -> Absence:
        return self._lasting(["7", "days"])

    def write(self, value: Absence) -> str:
        return value.text


def _date(words: list[str], today: date) -> date:
    if words in (["today"], ["tomorrow"]):
        return today + timedelta(days=words == ["tomorrow"])
    weekdays = [day for word in words if (day := clock.weekday(word)) is not None]
    if len(words) == len(weekdays) == 1:
        return today + timedelta(days=(weekdays[0] - today.weekday() - 1) % 7 + 1)
    pieces = re.findall(
        r"[0-9]{1,4}|[^\W\d]+", re.sub(r"(?<=\d)(st|nd|rd|th)\b", "", " ".join(words))
    )
    numbers = [int(piece) for piece in pieces if piece.isdigit()]
    months = list(filter(None, map(_month, pieces)))
    readings = []
    if len(numbers) + len(months) + len(weekdays) == len(pieces):
        readings = sorted(set(filter(None, _readings(numbers, months, today))))
    if len(readings) > 1:
        either = " or ".join(map(clock.day_name, readings))
        raise Refusal(f"Do you mean {either}? Write the month as a word.")
    if not readings or (weekdays and readings[0].weekday() != weekdays[0]):
        raise Refusal(f"I can't find that day in the calendar. {_FORMS}")
    return readings[0]


def _readings(numbers: list[int], months: list[int], today: date) -> Iterator[date | None]:
    if len(months) == 1 and len(numbers) in (1, 2):
        yield _next(today, numbers[0], months[0], *numbers[1:])
    elif not months and len(numbers) == 3 and numbers[0] > 999:
        yield _next(today, *numbers[::-1])
    elif not months and len(numbers) in (2, 3):
        yield _next(today, *numbers)
        yield _next(today, numbers[1], numbers[0], *numbers[2:])


def _next(today: date, day: int, month: int, year: int | None = None) -> date | None:
    passed = (month, day) < (today.month, today.day)
    year = today.year + passed if year is None else year + 2000 * (year < 100)
    try:
        return date(year, month, day) if year < 9000 else None
    except ValueError:
        return None
