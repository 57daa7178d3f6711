"""Stopping the clock, starting it and giving more time."""

from collections.abc import Sequence

from service.engine import (
    NUMBER_WORDS,
    Choice,
    Command,
    Refusal,
    Text,
)
from service.engine.durations import parse_duration
from service.moderation.context import ActContext
from service.store.models import TableStatus
from service.tables.pauses import start_clock, stop_clock

_AROUND_A_TIME = ("by", "for", "more", "extra", "further", "please")
_NUMERALS = {word: str(n) for n, word in enumerate(NUMBER_WORDS)} | {
    "a": "1",
    "an": "1",
    "another": "1",
}


def commands(seats: Sequence[str]) -> list[Command]:
    return [
        Command("pause", "Stop the game and its clock.", action=_pause),
        Command("resume", "End a pause.", action=_resume),
        Command("retry", "Set a halted table going again.", action=_resume),
        Command(
            "extend",
            "Give a player, or all, more time.",
            [
                Choice("name", [*seats, "all"]),
                Text("time", example="2d", label="Time, such as 2 days"),
            ],
            warning="Time that is given can't be taken back.",
            action=_extend,
        ),
    ]


def _pause(context: ActContext) -> None:
    if context.locked.table.status != TableStatus.PLAYING:
        raise Refusal("The clock is stopped already.")
    context.announce("pauses the table", "act", act="pause")
    stop_clock(context.locked, TableStatus.PAUSED, "No deadline runs until the pause is ended.")


def _resume(context: ActContext) -> None:
    if context.locked.table.status == TableStatus.PLAYING:
        raise Refusal("The table is neither paused nor halted.")
    context.announce("sets the table going again", "act", act="resume")
    start_clock(context.locked, "Deadlines go on from where they stopped.")


def _extend(context: ActContext, name: str, time: str) -> None:
    try:
        words = [word for word in time.lower().split() if word not in _AROUND_A_TIME]
        by = parse_duration(" ".join(_NUMERALS.get(word, word) for word in words) or time)
    except ValueError as error:
        raise Refusal(f"{error}.", field="time") from None
    deadlines = context.locked.deadlines
    theirs = {
        (row.seat, row.key): by for row, _ in deadlines.running() if name in (row.seat, "all")
    }
    if not theirs:
        raise Refusal(f"No deadline is running for {name}.", field="name")
    context.announce(f"gives {name} more time", "act", act="extend")
    deadlines.extend(theirs, "the moderator's decision")
