"""Tell the sender of a late move when it was due, and what the clock played in its place."""

import json
from collections.abc import Collection
from datetime import datetime

from sqlmodel import col, select

from service import clock
from service.audit.rollback import undone
from service.audit.stored_log import rollbacks
from service.engine import describe_duration
from service.store.models import Inbox, LogEntry, Seat, Via
from service.tables.locked_table import LockedTable
from service.tables.position import zone_of
from service.tables.results import takes_disputes


def lateness(locked: LockedTable, seat: Seat, row: Inbox, keys: Collection[str]) -> str | None:
    """None unless the clock closed the seat's last question. `keys` are what the row may answer."""
    table, questions = locked.table, locked.match.questions_for(seat.name)
    if any(question.ask.owed and question.key in keys for question in questions):
        return None
    answers = select(LogEntry).where(
        LogEntry.table_id == table.id,
        LogEntry.actor == seat.name,
        col(LogEntry.key).is_not(None),
        col(LogEntry.key).not_in([question.key for question in questions]),
        LogEntry.via != Via.BOT,
    )
    last = locked.session.exec(answers.order_by(col(LogEntry.seq).desc()).limit(1)).first()
    if not (last and last.via == Via.CLOCK and (stamp := json.loads(last.detail).get("due"))):
        return None
    if any(last.seq in gap for gap in undone(rollbacks(locked.session, table), table.last_seq)):
        return None
    due, zone = datetime.fromisoformat(stamp), zone_of(table, seat)
    after = f", {describe_duration(row.received_at - due)} late" if row.received_at > due else ""
    facts = (
        f"Your deadline was {clock.in_words(due, zone)}, and this arrived "
        f'{clock.in_words(row.received_at, zone)}{after}. "{last.move}" was played for you instead.'
    )
    how = f' To dispute that in public, send "dispute {last.seq}" and why.'
    can_dispute = takes_disputes(table, locked.now) and not table.is_practice
    return facts + how * can_dispute + " The game is over." * bool(locked.match.result)
