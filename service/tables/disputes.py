"""A table's disputes, each with its complaint and the ruling that stands."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import and_
from sqlmodel import Session, col, select

from service.audit.rollback import undone
from service.audit.stored_log import rollbacks
from service.store.models import Dispute, LogEntry, Table, Via
from service.tables.locked_table import LockedTable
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


def open_disputes(session: Session, table: Table) -> Sequence[Dispute]:
    query = select(Dispute).where(Dispute.table_id == table.id, col(Dispute.ruling).is_(None))
    return session.exec(query.order_by(col(Dispute.seq))).all()


def follow_rollback(locked: LockedTable) -> None:
    """Call it once a rollback is logged. It settles each dispute of an entry that it has undone.

    If it brings an entry back, the dispute of that gets its last ruling again, or is open again.
    """
    session, table = locked.session, locked.table
    gaps, ruled = undone(rollbacks(session, table), table.last_seq), _last_rulings(session, table)
    same_entry = and_(
        col(LogEntry.table_id) == Dispute.table_id, col(LogEntry.seq) == Dispute.entry
    )
    about_play = select(Dispute).join(LogEntry, same_entry).where(UNDOABLE)
    for dispute in session.exec(about_play.where(Dispute.table_id == table.id)).all():
        undoing = [gap.stop for gap in gaps if dispute.entry in gap and gap.stop > dispute.seq]
        ruling = max([ruled.get(dispute.seq, 0), *undoing]) or None
        if ruling != dispute.ruling:
            dispute.ruling = ruling
            locked.notify_even_if_bot.add(dispute.seat)


def _last_rulings(session: Session, table: Table) -> dict[int, int]:
    acts = select(LogEntry.seq, LogEntry.detail).where(
        LogEntry.table_id == table.id, LogEntry.via == Via.HOST, LogEntry.move == "act"
    )
    details = (
        (seq, json.loads(text)) for seq, text in session.exec(acts.order_by(col(LogEntry.seq)))
    )
    return {detail["dispute"]: seq for seq, detail in details if detail.get("act") == "rule"}
