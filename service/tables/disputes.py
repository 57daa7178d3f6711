"""A table's disputes, each with its complaint and the ruling that stands."""

import json
from dataclasses import dataclass

from sqlmodel import Session, col, select

from service.store.models import Dispute, LogEntry


@dataclass(frozen=True)
class Case:
    dispute: Dispute
    complaint: str
    # The entry that last settled it, and its reason.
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
