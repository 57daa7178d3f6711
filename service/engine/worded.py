"""Words for someone who types, with what a page says in their place to someone who taps."""

import re
from typing import Self

_EXAMPLE = re.compile(r',? as in "[^"]*"')
_BETWEEN = re.compile(r',? with "[^"]*" between(?: them)?')
_TELLS_WHAT_TO_TYPE = re.compile(
    r'\b(?:send|reply|write|type|add|say|put|use|(?:start|begin) with|the form is)(?: it like)? "',
    re.IGNORECASE,
)
_SENTENCE = re.compile(r'(?:"[^"]*"|[^.!?]|[.!?](?=\S))+[.!?]*')


class Worded(str):
    """A reason, a help or a prompt. Mail, JSON and the typing box get the string itself.

    `field` names the slot, or the input of a form, that a reason is about.
    """

    tapped: str
    field: str

    def __new__(cls, typed: str, *, tapped: str = "", field: str = "") -> Self:
        text = super().__new__(cls, typed)
        text.tapped = tapped or getattr(typed, "tapped", "")
        text.field = field or getattr(typed, "field", "")
        return text

    def __str__(self) -> str:
        # So that `str(refusal)` keeps both.
        return self


def field_of(text: str) -> str:
    return text.field if isinstance(text, Worded) else ""


def for_tapping(text: str) -> str:
    """The words that were declared for a page, or else the text less its advice on typing."""
    if isinstance(text, Worded) and text.tapped:
        return text.tapped
    text = _BETWEEN.sub("", _EXAMPLE.sub("", text))
    kept = _SENTENCE.sub(
        lambda found: "" if _TELLS_WHAT_TO_TYPE.search(found[0]) else found[0], text
    )
    return kept.strip() or text
