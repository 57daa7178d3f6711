"""The way in. Whatever a seat sends is stored here first, and a worker does the rest."""

import hashlib
import json
import secrets
from functools import partial
from typing import NamedTuple

from sqlmodel import Session, select

from service import broker, clock
from service.site import Site
from service.store.appending import append
from service.store.bulk import to_insert, write
from service.store.database import Database
from service.store.models import Inbox, RawMail, Seat
from service.store.trips import share_trip
from service.tables.tokens import redact, tables_for_links

MAX_TYPED = 50_000


def fingerprint(*parts: str | int | None) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()


def storable(text: str) -> str:
    """PostgreSQL can store neither a NUL nor half of a surrogate pair."""
    return text.replace("\0", "").encode(errors="replace").decode()


class _Post(NamedTuple):
    row: Inbox
    raw: bytes | None = None
    # The nonce of the link that it came by, which has yet to be held to the seat's.
    nonce: str | None = None


def submit(site: Site, row: Inbox, raw: bytes | None = None) -> Inbox:
    """Store the row, and return it. A second delivery returns the row of the first."""
    stored = _hand_in(site, _Post(row, raw))
    assert stored
    return stored


def submit_by_link(site: Site, row: Inbox, nonce: str) -> Inbox | None:
    """The same trip finds the seat's table for the row. None if the link has been replaced."""
    return _hand_in(site, _Post(row, nonce=nonce))


def _hand_in(site: Site, post: _Post) -> Inbox | None:
    row, database = post.row, site.database
    too_long = len(row.text) > MAX_TYPED
    # Text that is too long will be refused, so it must not be shortened into something else.
    row.text = redact(storable(row.text[: MAX_TYPED + 1])).ljust(MAX_TYPED + 1 if too_long else 0)
    stored = share_trip(database.engine, Inbox, partial(_store, database), post)
    if stored and stored.status == "waiting":
        site.bell.ring(broker.ADVANCE)
    return stored


def _store(database: Database, posts: list[_Post]) -> list[Inbox | None]:
    with database.writing(atomic=any(post.raw for post in posts)) as session:
        tables = tables_for_links(session, [post.row.seat_id for post in posts if post.nonce])
        for row, _, nonce in (post for post in posts if post.nonce):
            row.table_id = tables.get((row.seat_id, nonce), "")
        rows = [to_insert(post.row) for post in posts if post.row.table_id]
        inserted = write(session, "insert if new", Inbox, rows) if rows else []
        ids = {(seat, sent): inbox_id for inbox_id, seat, sent in inserted}
        return [_stored(session, post, ids) if post.row.table_id else None for post in posts]


def _stored(session: Session, post: _Post, new_ids: dict[tuple[int, str], int]) -> Inbox:
    row = post.row
    if inbox_id := new_ids.pop((row.seat_id, row.fingerprint), None):
        row.id = inbox_id
        append(session, RawMail, [{"inbox_id": inbox_id, "raw": post.raw}] if post.raw else [])
        return row
    first = find_sent(session, row.seat_id, row.fingerprint)
    assert first
    return first


def submit_for(site: Site, seat: Seat, text: str, via: str, sender: str | None = None) -> Inbox:
    """A word from the operator or the settings page takes the seat's own road."""
    row = Inbox(
        table_id=seat.table_id,
        seat_id=seat.id,
        fingerprint=fingerprint(via, secrets.token_hex(16)),
        received_at=clock.now(),
        via=via,
        text=text,
        sender=sender,
    )
    return submit(site, row)


def find_sent(session: Session, seat_id: int, fingerprint: str) -> Inbox | None:
    same = (Inbox.seat_id == seat_id, Inbox.fingerprint == fingerprint)
    return session.exec(select(Inbox).where(*same)).first()
