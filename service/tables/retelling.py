"""Step through a finished game with every hand open. Private messages stay sealed."""

from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

from sqlmodel import Session

from service.audit import chain
from service.audit.export import body_of, entries
from service.audit.replay import Replay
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
    bodies = [body_of(entry) for page in entries(session, table.id) for entry in page]
    shown = [body for body in bodies if body.move == "start" or _is_worth_a_step(body)]
    step = min(max(step, 0), len(shown) - 1)
    moment = _replayed(table, bodies[: shown[step].seq])
    assert moment
    return replace(moment, step=step, steps=len(shown) - 1)


def moment_at(session: Session, table: Table, seq: int) -> Moment | None:
    """Just after this entry. None before the deal."""
    bodies = (body_of(entry) for page in entries(session, table.id) for entry in page)
    return _replayed(table, list(islice(bodies, seq)))


def _replayed(table: Table, bodies: list[chain.Body]) -> Moment | None:
    replay, effects, before = Replay(table.secret), Effects(), dict[str, int]()
    for body in bodies:
        before = dict(replay.match.dealer.books.rolls) if replay.match else {}
        replay.feed(body)
        effects = replay.match.take_effects() if replay.match else effects
    if not replay.match:
        return None
    after = replay.match.dealer.books.rolls
    rolls = {
        label: (before.get(label, 0), n) for label, n in after.items() if n > before.get(label, 0)
    }
    return Moment(0, 0, bodies[-1], effects, replay.match, rolls)


def _is_worth_a_step(body: chain.Body) -> bool:
    if body.via == chain.HOST:
        return body.move in ("rollback", "adjust", "end", "draw")
    return body.via in chain.MOVE_CHANNELS and not (body.key is None and "note" in body.detail)
