"""Read the answer to a suggestion: a yes, a number or a no."""

import re
from typing import NamedTuple

from service.engine.words import Line
from service.understanding.hedges import PUTTING_OFF, TAKING_BACK, qualifies
from service.understanding.lines import greets

_YES = frozenset(
    {"yes", "y", "yeah", "yep", "yup", "yea", "aye", "ok", "okay", "sure", "correct", "right"}
    | {"confirm", "confirmed", "exactly", "indeed", "ahead", "👍", "ya", "yah", "ja", "absolutely"}
)
_NO = frozenset({"no", "n", "nope", "nah", "neither", "none", "cancel"})
_NUMBERS = {"1": 1, "first": 1, "1st": 1, "2": 2, "second": 2, "2nd": 2, "two": 2, "3": 3}
_NUMBERS |= {"third": 3, "3rd": 3, "three": 3}
_POLITE = frozenset(
    {"please", "pls", "plz", "thanks", "thank", "thx", "you", "cheers", "sorry", "that", "thats"}
    | {"it", "is", "the", "one", "number", "option", "i", "meant", "mean", "did", "do", "go", "of"}
    | {
        "what",
        "was",
        "those",
        "them",
        "these",
        "play",
        "/",
        "oh",
        "hi",
        "with",
        "said",
        "for",
        "leave",
    }
)
# "Yes, that looks good to me" says no more than "yes".
_SEEMING = frozenset({"looks", "sounds", "seems"})
_APPROVING = frozenset({"good", "fine", "great", "perfect"})
NONE, ANOTHER, LAST = 0, -1, -2
_GO_ON = ({"do", "it"}, {"go", "for", "it"}, {"please", "do"}, {"that", "one"}, {"thats", "it"})
_THEN = re.compile(r",? and (?=(?:tell|say) )", re.IGNORECASE)
# It is about the words that were misread, and takes nothing back.
_APOLOGY = re.compile(
    r"\b(?:sorry|apologies) (?:for|about) (?:the|that|my) "
    r"(?:typos?|confusion|spelling|mix[- ]?up|trouble|delay)\b",
    re.IGNORECASE,
)
_FIRST_SENTENCE = re.compile(r"\s*([^\n]*?(?:[.!](?=\s|$)|$))", re.MULTILINE)


class Choice(NamedTuple):
    # Counted from 1, or else NONE, ANOTHER or LAST.
    number: int
    # What the mail goes on to say.
    rest: str

    @property
    def is_hedged(self) -> bool:
        rest = self.rest.strip()
        hedges = TAKING_BACK.search(rest) or PUTTING_OFF.search(rest) or qualifies(rest)
        return bool(hedges) or rest.lower().startswith("but")


def opens_as_a_choice(typed: str) -> bool:
    return not {"yes", "yeah", "yep", "no", "nope"}.isdisjoint(Line(typed[:20]).words[:1])


def choice_in(typed: str, writer: str = "") -> Choice | None:
    """None unless the first sentence says nothing else."""
    opening, _, below = typed.strip().partition("\n")
    text = below if greets(opening.strip()) else typed
    text = _THEN.sub(".\n", text, count=1)
    if not (first := _FIRST_SENTENCE.match(text[:200])) or "?" in first[1]:
        return None
    said = Line(_APOLOGY.sub("sorry", first[1])).words or [first[1].strip()[:1]]
    words = set(said) - _POLITE - set(Line(writer).words)
    if words & _YES or (words & _SEEMING and words & _APPROVING):
        words = words - _SEEMING - _APPROVING - ({"to", "me"} if words & _SEEMING else set())
        words |= {"yes"}
    numbers = {_NUMBERS[word] for word in words if word in _NUMBERS}
    numbers |= {int(word) for word in words if word.isascii() and word.isdecimal()}
    others = {word for word in words if word not in _NUMBERS and not word.isdecimal()}
    rest = text[first.end() :]
    if len(numbers) == 1 and others <= _YES and "play" not in said:
        return Choice(numbers.pop(), rest)
    if not numbers and others - _NO == {"other"}:
        return Choice(ANOTHER, rest)
    if not numbers and others == {"last"}:
        return Choice(LAST, rest)
    if (
        not numbers
        and others <= _YES
        and "leave" not in said
        and (others or any(map(set(said).issuperset, _GO_ON)))
    ):
        return Choice(1, rest)
    return Choice(NONE, rest) if not numbers and others and others <= _NO else None
