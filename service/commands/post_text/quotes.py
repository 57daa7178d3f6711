"""Decide which of a mail's quoted lines may be published.

A line of a post or of the public news may. Any other line may only if its whole quote is from
outside the table: nothing in it is known as ours, and the game sees no secret in it.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import groupby

from service.commands.post_text.known import Known, Texts, words_of
from service.inputs.addresses import without_addresses
from service.inputs.quoted_lines import INTRODUCTION, LEFT_OUT
from service.inputs.sign_offs import without_sign_off
from service.tables.posts.headings import Answered
from service.tables.tokens import redact

_OPENING, _CLOSING = "[Turnpost]", "[End of Turnpost mail]"
# The lines of a post's footer, and of the links to its files, as templates/mail/post.txt has them.
_FILE = r'^[> ]*File: ".*\n(?:(?![> ]*File: ")(?=.*/s/\[removed\]).*\n)?(?:[> ]*\n)*'
# Files with no footer below them are matched too, so that they are passed over only once.
_FOOTER = re.compile(
    rf"(?:{_FILE})*(?:^[> ]*--\n)?"
    r"^[> ]*(?:Public forum\.|Discussion forum, where nothing)[^\[]{0,80}Your[> \n]+own[> \n]+page"
    r"(?:(?s:.){0,300}?Turnpost[> \n]+mail\])?.*\n"
    rf"|(?P<kept>(?:{_FILE})+)",
    re.MULTILINE,
)
_OURS = re.compile(
    r"\[(?:end of )?turnpost|\[removed\]|/s/\d|your page, which"
    r"|^[^\w\n]*(?:done|not done|held|not played yet|not taken as an action|receipt):"
    r"|^[^\w\n]*you asked for|\byour (?:vote|hand):",
    re.IGNORECASE | re.MULTILINE,
)
_FORWARDED = re.compile(
    "forward|weitergeleit|transféré|reenviad|inoltrat|doorgestuurd|encaminhad|转发|転送", re.I
)
# What is left of a seat's link, once its token has been struck out.
_DEAD_LINK = re.compile(r"https?://[^\s/]{1,200}/s/\[removed\]")
# Some mail software puts a ">" before any line that starts with "From ".
_ESCAPED = re.compile(r"^>(From .*)", re.MULTILINE)
_SHORT = 3


@dataclass
class _Quote:
    introduction: list[str] = field(default_factory=list)
    lines: list[str] = field(default_factory=list)

    @property
    def text(self) -> str:
        """Without the marks."""
        return "\n".join(line.lstrip("> ") for line in self.lines)


def _pieces(written: str) -> list[str | _Quote]:
    """Quotes, and the typed stretches between them."""
    pieces: list[str | _Quote] = []
    for mark, group in groupby(written.split("\n"), key=_mark_of):
        lines, last = list(group), pieces[-1] if pieces else None
        awaits_lines = isinstance(last, _Quote) and not last.lines
        if mark == INTRODUCTION:
            pieces.append(_Quote([line.removeprefix(INTRODUCTION) for line in lines]))
        elif mark and isinstance(last, _Quote) and awaits_lines:
            last.lines = lines
        elif mark:
            pieces.append(_Quote(lines=lines))
        elif any(lines) or not awaits_lines:
            pieces.append("\n".join(lines))
    return pieces


def _mark_of(line: str) -> str:
    return next((mark for mark in (INTRODUCTION, ">") if line.startswith(mark)), "")


class Publishable:
    """For one mail. `is_secret` asks the game whether a text may give something away."""

    def __init__(self, known: Known, answered: Answered, is_secret: Callable[[str], bool]) -> None:
        self._known, self._answered, self._is_secret = known, answered, is_secret
        self._hung = Texts([])
        # Whether some of the table's own mail may be scattered among the quotes.
        self._is_wary = False

    def text(self, written: str, names: str, *, is_reply: bool) -> str:
        """`names` are the writer's."""
        pieces = _pieces(_ESCAPED.sub(self._unescaped, without_addresses(written)))
        start = self._hung_from(pieces, is_reply=is_reply)
        hung = "\n".join(piece.text for piece in pieces[start:] if isinstance(piece, _Quote))
        pieces, self._hung = pieces[:start], Texts([hung])
        is_intact = _OPENING in hung and _CLOSING in hung
        self._is_wary = (self._answered.table_mail and not is_intact) or any(
            _OURS.search(_without_footers(piece).text)
            for piece in pieces
            if isinstance(piece, _Quote)
        )
        lines: list[str] = []
        for piece in pieces:
            if isinstance(piece, str):
                lines += without_sign_off(piece, names).split("\n")
            else:
                above = next((line for line in reversed(lines) if line), "")
                lines += self._kept(_without_footers(piece), above)
        return _DEAD_LINK.sub("[removed]", "\n".join(lines)).strip("\n")

    def _unescaped(self, found: re.Match[str]) -> str:
        words, known = words_of(found[1]), self._known
        is_quoted = words in known.parent or (
            len(words.split()) > _SHORT and known.is_private(words)
        )
        return found[0] if is_quoted or self._is_secret(found[1]) else found[1]

    def _hung_from(self, pieces: list[str | _Quote], *, is_reply: bool) -> int:
        """Where the mail begins that a client has hung below the last typed line."""
        typed = [n for n, piece in enumerate(pieces) if isinstance(piece, str) and piece.strip()]
        for n in range(max(typed, default=-1) + 1, len(pieces)):
            if isinstance(quote := pieces[n], str):
                continue
            is_forwarded = _FORWARDED.search(" ".join(quote.introduction[:1]))
            is_answered = is_reply and quote.introduction and not is_forwarded
            is_whole = _OPENING in quote.text or _CLOSING in quote.text
            if is_whole or (is_answered and not self._is_an_excerpt(quote)):
                return n
        return len(pieces)

    def _is_an_excerpt(self, quote: _Quote) -> bool:
        words, parent = words_of(quote.text), self._known.parent
        return words in parent and 2 * len(words) < sum(map(len, parent.lines))

    def _kept(self, quote: _Quote, above: str) -> Iterator[str]:
        words = [words_of(line) for line in quote.lines]
        unknown = [one for one in words if one and not self._known.is_public(one)]
        hidden = set() if self._is_from_outside(quote, unknown, above) else set(unknown)
        yield from quote.introduction if quote.lines else ()
        is_hiding = False
        for line, one in zip(quote.lines, words, strict=True):
            if one in hidden and not is_hiding:
                yield LEFT_OUT
            is_hiding = one in hidden or (is_hiding and not one)
            if not is_hiding:
                yield line

    def _is_from_outside(self, quote: _Quote, unknown: list[str], above: str) -> bool:
        if not unknown or _OURS.search(quote.text) or redact(quote.text) != quote.text:
            return False
        if quote.introduction:
            is_introduced = "Turnpost" not in " ".join(quote.introduction)
        else:
            is_introduced = above.endswith(":") and not above.startswith(">")
        if self._is_wary and not is_introduced:
            return False
        # A word or two can be found anywhere, so they count only where there is nothing longer.
        telling = [one for one in unknown if len(one.split()) >= _SHORT] or unknown
        if any(one in self._hung or self._known.is_private(one) for one in telling):
            return False
        lines = quote.text.split("\n")
        return not self._is_secret("\n".join(one for one in lines if words_of(one) in unknown))


def _without_footers(quote: _Quote) -> _Quote:
    lines = _FOOTER.sub(r"\g<kept>", "".join(f"{line}\n" for line in quote.lines)).splitlines()
    while lines and not lines[-1].strip("> "):
        lines.pop()
    return _Quote(quote.introduction, lines)
