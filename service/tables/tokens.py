"""A seat's link and reply addresses. Whoever holds one can act for the seat."""

import base64
import hmac
import re
import secrets
from collections.abc import Iterable
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from itsdangerous import BadData, Signer, base64_decode, base64_encode
from sqlalchemy import select
from sqlmodel import Session

from service.engine.game import AnyGame
from service.inputs.addresses import canonical
from service.settings import Settings
from service.site import Site
from service.store.dialects import among
from service.store.fast.statements import columns, look_up, read_only
from service.store.models import Seat, Table
from service.tables.staff import is_dismissed

_ALPHABET = "abcdefghjkmnpqrstuvwxyz23456789"
_SHORTEST_TOKEN = 32
# A mark and a suggestion's number share four bytes of a reply address.
_MARKS, SUGGESTIONS = 2**22, 2**10
# The forum in which nothing is an action. Its posts' reply addresses have a mark of their own.
DISCUSSION, DISCUSSION_MARK = "discussion", _MARKS - 1
_REPLY = r"[a-z2-7]{32}"
# Where a mail client has broken a line, and perhaps quoted it.
_WRAP = r"(?:[ =]?\n[> |\t]{0,40})?"
# Tokens are found by their shape, so that one is caught even when a mail client has wrapped it
# or a scanner has rewritten its link ("-" as "-2D").
_SHAPES = (
    rf"\d{{1,19}}{_WRAP}(?:-|[-%]2D)(?:{_WRAP}[{_ALPHABET}]){{8}}{_WRAP}(?:\.|%2E)"
    rf"(?:{_WRAP}[\w-]){{27}}[\w-]*"
    rf"|(?:(?<=\+)|(?<=%2b))(?:{_WRAP}[a-z2-7]){{32}}|{_REPLY}(?=@|%40)"
    # The links that sign someone in, and that confirm a new table.
    rf"|(?:(?<=/signin/)|(?<=/confirm/))(?:{_WRAP}[\w.-]){{60}}[\w.-]*"
    # A chat's URL, which is for the site's own address and may be sent to a table by mistake.
    r"|(?:(?<=/api/webhooks/)|(?<=hooks\.slack\.com/services/))[\w/-]{12,200}"
    r"|\b(?:discord|slack|tgram|matrixs?|ntfys?)://\S{4,500}|(?<=api\.telegram\.org/bot)[\w:-]{12,99}"
    # A mail's key finds its seat too. It is in the Message-ID, and in headers that have our name.
    r"|[0-9a-f]{32}(?=@|%40)"
    rf"|(?:(?<=<)|(?<=<mail\.))(?:{_WRAP}[0-9a-f]){{32}}(?={_WRAP}@)"
    r"|(?:(?<=turnpost-mail: )|(?<=turnpost: )|(?<=turnpost\": \"))[0-9a-f]{32}"
)
# None of them has a space in its first eleven characters but at a line's break. Passing over short
# words like this is several times quicker than trying each shape at each letter.
_TOKENS = re.compile(rf"(?![^\n ]{{0,10}}+ (?!\n))(?:{_SHAPES})", re.IGNORECASE)
_SEATS = select(*columns(Seat)).where(among(Seat.id, "keys"))


class Addressee(NamedTuple):
    """`mark` is how many questions the seat had been asked when the address was mailed."""

    seat: Seat
    mark: int
    # The number of the suggestion that its mail made, or 0.
    suggestion: int = 0
    # The start of its mail's key. It is empty in an address from release 0.1.0.
    stamp: str | None = None


def random_name(length: int = 8) -> str:
    """A table's id or a seat's nonce, with no characters that look alike."""
    return "".join(secrets.choice(_ALPHABET) for _ in range(length))


@lru_cache(maxsize=32)
def _signer(keys: tuple[str, ...], purpose: str) -> Signer:
    """Its keys are derived here, or each link would derive them again."""
    derive = Signer(keys, salt=purpose, key_derivation="hmac").derive_key
    return Signer([derive(key) for key in reversed(keys)], key_derivation="none")


def signed_link(site: Site, session: Session, path: str, row_id: int, seat: Seat) -> str:
    """A link to /PATH/TOKEN for a row that belongs to the seat. It opens no other path."""
    token = _signer(site.settings.secret_keys, path).sign(f"{row_id}-{seat.nonce}").decode()
    return f"{site.base_url(session)}/{path}/{token}"


def open_link(settings: Settings, path: str, token: str) -> tuple[int, str] | None:
    """The row's id and its seat's nonce, if the token is ours."""
    if not re.fullmatch(r"\d{1,18}-\w{8}\.[\w-]{27}", token, re.ASCII):
        return None
    return _opened(settings.secret_keys, path, token)


# An open page asks again every few seconds, and a program looks before each move.
@lru_cache(maxsize=4096)
def _opened(keys: tuple[str, ...], path: str, token: str) -> tuple[int, str] | None:
    try:
        row_id, _, nonce = _signer(keys, path).unsign(token).decode().partition("-")
    except BadData:
        return None
    # The last character has spare bits. Only the spelling that was mailed counts.
    signature = token.partition(".")[2]
    exact = base64_encode(base64_decode(signature)).decode() == signature
    return (int(row_id), nonce) if exact else None


def seat_link(site: Site, session: Session, seat: Seat, path: str = "s") -> str:
    return signed_link(site, session, path, seat.id, seat)


def _seat(session: Session, seat_id: int) -> Seat | None:
    row = look_up(session, _SEATS, seat_id) if 0 < seat_id < 2**31 else None
    return read_only(Seat, row) if row else None


def seat_for_link(settings: Settings, session: Session, token: str, path: str = "s") -> Seat | None:
    seat_id, nonce = open_link(settings, path, token) or (0, "")
    seat = _seat(session, seat_id)
    is_live = seat and seat.nonce == nonce and not is_dismissed(settings, session, seat)
    return seat if is_live else None


def join_link(site: Site, session: Session, table_id: str) -> str:
    """It only lets its holder ask for an invitation, so it may be shared."""
    token = _signer(site.settings.secret_keys, "join").sign(table_id).decode()
    return f"{site.base_url(session)}/join/{token}"


def table_for_join_link(settings: Settings, session: Session, token: str) -> Table | None:
    try:
        return session.get(Table, _signer(settings.secret_keys, "join").unsign(token).decode())
    except BadData:
        return None


def _sealed(key: str, named: bytes, nonce: str) -> bytes:
    """The seal fills the address. It has 8 bytes, or 12 in an address with no stamp."""
    seal = hmac.digest(key.encode(), b"reply-address" + named + nonce.encode(), "sha256")
    return (named + seal)[:20]


def stamp_of(message_id: str) -> str:
    """Enough of a mail's key to find the mail among its seat's, and too little to stand for it."""
    return message_id[1:9]


def address_with(settings: Settings, token: bytes) -> str:
    return settings.address.replace("@", f"+{base64.b32encode(token).decode().lower()}@")


def token_in(settings: Settings, address: str) -> bytes | None:
    """The 20 bytes of what has the shape of a reply address. They may be forged."""
    local, _, domain = map(re.escape, settings.address.partition("@"))
    found = re.fullmatch(rf"{local}\+({_REPLY})@{domain}", canonical(address))
    return base64.b32decode(found[1].upper()) if found else None


def reply_address(
    settings: Settings, seat: Seat, message_id: str, mark: int, suggestion: int = 0
) -> str:
    """It names the mail that it goes out in, so that a restore which loses that mail shows."""
    named = seat.id.to_bytes(4, "big") + (suggestion * _MARKS + mark).to_bytes(4, "big")
    named += bytes.fromhex(stamp_of(message_id))
    return address_with(settings, _sealed(settings.secret_keys[0], named, seat.nonce))


def addressee(settings: Settings, session: Session, address: str) -> Addressee | None:
    if not (token := token_in(settings, address)):
        return None
    seat = _seat(session, seat_id_in(token))
    return unsealed(settings, token, seat) if seat else None


def seat_id_in(token: bytes) -> int:
    """0 for a number that no seat can have."""
    return number if (number := int.from_bytes(token[:4], "big")) < 2**31 else 0


def unsealed(settings: Settings, token: bytes, seat: Seat) -> Addressee | None:
    """None unless we made the token for the seat that it names, as that seat now is."""
    for named, key in product((token[:12], token[:8]), settings.secret_keys):
        if hmac.compare_digest(token, _sealed(key, named, seat.nonce)):
            suggestion, mark = divmod(int.from_bytes(named[4:8], "big"), _MARKS)
            return Addressee(seat, mark, suggestion, named[8:].hex())
    return None


def table_address(settings: Settings, table_id: str, forum: str | None = None) -> str:
    """It is no secret, and acts only for a sender whose mail is signed, or who confirms it."""
    return settings.address.replace("@", f"+{'-'.join(filter(None, [table_id, forum]))}@")


def address_to_show(settings: Settings, table_id: str) -> str | None:
    """None at a site that checks no signatures, where a fresh mail would play nothing."""
    return None if settings.dns_resolver == "off" else table_address(settings, table_id)


def forum_addresses(settings: Settings, table_id: str, game: AnyGame) -> tuple[str, str] | None:
    """Those of the public forum and of the discussion forum, if the game has them."""
    if not game.capabilities.reads_prose:
        return None
    return table_address(settings, table_id), table_address(settings, table_id, DISCUSSION)


def table_named(settings: Settings, address: str) -> str | None:
    """The id in what looks like a table's address, whether or not there is such a table."""
    local, _, domain = map(re.escape, settings.address.partition("@"))
    # The longer form is its address on a mailing list, to which members reply.
    shape = rf"{local}\+([a-z0-9]{{8}})(?:-[a-z0-9]{{12}}|-{DISCUSSION})?@{domain}"
    found = re.fullmatch(shape, canonical(address))
    return found[1] if found else None


def forums_named(settings: Settings, table_id: str, addresses: Iterable[str]) -> set[str | None]:
    """The table's forums whose addresses are among these. None stands for the public forum."""
    given = set(map(canonical, addresses))
    return {f for f in (None, DISCUSSION) if table_address(settings, table_id, f) in given}


def redact(text: str) -> str:
    """Strike out tokens, so that pasting one into table talk gives nobody a seat."""
    return _TOKENS.sub("[removed]", text) if len(text) >= _SHORTEST_TOKEN else text
