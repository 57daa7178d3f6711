"""The way in. Whatever a seat sends is stored here first, and a worker does the rest."""

import hashlib
import json
import secrets
from functools import cache

from sqlalchemy import Executable, bindparam
from sqlmodel import Session, col, select

from service import broker, clock
from service.site import Site
from service.store.database import inserting_if_new
from service.store.direct import append, columns, fetch
from service.store.models import Inbox, RawMail, Seat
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
    storing, values = _storing(site.database.engine.dialect.name), row.model_dump(exclude={"id"})
    with site.database.writing(atomic=bool(raw)) as session:
        if new := fetch(session, storing, **values):
            row.id = new[0][0]
            append(session, RawMail, [{"inbox_id": row.id, "raw": raw}] if raw else [])
        stored = row if new else find_sent(session, row.seat_id, row.fingerprint)
    assert stored
    if stored.status == "waiting":
        site.bell.ring(broker.ADVANCE)
    return stored


@cache
def _storing(dialect: str) -> Executable:
    given = {c.name: bindparam(c.name, type_=c.type) for c in columns(Inbox) if c.name != "id"}
    return inserting_if_new(dialect, Inbox).values(given).returning(col(Inbox.id))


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
