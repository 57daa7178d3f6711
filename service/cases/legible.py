"""A stored mail, as it is shown to someone who settles a dispute. No token is left in it."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from email import policy
from email.parser import BytesHeaderParser
from email.utils import parsedate_to_datetime
from urllib.parse import unquote

from service.inputs.plain_text import plain_text, unescaped
from service.mail.reading import Unreadable
from service.mail.reading.charsets import decode
from service.mail.reading.headers import in_words
from service.mail.reading.html_tokens import tokens
from service.mail.reading.mime import HTML, Part, parse
from service.tables.tokens import redact

_MOST_READ, _MOST_HOPS, _MOST_ATTACHED_MAILS = 200_000, 20, 5
_BLOCKS = {"br", "div", "p", "li", "tr", "h1", "h2", "pre"}
# The others hold ids and addresses by which a mail is traced to its seat.
_HEADERS = ("From", "To", "Cc", "Date", "Subject")
_INVISIBLE = re.compile("[\u00ad\u200b-\u200d\u2060\ufeff]")
# A scanner's link may lead to a seat's without spelling it out, so only the host of any is kept.
_PATH = re.compile(r"(?<=://)([\w.:-]{1,260})[/?#][^\s<>\"]+")
_CODE = re.compile(r"(?<![\w+/%=-])(?=[+/%=_-]*[^\W_])[\w+/%=-]{24,}", re.ASCII)
_HOST = r"\b{} ([\w-]{{1,63}}(?:\.[\w-]{{1,63}}){{0,8}}\.[a-z]{{2,20}})(?![\w.@-])"


@dataclass(frozen=True)
class Hop:
    """A Received header, without the addresses and ids that it may hold."""

    at: datetime | None
    source: str
    server: str


@dataclass(frozen=True)
class Route:
    """What a mail's headers say of its journey. They say nothing of what it was about."""

    written_at: datetime | None
    # The earliest first.
    hops: list[Hop]


def route_of(raw: bytes, *, with_hosts: bool) -> Route:
    headers = BytesHeaderParser(policy=policy.compat32).parsebytes(raw[:_MOST_READ])
    hops = []
    for header in headers.get_all("Received", [])[:_MOST_HOPS]:
        servers, _, date = " ".join(str(header).split()).rpartition(";")
        names = [_host(servers, word) if with_hosts else "" for word in ("from", "by")]
        hops.append(Hop(_moment(date), *names))
    return Route(_moment(str(headers["Date"])), hops[::-1])


def _host(servers: str, word: str) -> str:
    found = re.search(_HOST.format(word), servers, re.ASCII | re.IGNORECASE)
    return _CODE.sub("[removed]", found[1]) if found else ""


def _moment(date: str) -> datetime | None:
    try:
        moment = parsedate_to_datetime(date.strip())
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        return None


def legible(raw: bytes, most: int = 100_000) -> str:
    """Decoded, since a token can't be struck out of base64, and would give its reader the seat."""
    try:
        text = without_tokens("\n".join(_pieces(parse(raw))))
    except Unreadable as error:
        return f"[{error}]"
    return text if len(text) <= most else f"{text[:most]}\n[The rest is left out.]"


def _pieces(mail: Part) -> Iterator[str]:
    yield from (f"{name}: {in_words(mail, name)}" for name in _HEADERS if mail.header(name.lower()))
    room, parts, attached = _MOST_READ, list(mail.walk()), 0
    while parts and room > 0:
        part = parts.pop(0)
        if part.content_type == "message/rfc822" and attached < _MOST_ATTACHED_MAILS:
            attached += 1
            with suppress(Unreadable):
                parts[:0] = parse(part.content()).walk()
        elif part.content_type.startswith("text/"):
            text = decode(part.content(), part.parameter("charset"))[:room]
            room -= len(text)
            if shown := (_without_tags(text) if part.content_type == HTML else text).strip():
                yield from ("", shown)


def _without_tags(page: str) -> str:
    """All of its text, with what a mail client would hide."""
    pieces = (
        token if isinstance(token, str) else "\n" * (token.name in _BLOCKS and not token.is_end)
        for token in tokens(page)
    )
    lines = "".join(pieces).split("\n")
    return "\n".join(["[As HTML]", *(line for line in lines if line.strip())])


def _unwrapped(text: str) -> str:
    """Without the escapes under which a token could pass unseen."""
    return _INVISIBLE.sub("", plain_text(unquote(unquote(unescaped(text)))))


def struck(text: str) -> str:
    """The text as it is, unless it holds one of our tokens."""
    bare = _unwrapped(text)
    return text if (clean := redact(bare)) == bare else clean


def without_tokens(text: str) -> str:
    """Stricter than `struck`: the path of any link goes too, and any long code."""
    bare = _unwrapped(text)
    clean = _CODE.sub("[removed]", _PATH.sub(r"\1/[removed]", redact(bare)))
    return plain_text(text) if clean == bare else clean
