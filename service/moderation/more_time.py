"""A length of time as a moderator says it: "another 2 hours", "an extra day and a half"."""

import re
from dataclasses import dataclass
from datetime import timedelta

from service.engine import NUMBER_WORDS, Refusal, Text, parse_duration

_PADDING = re.compile(
    r"\b(?:by|for|more|extra|further|additional|please|each|longer)\b|(?<![.!?])[.!?]+$"
)
_NUMERALS = {word: str(number) for number, word in enumerate(NUMBER_WORDS)}
_REWORDINGS = (
    (r"\b(?:an?|another) (?=\d|half\b)", ""),
    (r"\bhalf (?:an? |another )?(?=[a-z])", "0.5 "),
    (r"\b(\d+) and (?:a )?0\.5 ", r"\1.5 "),
    (r"\b(?:an?|another) ", "1 "),
    (r"\b(\d+) ?([a-z]+) and half$", r"\1.5 \2"),
    (r" and ", " "),
)


def length_of(typed: str) -> timedelta:
    text = " ".join(_NUMERALS.get(word, word) for word in _PADDING.sub("", typed.lower()).split())
    for pattern, replacement in _REWORDINGS:
        text = re.sub(pattern, replacement, text)
    try:
        return parse_duration(text)
    except ValueError as error:
        raise Refusal(f"{error}.".replace(f'"{text}"', f'"{typed}"', 1)) from None


@dataclass(frozen=True)
class MoreTime(Text):
    """It is checked as it is read, so that no time is suggested and then refused."""

    def settle(self, found: str) -> str:
        length_of(super().settle(found))
        return found
