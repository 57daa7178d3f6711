"""How long someone will be away, or a table paused, as people type it."""

import re
from calendar import monthrange
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from itertools import dropwhile, takewhile
from typing import NamedTuple

from service import clock
from service.engine import NUMBER_WORDS, Dice, Refusal
from service.engine.durations import describe_duration, parse_duration
from service.engine.slots import Slot
from service.engine.words import Line
from service.tables.pauses import LONGEST, USUAL, Term

_MONTHS = [
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
]
_UNTIL = ("until", "till", "til", "through", "to")
_RESTATED = ("i", "im", "am", "ill", "will", "be", "away")
# "Next Friday" is read as the first one after today, and the answer gives its date.
_FILLERS = ("for", "the", "of", "/", "on", "next", "this", "end")
_MOST_WORDS = 16
_IN_MONTHS = re.compile(r"(?<![\w.])(?P<count>[0-9]{1,2}) ?(?:month|mth|mo|(?P<years>year|yr))s?\b")
# The same words work after the verb in a mail and alone in a page's box.
_FORMS = 'Give {}, such as "3 Jan" or "Friday", or a length, such as "10 days".'


class Absence(NamedTuple):
    end: datetime
    text: str
    # It was given as one of these.
    day: date | None = None
    length: timedelta = timedelta()


def end_of(day: date, zone: str) -> datetime:
    midnight = datetime.combine(day + timedelta(days=1), time(), clock.zone_named(zone))
    return midnight.astimezone(UTC)


def _month(word: str) -> int | None:
    return next(
        (n for n, name in enumerate(_MONTHS, 1) if word[2:] and name.startswith(word)), None
    )


@dataclass(frozen=True)
class Until(Slot):
    """A date means the end of that day in `zone`, and the next such date if it has no year."""

    now: datetime
    zone: str
    last_day: str = "your last day away"
    longest: str = "a year"

    @property
    def today(self) -> date:
        return self.now.astimezone(clock.zone_named(self.zone)).date()

    @property
    def hint(self) -> str:
        return _FORMS.format(self.last_day)

    def spans(self, line: Line, at: int) -> Iterator[tuple[int, list[str]]]:
        rest = line.words[at : at + _MOST_WORDS]
        words = list(takewhile(lambda word: word not in ("here", "only", "please", "thanks"), rest))
        # A form has said "away" already, and its box may say so again.
        follows_the_verb = "away" in line.words[max(at - 1, 0) : at]
        said = list(dropwhile(_RESTATED.__contains__, words)) if follows_the_verb else words
        first = said[0] if said else ""
        if first in (*_UNTIL, "for", "a", *NUMBER_WORDS) or first[:1].isdigit() or _is_a_day(said):
            yield at + len(words), said

    def settle(self, found: list[str]) -> Absence:
        """A form joins what was typed and what was picked with "and"."""
        first, *others = (self._absence(part.split()) for part in " ".join(found).split(" and "))
        if other := next((other for other in others if other.end != first.end), None):
            raise Refusal(f'That says both "{first.text}" and "{other.text}". Give only one.')
        return first

    def _absence(self, words: list[str]) -> Absence:
        said = [word for word in words if word not in (*_UNTIL, *_FILLERS)]
        with suppress(ValueError):
            return self._lasting(said)
        if words[0] not in _UNTIL and not _is_a_day(said):
            most = f"It may be {self.longest} at most."
            raise Refusal(f"I can't tell how long that is. {most} {self.hint}")
        if not (day := _date(said, self.today)):
            raise Refusal(f"I can't find that day in the calendar. {self.hint}")
        if day < self.today:
            raise Refusal(f"{clock.day_name(day)} has passed.")
        return Absence(end_of(day, self.zone), f"until {clock.day_name(day)}", day)

    def _lasting(self, words: Sequence[str]) -> Absence:
        numbers = {"a": "1", "an": "1"} | {word: str(n) for n, word in enumerate(NUMBER_WORDS)}
        text = " ".join(numbers.get(word, word) for word in words)
        length = parse_duration(_IN_MONTHS.sub(self._in_days, text))
        return Absence(self.now + length, describe_duration(length), length=length)

    def _in_days(self, found: re.Match[str]) -> str:
        """Up to the same day of a later month, or to the last day of a shorter one."""
        today, months = self.today, int(found["count"]) * (12 if found["years"] else 1)
        year, month = divmod(today.year * 12 + today.month - 1 + months, 12)
        day = min(today.day, monthrange(year, month + 1)[1])
        return f"{(date(year, month + 1, day) - today).days} days"

    def sample(self, dice: Dice) -> Absence:
        return self._lasting(["7", "days"])

    def write(self, value: Absence) -> str:
        return value.text


def pause_slot(now: datetime, zone: str) -> Until:
    label = f"How long or until when, if not {USUAL.days} days"
    words = ("the pause's last day", f"{LONGEST.days} days")
    return Until("when", now, zone, *words, optional=True, label=label)


def term_of(when: Absence, zone: str) -> Term:
    return Term(end_of(when.day, zone)) if when.day else Term(length=when.length)


def _pieces(words: list[str]) -> list[str]:
    return re.findall(
        r"[0-9]{1,4}|[^\W\d]+", re.sub(r"(?<=\d)(st|nd|rd|th)\b", "", " ".join(words))
    )


def _is_a_day(words: list[str]) -> bool:
    """Whether they look like one, in the calendar or not. "Away may be nice" is chat."""
    pieces = _pieces([word for word in words if word not in (*_FILLERS, *_UNTIL, "and")])
    named = [p for p in pieces if p in ("today", "tomorrow") or clock.weekday(p) is not None]
    numbered = [piece for piece in pieces if piece.isdigit() or _month(piece)]
    return len(named) + len(numbered) == len(pieces) and bool(named or numbered[1:])


def _date(words: list[str], today: date) -> date | None:
    if words in (["today"], ["tomorrow"]):
        return today + timedelta(days=words == ["tomorrow"])
    weekdays = [day for word in words if (day := clock.weekday(word)) is not None]
    if len(words) == len(weekdays) == 1:
        return today + timedelta(days=(weekdays[0] - today.weekday() - 1) % 7 + 1)
    pieces = _pieces(words)
    numbers = [int(piece) for piece in pieces if piece.isdigit()]
    months = list(filter(None, map(_month, pieces)))
    readings = []
    if len(numbers) + len(months) + len(weekdays) == len(pieces):
        readings = sorted(set(filter(None, _readings(numbers, months, today))))
    if len(readings) > 1:
        either = " or ".join(map(clock.day_name, readings))
        raise Refusal(f"Do you mean {either}? Write the month as a word.")
    if not readings or (weekdays and readings[0].weekday() != weekdays[0]):
        return None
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
