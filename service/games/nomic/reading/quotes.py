"""What a quoted passage is about."""

import re
from collections.abc import Collection
from functools import cached_property
from typing import NamedTuple

from service.games.nomic.reading.page import Page
from service.games.nomic.reading.wording import BULLET, MARK, NUMBER, phrase

_FOOTERS = ("[end of turnpost mail]", "your page, which is for you alone")
_HEADING = phrase(
    rf"[\s*_]*+(?:{BULLET})?(?:(?P<kind>proposal|intent|case|cfj)~{MARK}|(?P<sign>#|id~:~))?"
    rf"(?P<number>{NUMBER})"
)
_MENTION = phrase(rf"\b(proposal|intent|case|cfj)s?~{MARK}({NUMBER})|#({NUMBER})")


class Heading(NamedTuple):
    # Nothing for a number alone, which is a heading only if a proposal of that number is open.
    kind: str
    number: int


def _kind(word: str) -> str:
    return "case" if word.lower() == "cfj" else word.lower()


def mentions(text: str) -> set[Heading]:
    named = {Heading(_kind(k) or "proposal", int(n or m)) for k, n, m in _MENTION.findall(text)}
    return named | {Heading("", int(number)) for number in re.findall(r"\b\d{1,9}\b", text)}


def quote_end(page: Page, at: int) -> int:
    """Blank lines do not part one quote in two."""
    while True:
        end = page.next("line", at)
        at = page.skip_space(end)
        if not page.is_quoted(at):
            return end


class Quote:
    def __init__(self, text: str) -> None:
        self._text = text
        self._lines = [line.lstrip("> \t") for line in text.split("\n")]
        self.cut = "[cut]" in self._lines
        # A whole mail was quoted, so what stands last in it is no choice of the sender's.
        self.whole = any(line.lower().startswith(_FOOTERS) for line in self._lines)

    @cached_property
    def mentions(self) -> set[Heading]:
        return mentions(self._text)

    @cached_property
    def _headings(self) -> list[Heading]:
        headings = []
        for above, line in zip(["", *self._lines], self._lines, strict=False):
            # A client that wraps a long line of a proposal leaves its end without a bar.
            spilled = above.startswith("|") and len(above) >= 60 and not line.startswith("*")
            if not spilled and (found := _HEADING.match(line)):
                kind = _kind(found["kind"] or "") or ("proposal" if found["sign"] else "")
                headings.append(Heading(kind, int(found["number"])))
        # Of a heading that is repeated, only the last can be the nearest.
        return list(dict.fromkeys(reversed(headings)))[::-1]

    def headings(self, open_proposals: Collection[int]) -> list[Heading]:
        """A number alone also counts when it is near the open ones: it may just have closed."""
        near = range(min(open_proposals, default=0) - 50, max(open_proposals, default=-50) + 1)
        return [
            Heading(kind or "proposal", number)
            for kind, number in self._headings
            if kind or number in open_proposals or (number in near and number > 100)
        ]
