"""Readings of a mail that the service is unsure of. Each waits for its sender to choose it."""

from collections.abc import Collection, Sequence
from datetime import datetime, timedelta
from typing import Any

from pydantic import BaseModel

from service.engine import File
from service.store.models import Seat
from service.tables.tokens import SUGGESTIONS

MAX_READINGS = 3
# For readings that answer no question of the game, and so don't lapse with one.
LASTS = timedelta(days=7)
_KEY = "suggestion-"


class Preview(BaseModel):
    """Of a reading with long texts: its moves without those, and who would be told what."""

    moves: list[str]
    told: list[str]
    heading: str = "Who would get what"
    # The other readings without their long texts, where they have any.
    others: list[list[str]] = []


class Suggestion(BaseModel):
    """A seat has one at a time. A reply address carries its number, and a link's post its `key`."""

    number: int
    # The likeliest comes first. Each is one or more commands, in the order of play.
    readings: list[list[str]]
    # The keys of the questions that the readings answer.
    answers: list[str] = []
    at: datetime
    # Those that go with the readings.
    files: list[File] = []
    # Of the first reading.
    preview: Preview | None = None
    # The commands that a no plays. Once any can't be played, the matter is settled in another way.
    dismissals: list[str] = []
    # Why a yes may not do what its sender thinks. It comes first wherever the readings are shown.
    warning: str = ""

    @property
    def labels(self) -> list[list[str]]:
        """The readings as they are put to the player."""
        if not self.preview:
            return self.readings
        others = self.preview.others or self.readings[1:]
        return [self.preview.moves, *others][: len(self.readings)]

    @property
    def key(self) -> str:
        return f"{_KEY}{self.number}"


def number_in(key: str | None) -> int:
    """The suggestion that a link's key names, or 0."""
    number = key.removeprefix(_KEY) if key and key.startswith(_KEY) else ""
    return int(number) if number.isascii() and number.isdecimal() and len(number) < 5 else 0


def _latest(seat: Seat) -> Suggestion | None:
    return Suggestion.model_validate_json(seat.suggestion) if seat.suggestion else None


def suggest(
    seat: Seat,
    readings: Sequence[Sequence[str]],
    answers: Collection[str],
    now: datetime,
    **extras: Any,
) -> Suggestion:
    latest = _latest(seat)
    made = Suggestion(
        number=(latest.number if latest else 0) % (SUGGESTIONS - 1) + 1,
        readings=[list(reading) for reading in readings[:MAX_READINGS]],
        answers=sorted(answers),
        at=now,
        **extras,
    )
    seat.suggestion = made.model_dump_json()
    return made


def withdraw(seat: Seat) -> None:
    """Its number is kept, so that a late yes to it is not taken for a yes to the next."""
    if (latest := _latest(seat)) and latest.readings:
        seat.suggestion = Suggestion(
            number=latest.number, readings=[], at=latest.at
        ).model_dump_json()


def open_suggestion(seat: Seat, open_keys: Collection[str], now: datetime) -> Suggestion | None:
    """`open_keys` are those of the questions that the seat can still answer."""
    if not (latest := _latest(seat)) or not latest.readings:
        return None
    if latest.answers:
        return latest if all(key in open_keys for key in latest.answers) else None
    return latest if now - latest.at < LASTS else None
