"""The table commands of a practice game, which has one person, no address and no clock."""

from collections.abc import Iterable
from dataclasses import replace

from service.commands.table.context import CommandContext
from service.engine import Command
from service.engine.match import Match
from service.store.models import Via
from service.tables.practice import timer_to_skip

_NOT_HERE = "That is for a real table. A practice game has no mail, no deadlines and nobody else."


def barred(commands: Iterable[Command]) -> list[Command]:
    """They are still read, so that they get this reason."""
    return [replace(command, barred=_NOT_HERE) for command in commands]


def skip_command(match: Match) -> Command:
    return Command(
        "skip ahead",
        "Let the timer run out now.",
        barred=None if timer_to_skip(match) else "The game is not waiting for a timer.",
        action=_skip,
    )


def _skip(context: CommandContext) -> None:
    match = context.locked.match
    timer = timer_to_skip(match)
    assert timer
    context.locked.play(match.default_move(timer), Via.CLOCK)
