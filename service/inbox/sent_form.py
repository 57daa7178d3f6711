"""The fields of a form that was posted to a seat's link, and the move that they spell.

The field "move" holds the verb. For slot N come "leadN", and "slotN" or "groupN". Text that must
be kept exactly is in "verbatim". A button may put a word "first", and a moderator adds "because".
"""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

from service.inbox.submit import MAX_TYPED
from service.inputs.plain_text import plain_text
from service.store.models import Inbox
from service.tables.tokens import redact

MAX_SLOTS = 12
# More than a move may hold, so that text which is too long comes back whole, to be shortened.
MAX_KEPT = 2 * MAX_TYPED
_OF_THE_TYPING_BOX = {"key", "move"}


@dataclass(frozen=True)
class SentForm:
    fields: dict[str, list[str]]

    @classmethod
    def kept_with(cls, row: Inbox) -> Self | None:
        return cls(json.loads(row.form)) if row.form else None

    def get(self, name: str) -> str:
        return next(iter(self.fields.get(name, ())), "")

    @property
    def is_tapped(self) -> bool:
        return not _OF_THE_TYPING_BOX.issuperset(self.fields)

    def slot(self, index: int) -> str:
        values = [value for value in self.fields.get(f"slot{index}", ()) if value.strip()]
        # "and" keeps two ticked names from being read as one longer name.
        return " and ".join(values) or _grouped(self.fields.get(f"group{index}", ()))

    def move(self, *, with_reason: bool = True) -> str:
        """As a player would have typed it."""
        words = [self.get("first"), self.get("move")]
        for index in range(MAX_SLOTS):
            if typed := self.slot(index):
                words += [self.get(f"lead{index}"), typed]
        if with_reason and "because" in self.fields:
            words += ["because", self.get("because")]
        verbatim = self.get("verbatim")
        return " ".join(filter(None, words)) + (f"\n{verbatim}" if verbatim.strip() else "")

    @property
    def texts(self) -> list[str]:
        """What was typed in it. The field "box" names the one that holds a command's text."""
        names = dict.fromkeys(["subject", self.get("box"), "verbatim", "because"])
        return [text for name in names if (text := self.get(name)).strip()]


def to_keep(posted: Iterable[tuple[str, str]]) -> str:
    """For the column `Inbox.form`."""
    fields: dict[str, list[str]] = {}
    room = MAX_KEPT
    for name, value in posted:
        if name != "once" and (room := room - len(name) - 1) > 0:
            fields.setdefault(redact(plain_text(name)), []).append(redact(plain_text(value[:room])))
            room -= len(value)
    return json.dumps(fields, ensure_ascii=False)


def _grouped(choices: Sequence[str]) -> str:
    """Each choice is a group's number and a value, as in "2 AS"."""
    groups: dict[str, list[str]] = {}
    for number, _, value in (choice.partition(" ") for choice in choices if choice):
        groups.setdefault(number, []).append(value)
    return " / ".join(" ".join(groups[number]) for number in sorted(groups))
