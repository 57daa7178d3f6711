"""Step through a finished game with every hand open. Private messages stay sealed."""

from dataclasses import dataclass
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

    @property
    def views(self) -> dict[str, Any]:
        return {seat: plain(self.match.view(seat)) for seat in self.match.dealer.seats}


def moment_of(session: Session, table: Table, step: int) -> Moment:
    """Step 0 is the deal. A step past the end is the end."""
    bodies = [body_of(entry) for page in entries(session, table.id) for entry in page]
    shown = [body for body in bodies if body.move == "start" or _is_worth_a_step(body)]
    step = min(max(step, 0), len(shown) - 1)
    replay, effects = Replay(table.secret), Effects()
    for body in bodies[: shown[step].seq]:
        replay.feed(body)
        effects = replay.match.take_effects() if replay.match else effects
    assert replay.match
    return Moment(step, len(shown) - 1, shown[step], effects, replay.match)


def _is_worth_a_step(body: chain.Body) -> bool:
    return body.via in chain.MOVE_CHANNELS and not (body.key is None and "note" in body.detail)
