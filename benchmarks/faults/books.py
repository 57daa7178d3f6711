"""What the database holds after a run, read in one snapshot."""

import json
from dataclasses import dataclass
from datetime import datetime

from sqlmodel import col, func, select

from service.store.models import Inbox, LedgerRow, LogEntry, OpenQuestion, Outbox, Table
from service.tables.submit import fingerprint


@dataclass
class Entry:
    table: str
    at: float
    actor: str
    via: str
    move: str
    hash: str
    # The id of the player's move that it was read from.
    sent: str | None = None
    # For a default: the deadline that passed.
    due: float | None = None


@dataclass
class Owed:
    """A row of the outbox."""

    message_id: str
    seat_id: int | None
    status: str
    # The id of the player's move that it answers.
    answers: str | None = None


@dataclass
class Books:
    read_at: float
    statuses: dict[str, str]
    # The tables with a deadline of seconds.
    quick_tables: set[str]
    # Each table's log, in order.
    entries: list[Entry]
    # The id of each stored move, and what became of it.
    inbox: dict[str, str]
    # In the order in which it was queued.
    outbox: list[Owed]
    # The table, seat and opening time of each question that is owed an answer.
    awaited: list[tuple[str, str, float]]
    transfers: int = 0


def is_settled(session):
    waiting = select(Inbox.id).where(Inbox.status == "waiting")
    unsent = select(Outbox.id).where(col(Outbox.status).in_(["queued", "sending"]))
    return not any(session.exec(query.limit(1)).first() for query in (waiting, unsent))


def read_books(session, record, read_at):
    """`read_at` is a time before the session's snapshot was taken."""
    posted = {fingerprint("link", sent.id): sent.id for sent in record.sent}
    rows = session.exec(select(Inbox.id, Inbox.message_id, Inbox.fingerprint, Inbox.status)).all()
    ids = {row.id: row.message_id or posted.get(row.fingerprint, f"row {row.id}") for row in rows}
    log = select(LogEntry).order_by(LogEntry.table_id, LogEntry.seq)
    mails = select(Outbox.message_id, Outbox.seat_id, Outbox.status, Outbox.inbox_id)
    questions = select(OpenQuestion).where(OpenQuestion.owed, OpenQuestion.seat != "clock")
    tables = session.exec(select(Table.id, Table.status, Table.timing)).all()
    return Books(
        read_at=read_at,
        statuses={table.id: table.status for table in tables},
        quick_tables={t.id for t in tables if json.loads(t.timing)["deadline"].endswith("s")},
        entries=[_entry(row, ids) for row in session.exec(log)],
        inbox={ids[row.id]: row.status for row in rows},
        outbox=[Owed(*row[:3], ids.get(row[3])) for row in session.exec(mails.order_by(Outbox.id))],
        awaited=[(q.table_id, q.seat, q.opened_at.timestamp()) for q in session.exec(questions)],
        transfers=session.exec(select(func.count()).select_from(LedgerRow)).one(),
    )


def _entry(row, ids):
    due = _seconds(json.loads(row.detail)["due"]) if row.via == "clock" else None
    facts = (row.table_id, _seconds(row.at), row.actor, row.via, row.move, row.hash)
    return Entry(*facts, ids.get(row.inbox_id), due)


def _seconds(stamp):
    return datetime.fromisoformat(stamp).timestamp()
