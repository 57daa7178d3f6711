"""The way in. Whatever a seat sends is stored here first, and a worker does the rest."""

import hashlib
import json
import secrets
from functools import partial

from sqlmodel import Session, select

from service import broker, clock
from service.site import Site
from service.store.appending import append
from service.store.bulk import to_insert, write
from service.store.database import Database
from service.store.models import Inbox, RawMail, Seat
from service.store.trips import share_trip
from service.tables.tokens import redact

MAX_TYPED = 50_000


def fingerprint(*parts: str | int | None) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()


def storable(text: str) -> str:
    """PostgreSQL can store neither a NUL nor half of a surrogate pair."""
    return text.replace("\0", "").encode(errors="replace").decode()


def submit(site: Site, row: Inbox, raw: bytes | None = None) -> Inbox:
    """Store the row, and return it. A second delivery returns the row of the first."""
    too_long = len(row.text) > MAX_TYPED
    # Text that is too long will be refused, so it must not be shortened into something else.
    row.text = redact(storable(row.text[: MAX_TYPED + 1])).ljust(MAX_TYPED + 1 if too_long else 0)
    database = site.database
    stored = share_trip(database.engine, Inbox, partial(_store, database), (row, raw))
    if stored.status == "waiting":
        site.bell.ring(broker.ADVANCE)
    return stored


def _store(database: Database, post: list[tuple[Inbox, bytes | None]]) -> list[Inbox]:
    with database.writing(atomic=any(raw for _, raw in post)) as session:
        inserted = write(session, "insert if new", Inbox, [to_insert(row) for row, _ in post])
        ids, stored = {(seat, sent): inbox_id for inbox_id, seat, sent in inserted}, []
        for row, raw in post:
            if inbox_id := ids.pop((row.seat_id, row.fingerprint), None):
                row.id = inbox_id
                append(session, RawMail, [{"inbox_id": inbox_id, "raw": raw}] if raw else [])
            first = row if inbox_id else find_sent(session, row.seat_id, row.fingerprint)
            assert first
            stored.append(first)
    return stored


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
