"""Addresses, message ids, dates, file names and encoded words in header values."""

import binascii
import re
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from urllib.parse import unquote_to_bytes

from service.mail.reading.charsets import clean, decode
from service.mail.reading.limits import MAX_FIELD, MAX_LISTED
from service.mail.reading.mime import PARAMETER, Part, from_base64

RECIPIENT_HEADERS = ("to", "cc", "delivered-to", "x-original-to", "envelope-to")

ENCODED_WORD = re.compile(r"=\?([^?\s]{0,40})\?([bq])\?([^?]*)\?=", re.IGNORECASE)
CODED_NAME = re.compile(r"([\w-]{0,40})'[\w-]{0,20}'(.*)")
MESSAGE_ID = re.compile(r"<[!-;=?-~]{1,500}>")
ADDRESS_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*"?|\([^()]*\)|<[^<>]*>|[,;]|[^\s"()<>,;:]+')


def one_line(text: str) -> str:
    return clean(text).replace("\n", " ").replace("\t", " ").strip()[:MAX_FIELD]


def subject(mail: Part) -> str:
    return in_words(mail, "subject")


def in_words(mail: Part, name: str) -> str:
    return _decoded(mail.header(name.lower())[: 8 * MAX_FIELD])


def file_name(part: Part) -> str:
    """A long or non-ASCII name comes in pieces (RFC 2231), or else in encoded words."""
    for header, key in (("content-disposition", "filename"), ("content-type", "name")):
        value = part.header(header)[:MAX_FIELD]
        pieces = [found for found in PARAMETER.finditer(value) if found[1].lower() == key]
        if extended := [piece for piece in pieces if "*" in piece[0].partition("=")[0]]:
            name = "".join(piece[2] or piece[3] or "" for piece in extended)
            if coded := CODED_NAME.fullmatch(name):
                name = decode(unquote_to_bytes(coded[2].encode(errors="replace")), coded[1])
            return _decoded(name)
        if name := part.parameter(key, header):
            return _decoded(name)
    return ""


def written_at(mail: Part) -> datetime | None:
    """A date with no zone, or an unknown one, is taken to be in UTC."""
    try:
        date = parsedate_to_datetime(one_line(mail.header("date")))
        return date.astimezone(UTC) if date.tzinfo else date.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        return None


def _decoded(value: str) -> str:
    pieces: list[tuple[str, bytes]] = []
    end = 0
    for word in ENCODED_WORD.finditer(value):
        between, charset = value[end : word.start()], word[1].partition("*")[0].lower()
        if between.strip():
            pieces.append(("", between.encode(errors="replace")))
        data = word[3].encode(errors="replace")
        data = from_base64(data) if word[2] in "bB" else binascii.a2b_qp(data, header=True)
        # Some clients cut a character in two between words.
        if pieces and pieces[-1][0] == charset:
            data = pieces.pop()[1] + data
        pieces.append((charset, data))
        end = word.end()
    return one_line("".join(decode(data, charset) for charset, data in pieces) + value[end:])


def sender(mail: Part) -> str:
    return next(_addresses(mail.header("from")), "")


def sender_name(mail: Part) -> str:
    """What stands beside the address. Anyone may put anything there."""
    tokens = ADDRESS_TOKEN.findall(mail.header("from")[:MAX_FIELD])
    return _decoded(" ".join(token.strip('"()') for token in tokens if "@" not in token))


def recipients(mail: Part) -> tuple[str, ...]:
    return addresses(mail, *RECIPIENT_HEADERS)


def addresses(mail: Part, *names: str) -> tuple[str, ...]:
    values = (value for name in names for value in mail.headers.get(name, []))
    return tuple(dict.fromkeys(address for value in values for address in _addresses(value)))


def list_id(mail: Part) -> str:
    """RFC 2919 puts it last, in brackets. Some lists leave those out."""
    value = one_line(mail.header("list-id")).rpartition("<")[2].partition(">")[0]
    return "".join(value.lower().split())[:255]


def message_id(mail: Part) -> str:
    value = mail.header("message-id")
    found = MESSAGE_ID.search(value) or MESSAGE_ID.fullmatch(f"<{value}>")
    return found[0] if found else ""


def references(mail: Part) -> tuple[str, ...]:
    parents = MESSAGE_ID.findall(mail.header("in-reply-to"))
    thread = MESSAGE_ID.findall(" ".join(mail.headers.get("references", [])))
    return distinct([*parents, *reversed(thread)])


def distinct(ids: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(ids))[:MAX_LISTED]


def _addresses(value: str) -> Iterator[str]:
    """One address a mailbox. The bracketed one wins, as a display name can imitate an address."""
    found = ""
    bracketed = False
    for token in [*ADDRESS_TOKEN.findall(clean(value)), ","]:
        if token in ",;":
            if "@" in found and len(found) <= MAX_FIELD:
                yield found.lower()
            found, bracketed = "", False
        elif token.startswith("<"):
            found, bracketed = "".join(token[1:-1].split()), True
        elif "@" in token[1:] and not bracketed and token[0] not in '"(':
            found = token
