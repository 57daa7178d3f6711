"""The way in. Whatever a seat sends is stored here first, and a worker does the rest."""

import hashlib
import json
import secrets
import time

from sqlmodel import Session, select

from service import broker, clock
from service.site import Site
from service.store.database import insert_if_new
from service.store.models import Inbox, RawMail, Seat
from service.tables.outcome import Outcome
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
    row.text = storable(row.text[: MAX_TYPED + 1])
    # Text that is too long will be refused, so it must not be shortened into something else.
    row.text = redact(row.text).ljust(MAX_TYPED + 1 if too_long else 0)
    with site.database.writing() as session:
        insert_if_new(session, row)
        stored = find_sent(session, row.seat_id, row.fingerprint)
        assert stored
        if raw:
            insert_if_new(session, RawMail(inbox_id=stored.id, raw=raw))
    if stored.status == "waiting":
        site.bell.ring(broker.ADVANCE, row.table_id)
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


def outcome_of(site: Site, inbox_id: int, patience: float = 0) -> Outcome | None:
    """Wait up to `patience` seconds for a worker to deal with the row."""
    give_up, pause = time.monotonic() + patience, 0.004
    while True:
        with site.database.reading() as session:
            outcome = session.exec(select(Inbox.outcome).where(Inbox.id == inbox_id)).one()
        if outcome or time.monotonic() >= give_up:
            return Outcome.model_validate_json(outcome) if outcome else None
        time.sleep(pause)
        pause = min(pause * 1.5, 0.05)
