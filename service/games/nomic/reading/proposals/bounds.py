"""Find a proposal in a message: what announces it, and how far it runs."""

import re
import textwrap
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from service.engine import Refusal
from service.games.nomic.reading import hedges
from service.games.nomic.reading.attempts import is_about_the_game
from service.games.nomic.reading.context import Scene
from service.games.nomic.reading.proposals import asking, changes, conditions, openers, statements
from service.games.nomic.reading.proposals.blocks import HEADER, RULER, bracketed
from service.games.nomic.reading.proposals.cutting import Cut
from service.games.nomic.reading.proposals.headers import Headers
from service.games.nomic.reading.text_index import Page, unindented
from service.games.nomic.reading.unsure import Unsure
from service.games.nomic.reading.wording import phrase
from service.games.nomic.ruleset import drafts

_INTRO = phrase(
    r"(?:(?:submit|make|propose|create) (?:the following|this|an?|my)(?: new)?"
    r"(?: ai~[-=]?~(?P<index>[\d.]{1,4}))? proposal"
    r"|(?:propose|submit) (?:the following|this|as follows)(?=~[:.{(,]| (?:titled|with)\b|[ ]*+\n)"
    r"|propose)\b"
)
_APPLY = phrase(
    r"apply(?:ing)? (?:proposal |(?P<intent>intent ))?#?(?P<number>\d{1,9})\b"
    r"(?: (?:as follows|thus))?"
)
_COLON = phrase(
    r"(?:,? (?:as follows|(?:with|and) (?:the following|this) text))?,?[ ]*+(?P<mark>[:.]?)"
)
_TO = phrase(r"[ ]*+(?:to )?")
_SHORT = phrase(
    r"(?:enact|amend|repeal|transmut|retitl|resolv)(?:e|ing)?\b"
    r"|(?:a new|the following(?: new)?) rule\b"
)
_SIGN_OFF = re.compile(
    r"\n\n(?:(?:many )?thanks|thank you|cheers|(?:kind |best )?regards|best(?: wishes)?|yours)"
    r"[,.!]?(?:\s{1,2}[\w.-]{1,24})?(?:\n[\w.-]{1,24}(?: [\w.-]{1,24}){0,3}){0,4}\Z",
    re.IGNORECASE,
)
_LANDMARKS = re.compile(rf"\{{|\n(?=[ \t]*+>)|\n--[ ]?\n|{openers.ACTION.pattern}", re.IGNORECASE)
_QUOTED = re.compile(r"(?:\n[ \t]*+>.*+)++")
_ANNOUNCED = phrase(r"\b(?:propos(?:e|al)|enact)\b[^:\n]{0,80}:(?!~\{)")
_SPOKEN_OF = phrase(r"\b(?:propose|submit)\b")
_WE = phrase(r"(?: that)? we(?: should)? | that (?=\w)")
_LEAD_IN = phrase(r",? (?![#p]?\d)[^:.!?{\n]{1,80}:(?=\s)")
_NO_TITLE = phrase(r"\A[#p]?\d++\b|\b(?:draft|proto)")
_A_DRAFT = phrase(
    r"(?m)^[^\w\n]*+(?:draft|proto)\b|\b(?:just|only|is|still) an? (?:\w++ )?(?:draft|proto)\b"
)
_MOST_HEADERS = 12
_UNCLOSED = "A brace is opened and never closed, so I can't tell where the proposal ends."
_NO_TEXT = 'Put the proposal between braces, or write "propose enact: TEXT".'


class Found(NamedTuple):
    end: int
    # Raises Unsure or Refusal. It is put off, since one that is taken back needs no reading.
    command: Callable[[], str]
    is_proposal: bool = True


class _Extent(NamedTuple):
    text: str
    end: int
    # Whether it is plain that it ends there.
    bounded: bool = True
    fault: str = ""
    # Whether the words may be no proposal at all, so that not even a link plays them unasked.
    guessed: bool = False


def is_announced(sentence: str) -> bool:
    """Whether a proposal's text follows a sentence that does not submit it."""
    return bool(_SPOKEN_OF.search(sentence) and _ANNOUNCED.search(sentence))


def _margin(body: str) -> str:
    first, _, rest = body.partition("\n")
    if not first.strip():
        return unindented(body)
    # What follows "{ Repeal 205" may be indented to stand under it.
    moved = textwrap.dedent(rest)
    start = len(moved) - len(moved.lstrip("\n"))
    aligned = openers.is_instruction(moved, start) or HEADER.match(first.strip())
    return f"{first.strip()}\n{moved if aligned else rest}".rstrip()


def _past_headers(page: Page, at: int) -> int:
    while header := HEADER.match(page.text, at := page.skip_space(at)):
        at = header.end() - header[0].endswith("{")
    return at


def _enclosed(page: Page, at: int) -> _Extent | None:
    """Between braces, with its headers inside or before them."""
    brace = _past_headers(page, at)
    if not page.text.startswith("{", brace):
        return None
    headers = "\n".join(map(str.strip, page.text[at:brace].strip().split("\n")))
    if (block := bracketed(page, brace)).doubt:
        # It may be one inside that is left open.
        if (close := page.text.rfind("\n}", brace, page.next("quote", brace))) < 0:
            return _Extent("", block.end, fault=_UNCLOSED)
        return _Extent(f"{headers}\n\n{_margin(page.text[brace + 1 : close])}", close + 2, False)
    depth = len(page.text[brace : brace + 3]) - len(page.text[brace : brace + 3].lstrip("{"))
    depth = depth if page.closer(brace + depth - 1) == block.end - depth else 1
    inner = _margin(page.text[brace + depth : block.end - depth])
    return _Extent(f"{headers}\n\n{inner}" if headers else inner, block.end)


def _ends(page: Page, at: int, *, soft: bool) -> int:
    """Where the mail goes on with a quote, a signature or another action.

    Unless `soft`, the action has to start a paragraph.
    """
    text = page.folded
    while mark := _LANDMARKS.search(text, at):
        start, at = mark.span()
        if mark[0] == "{":
            at = page.closer(start) or at
        elif quote := _QUOTED.match(text, start):
            led_up = text[max(start - 4, 0) : start].rstrip().endswith(":")
            if not led_up or "Turnpost" in quote[0] or "wrote:" in text[max(start - 9, 0) : start]:
                return start
            at = quote.end()
        elif soft or mark[0].startswith("\n--") or text.endswith("\n\n", 0, start):
            return start
    return len(text)


def _open(page: Page, at: int) -> _Extent:
    """With nothing to close it. A line that starts "I vote" may be more of a rule's text."""
    end = _ends(page, at, soft=True)
    with suppress(Refusal):
        cut = Cut(page.text[at : min(end, at + drafts.MAX_DRAFT)])
        if any(b.form == "loose" and not cut.text[b.end :].strip() for b in cut.blocks.values()):
            end = _ends(page, at, soft=False)
    text = _SIGN_OFF.sub("", page.text[at:end].rstrip())
    rest = page.skip_space(end)
    return _Extent(text, end, bounded=rest == len(page.text) or page.is_quoted(rest))


def _long(page: Page, at: int) -> _Extent:
    extent, start = _open(page, at), _past_headers(page, at)
    if ruler := RULER.match(page.text, start):
        close = page.text.rfind(f"\n{ruler[0][:3]}", ruler.end(), extent.end)
        closing = RULER.match(page.text, close + 1) if close > 0 else None
        if closing and not openers.is_instruction(page.folded, page.skip_space(closing.end())):
            inner = unindented(page.text[ruler.end() : close])
            return _Extent(f"{page.text[at:start].strip()}\n\n{inner}", closing.end(), False)
    if quote := _QUOTED.fullmatch("\n" + extent.text.strip()):
        inner = re.sub(r"\n[ \t]*+>", "\n", quote[0])
        return _Extent(unindented(inner), extent.end, bounded=False)
    return extent._replace(text=_margin(extent.text))


def _short(page: Page, at: int) -> _Extent | None:
    """In the sentence that announces it, with any further instructions that follow at once."""
    text = page.folded
    known = openers.is_instruction(text, at) or changes.near_miss(text, at)
    misspelt = text[page.line_start(at) : at] == "propose " and openers.is_slip(text, at)
    if not (known or misspelt or _SHORT.match(text, at)):
        return None
    extent = _open(page, at)
    try:
        cut = Cut(extent.text)
    except Refusal as refusal:
        return extent._replace(fault=str(refusal))
    if not (found := statements.split(cut)):
        return None
    first, *others = found
    for statement in others:
        is_more = openers.is_instruction(cut.plain, statement.start)
        if not (is_more or conditions.qualifies(cut, statement)):
            break
        first = statement
    else:
        is_loose = any(block.form == "loose" for block in cut.blocks.values())
        return extent._replace(bounded=extent.bounded or not is_loose)
    return _Extent(cut.text[1 : first.end], at + first.end - 1)


def _extent(page: Page, at: int) -> _Extent | None:
    colon = _COLON.match(page.folded, at)
    assert colon
    if enclosed := _enclosed(page, colon.end()):
        return enclosed
    below = page.skip_space(colon.end())
    starts = HEADER.match(page.text, below) or RULER.match(page.text, below)
    headed = "\n" in page.text[colon.end() : below] and (
        starts or openers.is_instruction(page.folded, below)
    )
    if colon["mark"] == ":" or headed:
        return _long(page, colon.end())
    if page.next("line", colon.end()) == colon.end():
        return _Extent("", page.next("quote", at), fault=_NO_TEXT)
    to = _TO.match(page.folded, at)
    assert to
    return _short(page, to.end())


def _informal(page: Page, at: int, scene: Scene) -> _Extent | None:
    """Behind "I propose that we", or behind any other words that lead up to a colon."""
    we, lead_in = _WE.match(page.folded, at), _LEAD_IN.match(page.folded, at)
    if lead_in and not we and hedges.cause(lead_in[0]):
        return None
    if lead_in and not we and page.next("line", lead_in.end()) == lead_in.end():
        extent = _enclosed(page, lead_in.end()) or _long(page, lead_in.end())
    elif we or lead_in:
        start = we.end() if we else page.skip_space(at)
        extent, end = _open(page, start), page.next("paragraph", start)
        if end < extent.end and not page.text[start:end].rstrip().endswith(":"):
            extent = _Extent(page.text[start:end], end)
        if we and not (
            openers.has_verb(page.folded, start) or is_about_the_game(extent.text, scene)
        ):
            return None
    else:
        return None
    return extent._replace(bounded=False, guessed=True) if extent.text.strip() else None


def _unannounced(page: Page, at: int, scene: Scene) -> _Extent | None:
    """It starts with "Proposal: TITLE" or "Title: TITLE", and may be only a draft."""
    header = HEADER.match(page.text, at)
    if not (header and header["title"] and page.opens_line(at)):
        return None
    is_labelled = header["title"].lower() == "proposal" and not _NO_TITLE.search(header["value"])
    is_all = page.skip_space(header.end()) >= page.next("quote", at)
    if is_labelled and is_all and is_about_the_game(header["value"], scene):
        return _Extent(header["value"], header.end(), bounded=False, guessed=True)
    for _ in range(_MOST_HEADERS):
        start = page.skip_space(header.end())
        if not (header := HEADER.match(page.text, start)):
            goes_on = page.text.startswith("[", start) or openers.is_instruction(page.folded, start)
            extent = _enclosed(page, at) or (_long(page, at) if goes_on else None)
            if not extent and is_labelled and (whole := _long(page, at)).end > start:
                extent = None if _A_DRAFT.search(whole.text) else whole._replace(guessed=True)
            return extent and extent._replace(bounded=False)
    return None


def find(page: Page, at: int, scene: Scene) -> Found | None:
    """The proposal, or the keeper's edit, whose announcement has its verb here."""
    headers, applying = Headers(), _APPLY.match(page.folded, at)
    if not (intro := applying or _INTRO.match(page.folded, at)):
        extent = _unannounced(page, at, scene)
    elif at == 0 and page.text.startswith(" :", intro.end()):
        # All that a web form sends is the proposal.
        extent = _enclosed(page, intro.end() + 2)
        if not (extent and page.skip_space(extent.end) == len(page.text)):
            extent = _Extent(_margin(page.text[intro.end() + 2 :]), len(page.text))
    elif applying:
        extent = _extent(page, intro.end())
    else:
        headers.set_index(intro["index"] or "")
        rest = headers.read_on(page, intro.end())
        extent = _extent(page, rest) or _informal(page, rest, scene)
    if not extent:
        return None
    text, bounded = extent.text, extent.bounded
    if applying:
        verb = f"apply {'intent ' * bool(applying['intent'])}{applying['number']}"
        read = partial(asking.application, verb, text, scene, bounded=bounded)
    else:
        verb, read = "propose", partial(asking.proposal, text, scene, headers, bounded=bounded)

    def command() -> str:
        if extent.fault:
            raise Refusal(extent.fault)
        exact = changes.canonical(text) if bounded and headers == Headers() else None
        try:
            return f"{verb} {drafts.write(exact)}" if exact else read()
        except Unsure as unsure:
            unsure.by_link = () if extent.guessed else unsure.by_link
            raise

    return Found(extent.end, command, is_proposal=not applying)
