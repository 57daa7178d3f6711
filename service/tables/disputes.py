"""A table's disputes, each with its complaint and the ruling that stands."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from sqlalchemy import ColumnElement, and_
from sqlmodel import Session, col, select

from service.audit.rollback import undone
from service.audit.stored_log import rollbacks
from service.engine import listing
from service.store.models import Dispute, LogEntry, Table, Via
from service.tables.undoing import UNDOABLE


@dataclass(frozen=True)
class Case:
    dispute: Dispute
    complaint: str
    # The entry that last settled it, which is a ruling or a rollback, and its reason.
    ruling: LogEntry | None
    reason: str | None


def cases_at(session: Session, table_id: str, most: int = 50) -> list[Case]:
    """Those that are open come first, and each kind from the newest."""
    query = select(Dispute).where(Dispute.table_id == table_id)
    query = query.order_by(col(Dispute.ruling).is_not(None), col(Dispute.seq).desc())
    return [case_of(session, dispute) for dispute in session.exec(query.limit(most)).all()]


def case_of(session: Session, dispute: Dispute) -> Case:
    move = session.get_one(LogEntry, (dispute.table_id, dispute.seq)).move
    complaint = move.removeprefix("dispute ").removeprefix(f"{dispute.entry} ")
    ruling = session.get(LogEntry, (dispute.table_id, dispute.ruling)) if dispute.ruling else None
    reason = json.loads(ruling.detail)["reason"] if ruling else None
    return Case(dispute, complaint, ruling, reason)


def rules_on(dispute: Dispute) -> ColumnElement[bool]:
    """Picks the entries that are rulings on it."""
    return (col(LogEntry.via) == Via.HOST) & col(LogEntry.detail).contains(
        f'"dispute": {dispute.seq},'
    )


def open_disputes(session: Session, table: Table) -> Sequence[Dispute]:
    query = select(Dispute).where(Dispute.table_id == table.id, col(Dispute.ruling).is_(None))
    return session.exec(query.order_by(col(Dispute.seq))).all()


class Settling(NamedTuple):
    """What a rollback does to a dispute. With no ruling, the dispute is open again."""

    dispute: Dispute
    ruling: int | None
    is_undone: bool


def settling(session: Session, table: Table, to: int, meant: int | None) -> list[Settling]:
    """What would change if the next entry were a rollback, made for the dispute `meant`.

    A complaint that named no entry may be about anything, so undoing the move that it was attached
    to answers it only if the rollback can be told to be for it.
    """
    seq, earlier = table.last_seq + 1, rollbacks(session, table)
    gaps, ruled = undone(earlier | {seq: to}, seq), _last_rulings(session, table)
    waiting = [dispute.seq for dispute in open_disputes(session, table)]
    meant = meant or (waiting[0] if len(waiting) == 1 else None)
    same_entry = and_(
        col(LogEntry.table_id) == Dispute.table_id, col(LogEntry.seq) == Dispute.entry
    )
    about_play = select(Dispute).join(LogEntry, same_entry).where(UNDOABLE)
    ours = about_play.where(Dispute.table_id == table.id).order_by(col(Dispute.seq))
    changes = []
    for dispute in session.exec(ours).all():
        undoing = [gap.stop for gap in gaps if dispute.entry in gap and gap.stop > dispute.seq]
        if not (dispute.ruling in earlier or names_its_entry(session, dispute)):
            undoing = [seq] if dispute.seq == meant and seq in undoing else []
        ruling = max([ruled.get(dispute.seq, 0), *undoing]) or None
        if ruling != dispute.ruling:
            changes.append(Settling(dispute, ruling, ruling in undoing))
    return changes


def names_its_entry(session: Session, dispute: Dispute) -> bool:
    entry = session.get_one(LogEntry, (dispute.table_id, dispute.seq))
    is_numbered = entry.move.startswith(f"dispute {dispute.entry} ")
    return is_numbered and not json.loads(entry.detail).get("last_move")


def whose_disputes(disputes: Iterable[Dispute]) -> str:
    return listing(f"the dispute of {one.seat} (entry {one.seq})" for one in disputes)


def _last_rulings(session: Session, table: Table) -> dict[int, int]:
    acts = select(LogEntry.seq, LogEntry.detail).where(
        LogEntry.table_id == table.id, LogEntry.via == Via.HOST, LogEntry.move == "act"
    )
    details = (
        (seq, json.loads(text)) for seq, text in session.exec(acts.order_by(col(LogEntry.seq)))
    )
    return {detail["dispute"]: seq for seq, detail in details if detail.get("act") == "rule"}
