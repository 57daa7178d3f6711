"""The words that say what a roll or a payment is for."""

import re
from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass
from typing import Any, ClassVar

from service.engine import Line, Text

_LINK = re.compile(r"^(?:[:,.!]+ *|[-–—]+ +|for +)*", re.IGNORECASE)
_LEAD = re.compile(r"\s*+(?:[:(]|[-–—]+ |,? *(?:for|as|to|on|against|because)\b)", re.IGNORECASE)
_PURPOSE = re.compile(r"\W*(?:for|as|against|secretly|$)\b", re.IGNORECASE)


def _is_a_promise(line: Line, reason: str) -> bool:
    """As in "I'll roll 2d6 tomorrow", whose last word is no reason."""
    opening = Line(line.text[: len(line.text) - len(reason)][:80]).words[:4]
    return not ({"ill", "will", "going"}.isdisjoint(opening) or _PURPOSE.match(reason))


@dataclass(frozen=True)
class Reason(Text):
    _: KW_ONLY
    lead: str = "for"
    optional: bool = True
    most: int = 300
    owns_lead: ClassVar[bool] = True

    def spans(self, line: Line, at: int) -> Iterator[tuple[int, str]]:
        for end, text in super().spans(line, at):
            if not _is_a_promise(line, text):
                yield end, self._trimmed(text)

    def _trimmed(self, text: str) -> str:
        """Until nothing changes, so that the log's words read back as they are."""
        while len(text) <= 2 * self.most and (shorter := self.tidied(text)) != text:
            text = shorter
        return text

    def tidied(self, text: str) -> str:
        text = _LINK.sub("", text)
        return text[1:-1].strip() if re.fullmatch(r"\([^()]*\)", text) else text

    def settle(self, found: str) -> Any:
        return super().settle(found) or None

    def write(self, value: str) -> str:
        """ "for" keeps its first words from being read as more of the dice or the sum."""
        return value if re.match(r"(?:as|to|on|against|because) ", value) else f"for {value}"


@dataclass(frozen=True)
class LedReason(Reason):
    """It needs a word such as "for" before it, so that a misspelt name is not taken for one."""

    any_order: ClassVar[bool] = True

    def spans(self, line: Line, at: int) -> Iterator[tuple[int, str]]:
        # A name may end in marks that are no part of any word.
        rest = re.sub(r"^[^\w:(,–—-]+", "", line.after(at))
        if _LEAD.match(rest) and not _is_a_promise(line, rest):
            yield len(line.words), self._trimmed(" ".join(rest.split()))
