"""Chooses the parts that hold the sender's words, and reads them."""

import re
from itertools import accumulate

from service.mail.reading import flowed, html_to_text
from service.mail.reading.charsets import clean, decode
from service.mail.reading.footers import without_footers
from service.mail.reading.incoming import Quotes, Unreadable
from service.mail.reading.limits import MAX_LINES, MAX_TEXT_BYTES, MEGABYTE
from service.mail.reading.line_patterns import NARROWEST_WRAP
from service.mail.reading.mime import Part
from service.mail.reading.quotes import unquoted

PLAIN, HTML = "text/plain", "text/html"
EMBEDDED_PICTURE = re.compile(rb";base64,[A-Za-z0-9+/=\r\n]+")
META_CHARSET = re.compile(rb"""charset=["']?([\w-]{1,40})""", re.IGNORECASE)
# What clients leave in the plain text where a picture was.
PICTURE = re.compile(r"\[(?:cid:|image: )[^\[\]\n]{1,200}\]")


def typed_text(mail: Part) -> tuple[str, Quotes]:
    plain, html = _shown(mail, PLAIN), _shown(mail, HTML)
    typed, quotes = _typed(plain)
    if html == plain or not _may_be_wrapped(typed):
        return typed, quotes
    try:
        return _rejoin(typed, _typed(html)[0]), quotes
    except Unreadable:
        return typed, quotes


def text_of(part: Part, content: bytes) -> str:
    charset = part.parameter("charset")
    if part.content_type == HTML:
        if not charset and (meta := META_CHARSET.search(content[:2000])):
            charset = meta[1].decode()
        return html_to_text.render(decode(content, charset))
    text = clean(decode(content, charset))
    if _is_flowed(part):
        return flowed.unwrap(text, delete_space=part.parameter("delsp").lower() == "yes")
    return text


def _shown(part: Part, preferred: str) -> list[Part]:
    """The text parts that a mail client would show, in order."""
    if not part.children:
        is_text = part.content_type in (PLAIN, HTML)
        return [part] if is_text and not _is_attachment(part) and part.body.strip() else []
    if part.keyword("content-disposition") == "attachment":
        return []
    choices = [found for child in part.children if (found := _shown(child, preferred))]
    if part.content_type == "multipart/alternative" and choices:
        filled = [found for found in choices if found[0].content().strip()] or choices
        return next((found for found in filled if found[0].content_type == preferred), filled[0])
    return [leaf for found in choices for leaf in found]


def _is_attachment(part: Part) -> bool:
    named = part.parameter("name") or part.parameter("filename", "content-disposition")
    # Some phones give the message itself a file name.
    is_message = re.fullmatch(r"text[_\d]*\.txt", named)
    return part.keyword("content-disposition") == "attachment" or bool(named and not is_message)


def _is_flowed(part: Part) -> bool:
    return part.parameter("format").lower() == "flowed"


def _typed(parts: list[Part]) -> tuple[str, Quotes]:
    hard_wrapped = any(part.content_type == PLAIN and not _is_flowed(part) for part in parts)
    texts, words = [], 0
    quotes: dict[int, list[str]] = {}
    for quoted, lines in unquoted(_lines(parts), hard_wrapped=hard_wrapped):
        quotes.setdefault(words, []).extend(quoted)
        texts.append("\n".join(map(str.rstrip, without_footers(lines))).strip("\n"))
        words += len(texts[-1].split())
    return "\n\n".join(filter(None, texts)), {at: lines for at, lines in quotes.items() if lines}


def _lines(parts: list[Part]) -> list[str]:
    contents = [EMBEDDED_PICTURE.sub(b"", part.content()) for part in parts]
    if sum(map(len, contents)) > MAX_TEXT_BYTES:
        limit = MAX_TEXT_BYTES // MEGABYTE
        raise Unreadable(f"The mail's text is too long: the limit is {limit} MB.")
    text = "\n".join(map(text_of, parts, contents))
    if text.count("\n") > MAX_LINES:
        raise Unreadable(f"The mail's text is too long: the limit is {MAX_LINES:,} lines.")
    return PICTURE.sub("", text).split("\n")


def _may_be_wrapped(typed: str) -> bool:
    lines = typed.split("\n")
    return any(map(_overflows, lines, lines[1:]))


def _overflows(line: str, below: str) -> bool:
    words = below.split(maxsplit=1)
    return bool(line and words) and len(line) + len(words[0]) >= NARROWEST_WRAP


def _rejoin(plain: str, html: str) -> str:
    """Undo the plain part's wrapping, which can leave the last word of a sentence as a move.

    The HTML part shows where the sender really broke lines.
    """
    if plain.split() != html.split():
        return plain
    breaks = set(accumulate(len(line.split()) for line in html.split("\n")))
    lines = plain.split("\n")
    words_so_far = accumulate(len(line.split()) for line in lines)
    pieces = [lines[0]]
    for line, below, words in zip(lines, lines[1:], words_so_far, strict=False):
        wrapped = words not in breaks and _overflows(line, below)
        pieces.append(f" {below.lstrip()}" if wrapped else f"\n{below}")
    return "".join(pieces)
