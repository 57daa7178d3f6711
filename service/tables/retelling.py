"""Step through a finished game with every hand open. Private messages stay sealed."""

from dataclasses import dataclass, replace
from typing import Any

from sqlmodel import Session

from service.audit import chain
from service.audit.database import new_replay, stored_entries
from service.engine.dealer import Effects
from service.engine.match import Match, plain
from service.store.models import Table


@dataclass(frozen=True)
class Moment:
    step: int
    steps: int
    entry: chain.Body
    effects: Effects
    match: Match
    # For each label: the counters of the dice drawn, from the first to just past the last.
    rolls: dict[str, tuple[int, int]]

    @property
    def views(self) -> dict[str, Any]:
        return {seat: plain(self.match.view(seat)) for seat in self.match.dealer.seats}


def moment_of(session: Session, table: Table, step: int) -> Moment:
    """Step 0 is the deal. A step past the end is the end."""
    steps, seq = -1, 0
    for body, _ in stored_entries(session, table, table.last_seq):
        if body.move == "start" or _is_worth_a_step(body):
            steps += 1
            seq = body.seq if steps <= max(step, 0) else seq
    moment = moment_at(session, table, seq)
    assert moment
    return replace(moment, step=min(max(step, 0), steps), steps=steps)


def moment_at(session: Session, table: Table, seq: int) -> Moment | None:
    """Just after this entry. None before the deal."""
    replay, effects, before = new_replay(session, table), Effects(), dict[str, int]()
    for body, _ in stored_entries(session, table, seq):
        before = dict(replay.match.dealer.books.rolls) if replay.match else {}
        replay.feed(body)
        effects = replay.match.take_effects() if replay.match else effects
    if not replay.match:
        return None
    after = replay.match.dealer.books.rolls
    rolls = {
        label: (before.get(label, 0), n) for label, n in after.items() if n > before.get(label, 0)
    }
    return Moment(0, 0, body, effects, replay.match, rolls)


def _is_worth_a_step(body: chain.Body) -> bool:
    if body.via == chain.HOST:
        return body.move in ("rollback", "adjust", "end", "draw")
    return body.via in chain.MOVE_CHANNELS and not (body.key is None and "note" in body.detail)
