"""A seat's link and reply addresses. Whoever holds one can act for the seat."""

import base64
import hmac
import re
import secrets
from typing import NamedTuple

from itsdangerous import BadData, Signer, base64_decode, base64_encode
from sqlmodel import Session

from service.settings import Settings
from service.site import Site
from service.store.models import Seat

_ALPHABET = "abcdefghjkmnpqrstuvwxyz23456789"
_LINK = r"\d{1,10}-[a-z2-9]{8}\.[\w-]{27}"
_REPLY = r"[a-z2-7]{32}"
# Found by shape, so that a link is caught even inside a mail scanner's rewritten address.
_TOKENS = re.compile(rf"{_LINK}|(?:(?<=\+)|(?<=%2b)){_REPLY}|{_REPLY}(?=@|%40)", re.IGNORECASE)


class Addressee(NamedTuple):
    """`mark` is how many questions the seat had been asked when the address was mailed."""

    seat: Seat
    mark: int


def random_name(length: int = 8) -> str:
    """A table's id or a seat's nonce, with no characters that look alike."""
    return "".join(secrets.choice(_ALPHABET) for _ in range(length))


def _signer(settings: Settings) -> Signer:
    return Signer(settings.secret_keys[::-1], salt="seat-link", key_derivation="hmac")


def seat_link(site: Site, session: Session, seat: Seat) -> str:
    token = _signer(site.settings).sign(f"{seat.id}-{seat.nonce}").decode()
    return f"{site.base_url(session)}/s/{token}"


def seat_for_link(settings: Settings, session: Session, token: str) -> Seat | None:
    if not re.fullmatch(_LINK, token, re.ASCII):
        return None
    try:
        seat_id, _, nonce = _signer(settings).unsign(token).decode().partition("-")
    except BadData:
        return None
    # The last character has spare bits. Only the spelling that was mailed counts.
    signature = token.partition(".")[2]
    if base64_encode(base64_decode(signature)).decode() != signature:
        return None
    seat = session.get(Seat, int(seat_id))
    return seat if seat and seat.nonce == nonce else None


def _seal(key: str, named: bytes, nonce: str) -> bytes:
    return hmac.digest(key.encode(), b"reply-address" + named + nonce.encode(), "sha256")[:12]


def reply_address(settings: Settings, seat: Seat, mark: int) -> str:
    named = seat.id.to_bytes(4, "big") + mark.to_bytes(4, "big")
    token = base64.b32encode(named + _seal(settings.secret_keys[0], named, seat.nonce))
    return settings.address.replace("@", f"+{token.decode().lower()}@")


def addressee(settings: Settings, session: Session, address: str) -> Addressee | None:
    local, _, domain = map(re.escape, settings.address.partition("@"))
    found = re.fullmatch(rf"{local}\+({_REPLY})@{domain}", address.lower())
    if not found:
        return None
    token = base64.b32decode(found[1].upper())
    named, seal = token[:8], token[8:]
    seat_id = int.from_bytes(named[:4], "big")
    seat = session.get(Seat, seat_id) if seat_id < 2**31 else None
    keys = settings.secret_keys
    if seat and any(hmac.compare_digest(seal, _seal(key, named, seat.nonce)) for key in keys):
        return Addressee(seat, int.from_bytes(named[4:], "big"))
    return None


def redact(text: str) -> str:
    """Strike out tokens, so that pasting one into table talk gives nobody a seat."""
    return _TOKENS.sub("[removed]", text)
