"""Append to a table's log, and read back its events."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import bindparam, union_all
from sqlmodel import Session, SQLModel, col, select

from service import clock
from service.audit import chain
from service.engine import EVERYONE, Note
from service.engine.dealer import Effects
from service.store.direct import append, appended, fetch
from service.store.models import LedgerRow, LogEntry, Seat, Table, TableEvent
from service.tables.archive import file_papers


@dataclass(frozen=True)
class Told:
    """An event as its reader gets it."""

    at: str
    text: str
    private: bool


@dataclass
class Log:
    """The log of a locked table."""

    session: Session
    table: Table
    seats: dict[str, Seat]
    now: datetime
    # The inbox row that is being heard.
    inbox_id: int | None = None

    def append(
        self,
        move: str,
        detail: Mapping[str, Any],
        *,
        actor: str = chain.HOST,
        via: str = chain.HOST,
        key: str | None = None,
        readers: Sequence[str] = (EVERYONE,),
        note: Note | None = None,
    ) -> None:
        table = self.table
        salt, note_salt = chain.new_secret(), None
        if note:
            note_salt = chain.new_secret()
            detail = {**detail, "note": chain.commit(note_salt, note.text)}
        at = clock.stamp(self.now, "milliseconds")
        body = chain.Body(table.last_seq + 1, at, actor, via, move, key, detail)
        commitment = chain.commit(salt, body)
        table.last_seq, table.last_hash = body.seq, chain.link(table.last_hash, commitment)
        row = vars(body) | {
            "detail": json.dumps(detail),
            "salt": salt,
            "commitment": commitment,
            "hash": table.last_hash,
            "note": note.text if note else None,
            "note_salt": note_salt,
            "inbox_id": self.inbox_id,
            "readers": " ".join(readers),
        }
        self._insert(LogEntry, [row])
        if EVERYONE in readers:
            table.public_seq, table.public_hash = table.last_seq, table.last_hash
        for seat in (self.seats[name] for name in readers if name in self.seats):
            seat.private_seq, seat.private_hash = table.last_seq, table.last_hash

    def record(self, effects: Effects) -> None:
        """Store what the latest entry caused."""
        table, seq = self.table, self.table.last_seq
        events = [
            {"seq": seq, "at": self.now, "number": number, "audience": name, "text": event.text}
            for number, event in enumerate(effects.events, start=table.last_event + 1)
            for name in event.audience
        ]
        table.last_event += len(effects.events)
        self._insert(TableEvent, events)
        transfers = enumerate(effects.transfers)
        self._insert(LedgerRow, [{"seq": seq, "position": n, **vars(t)} for n, t in transfers])
        file_papers(self.session, table.id, effects, clock.stamp(self.now, "milliseconds"))

    def _insert(self, model: type[SQLModel], rows: Sequence[Mapping[str, Any]]) -> None:
        append(self.session, model, ({"table_id": self.table.id, **row} for row in rows))


def receipt(table: Table, seat: Seat | None) -> str:
    """The hash of the latest entry that the seat may see."""
    return seat.private_hash if seat and seat.private_seq > table.public_seq else table.public_hash


def _latest_for(audience: str) -> Any:
    """A query for each audience walks the index backwards and stops, however long the game is."""
    number = col(TableEvent.number)
    return (
        select(number, TableEvent.at, TableEvent.text, TableEvent.audience)
        .where(
            TableEvent.table_id == bindparam("table"), TableEvent.audience == bindparam(audience)
        )
        .where(number > bindparam("after"), number <= bindparam("last"))
        .order_by(number.desc())
        .limit(bindparam("most"))
        .subquery()
        .select()
    )


_TOLD = union_all(_latest_for("everyone"), _latest_for("seat"))


def told(
    session: Session, table: Table, seat: str | None, limit: int, after: int = 0
) -> list[Told]:
    """The last `limit` events that the seat may see, oldest first, and none newer than `table`."""
    if after >= table.last_event:
        return []
    bounds = {"after": after, "last": table.last_event, "most": limit}
    rows = fetch(session, _TOLD, table=table.id, everyone=EVERYONE, seat=seat or "", **bounds)
    unwritten = (
        (row["number"], row["at"], row["text"], row["audience"])
        for row in appended(session, TableEvent)
        if row["table_id"] == table.id and row["audience"] in (EVERYONE, seat)
        if row["number"] > after
    )
    latest = sorted([*map(tuple, rows), *unwritten])[-limit:]
    return [Told(clock.stamp(at), text, audience != EVERYONE) for _, at, text, audience in latest]
