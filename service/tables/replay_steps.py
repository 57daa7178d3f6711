"""Step through a finished game with every hand open. Private messages stay sealed."""

from dataclasses import dataclass, replace
from typing import Any

from sqlmodel import Session, and_, col, func, or_, select

from service.audit import chain
from service.audit.stored_log import body_of
from service.engine.dealer import Effects
from service.engine.match import Match, plain
from service.store.models import LogEntry, Table
from service.tables.loading import replay_to
from service.tables.undoing import stands

_WORTH_A_STEP = or_(
    and_(
        LogEntry.via == chain.HOST,
        col(LogEntry.move).in_(["start", "rollback", "adjust", "end", "draw"]),
    ),
    and_(
        col(LogEntry.via).in_(chain.MOVE_CHANNELS),
        # A private message is no step.
        or_(col(LogEntry.key).is_not(None), col(LogEntry.note_salt).is_(None)),
    ),
)


@dataclass(frozen=True)
class ReplayStep:
    step: int
    steps: int
    entry: chain.Body
    effects: Effects
    match: Match
    # For each label: the counters of the dice drawn, from the first to just past the last.
    rolls: dict[str, tuple[int, int]]
    is_undone: bool = False

    @property
    def views(self) -> dict[str, Any]:
        return {seat: plain(self.match.view(seat)) for seat in self.match.dealer.seats}


def step_of(session: Session, table: Table, step: int) -> ReplayStep:
    """Step 0 is the deal. A step past the end is the end."""
    ours = (LogEntry.table_id == table.id, _WORTH_A_STEP)
    steps = session.exec(select(func.count()).where(*ours)).one() - 1
    step = min(max(step, 0), steps)
    in_order = select(LogEntry.seq).where(*ours).order_by(col(LogEntry.seq))
    moment = step_at(session, table, session.exec(in_order.offset(step).limit(1)).one())
    assert moment
    standing = in_order.where(LogEntry.seq == moment.entry.seq, stands(session, table))
    is_undone = not session.exec(standing).first()
    return replace(moment, step=step, steps=steps, is_undone=is_undone)


def step_at(session: Session, table: Table, seq: int) -> ReplayStep | None:
    """Just after this entry. None before the deal."""
    replay = replay_to(session, table, seq - 1)
    before = dict(replay.match.dealer.books.rolls) if replay.match else {}
    body = body_of(session.get_one(LogEntry, (table.id, seq)))
    # It is fed without its private text, which stays sealed.
    replay.feed(body)
    if not replay.match:
        return None
    after = replay.match.dealer.books.rolls
    rolls = {
        label: (before.get(label, 0), n) for label, n in after.items() if n > before.get(label, 0)
    }
    return ReplayStep(0, 0, body, replay.match.take_effects(), replay.match, rolls)
