"""Each mail of ours has a secret key, by which a reply or a bounce is traced to it.

The key is in the Message-ID, but many providers replace that. So it is also in References, which
replies carry on, in a header of its own, which bounces quote, and if need be in a reply address.
"""

import re
from collections.abc import Iterable
from itertools import islice

from sqlmodel import Session, select

from service.settings import Settings
from service.store.models import Outbox
from service.tables.tokens import address_with, token_in

HEADER = "X-Turnpost-Mail"
_MOST_TRIED = 20
_MOST_SEARCHED = 1_000_000
_IN_ID = re.compile(r"<(mail\.)?([0-9a-f]{32})@(.+)>")
# A seat's reply address starts with the seat's id, and no seat has this one.
_NO_SEAT = bytes(4)


def key_of(mail: Outbox) -> str:
    return mail.message_id[1:].partition("@")[0]


def reference_to(mail: Outbox) -> str:
    """For the end of its own References. It differs from the Message-ID, lest threads loop."""
    return f"<mail.{mail.message_id[1:]}"


def address_of(settings: Settings, mail: Outbox) -> str:
    """A reply address that answers this mail alone."""
    return address_with(settings, _NO_SEAT + bytes.fromhex(key_of(mail)))


def id_for(settings: Settings, key: str) -> str:
    return f"<{key}@{settings.domain}>"


def ids_in_addresses(settings: Settings, addresses: Iterable[str]) -> list[str]:
    tokens = filter(None, (token_in(settings, address) for address in addresses))
    return [id_for(settings, token[4:].hex()) for token in tokens if token.startswith(_NO_SEAT)]


def ids_quoted(settings: Settings, raw: bytes) -> list[str]:
    """Many reports quote the original in a form of their own, so their raw text is searched."""
    named = HEADER.encode() + rb"\W{1,20}(?:value\W{1,9})?([0-9a-f]{32})"
    in_an_id = rb"([0-9a-f]{32})@" + re.escape(settings.domain).encode()
    found = (re.findall(form, raw[:_MOST_SEARCHED], re.IGNORECASE) for form in (named, in_an_id))
    return [id_for(settings, key.decode().lower()) for keys in found for key in keys]


def addresses_quoted(settings: Settings, raw: bytes) -> list[str]:
    local, _, domain = map(re.escape, settings.address.encode().partition(b"@"))
    found = re.findall(rb"%b\+[a-z2-7]{32}@%b" % (local, domain), raw[:_MOST_SEARCHED], re.I)
    return [address.decode() for address in found]


def parent_ids(references: Iterable[str]) -> list[str]:
    """Of a reply's references, newest first, those that can name the very mail that it answers."""
    parent, before = [*islice(references, 2), "", ""][:2]
    return [parent, before] if before.startswith("<mail.") else [parent]


def is_ours(settings: Settings, reference: str) -> bool:
    """Whether it has the shape of our ids, be its mail known or not."""
    return bool((found := _IN_ID.fullmatch(reference)) and found[3] == settings.domain)


def our_mail(session: Session, ids: Iterable[str]) -> Outbox | None:
    """The first of these that we sent. A key can't be guessed, so only its reader knows one."""
    ours = dict.fromkeys(f"<{m[2]}@{m[3]}>" for m in map(_IN_ID.fullmatch, ids) if m)
    for message_id in islice(ours, _MOST_TRIED):
        if row := session.exec(select(Outbox).where(Outbox.message_id == message_id)).first():
            return row
    return None
