"""Addresses, message ids and encoded words in header values."""

import binascii
import re
from collections.abc import Iterable, Iterator

from service.mail.reading.charsets import clean, decode
from service.mail.reading.limits import MAX_FIELD, MAX_LISTED
from service.mail.reading.mime import Part, from_base64

RECIPIENT_HEADERS = ("to", "cc", "delivered-to", "x-original-to", "envelope-to")

ENCODED_WORD = re.compile(r"=\?([^?\s]{0,40})\?([bq])\?([^?]*)\?=", re.IGNORECASE)
MESSAGE_ID = re.compile(r"<[!-;=?-~]{1,500}>")
ADDRESS_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*"?|\([^()]*\)|<[^<>]*>|[,;]|[^\s"()<>,;:]+')


def one_line(text: str) -> str:
    return re.sub(r"[\n\t]", " ", clean(text)).strip()[:MAX_FIELD]


def subject(mail: Part) -> str:
    value = mail.header("subject")[: 8 * MAX_FIELD]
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


def recipients(mail: Part) -> tuple[str, ...]:
    values = (value for name in RECIPIENT_HEADERS for value in mail.headers.get(name, []))
    return tuple(dict.fromkeys(address for value in values for address in _addresses(value)))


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
