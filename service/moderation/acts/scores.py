"""Changing a score, and ending the game."""

from collections.abc import Sequence

from service.audit.replay import acted_as, ended_by
from service.engine import (
    Choice,
    Command,
    Many,
    Number,
    counted,
)
from service.moderation.context import ActContext

_MOST = 1_000_000


def commands(seats: Sequence[str]) -> list[Command]:
    name = Choice("name", seats)
    return [
        Command(
            "adjust",
            "Add points, or take them away.",
            [name, Number("points", -_MOST, _MOST)],
            action=_adjust,
        ),
        Command(
            "end",
            "End the game, with these winners or none.",
            [Many("winners", seats, optional=True)],
            warning="The game ends for everyone, and can't be opened again.",
            action=_end,
        ),
    ]


def _adjust(context: ActContext, name: str, points: int) -> None:
    context.locked.match.adjust(name, points, acted_as(context.moderator.name))
    deed = (
        f"gives {name} {counted(points, 'point')}" if points > 0 else f"takes {-points} from {name}"
    )
    context.announce(deed, "adjust", seat=name, points=points)


def _end(context: ActContext, winners: Sequence[str] | None) -> None:
    context.locked.match.end(winners or [], ended_by(context.moderator.name))
    context.announce("ends the game", "end", winners=list(winners or []))
