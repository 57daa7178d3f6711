"""What the database holds after a run, read in one snapshot."""

import json
from dataclasses import dataclass
from datetime import datetime

from sqlmodel import col, func, select

from benchmarks.faults.stepped_clock import true_time
from service.inbox.submit import fingerprint
from service.store.models import Inbox, LedgerRow, LogEntry, OpenQuestion, Outbox, Table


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
    # For an extension: its most seconds. And whether the site's clock was ahead at the time.
    extension: int = 0
    ahead: bool = False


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
    waiting = (
        select(Inbox.id).join(Table).where(Inbox.status == "waiting", Table.status != "halted")
    )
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
        entries=(entries := [_entry(row, ids, read_at) for row in session.exec(log)]),
        inbox={ids[row.id]: row.status for row in rows},
        outbox=[Owed(*row[:3], ids.get(row[3])) for row in session.exec(mails.order_by(Outbox.id))],
        awaited=[_awaited(question, entries) for question in session.exec(questions)],
        transfers=session.exec(select(func.count()).select_from(LedgerRow)).one(),
    )


def _awaited(question, entries):
    """Setting the clock back moves a question's opening to that moment, after its mail has gone."""
    moves = (e.at for e in entries if e.table == question.table_id and e.via != "host")
    opened_at = question.opened_at.timestamp()
    return question.table_id, question.seat, min(opened_at, max(moves, default=0))


def _entry(row, ids, now):
    detail, at = json.loads(row.detail), _seconds(row.at)
    due = true_time(_seconds(detail["due"]), now) if row.via == "clock" else None
    extension = max((moved["seconds"] for moved in detail.get("deadlines", ())), default=0)
    facts = (row.table_id, true_time(at, now), row.actor, row.via, row.move, row.hash)
    return Entry(*facts, ids.get(row.inbox_id), due, extension, true_time(at, now) != at)


def _seconds(stamp):
    return datetime.fromisoformat(stamp).timestamp()
