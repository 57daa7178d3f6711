"""Stopping the clock, starting it, giving more time and taking that back."""

from collections.abc import Sequence
from datetime import timedelta

from service import clock
from service.commands.table.dates import Absence, pause_slot, term_of
from service.engine import (
    CLOCK,
    EVERYONE,
    Choice,
    Command,
    Number,
    Refusal,
)
from service.engine.durations import describe_duration
from service.moderation.context import ActContext
from service.moderation.extensions import (
    extension_named,
    forget_extension,
    note_extension,
    standing_extensions,
    time_to_take_back,
)
from service.moderation.more_time import MoreTime, length_of
from service.store.models import TableStatus
from service.tables.locked_table import LockedTable
from service.tables.moderators import title_of
from service.tables.open_questions import whose
from service.tables.pauses import Term, check_term, pause, start_clock
from service.tables.position import zone_of

_UNDOING = ("take back", "undo", "cancel")


def commands(seats: Sequence[str]) -> list[Command]:
    return [
        Command(
            "pause",
            "Stop the game and its clock for a time, or prolong a pause.",
            [pause_slot(clock.now(), "UTC")],
            action=_pause,
        ),
        Command("resume", "End a pause.", action=_resume),
        Command("retry", "Set a halted table going again.", action=_resume),
        Command(
            "extend",
            "Give a player, or all, more time.",
            [
                Choice("name", [*seats, "all"]),
                MoreTime("time", example="2d", label="Time, such as 2 days"),
            ],
            action=_extend,
        ),
        Command(
            "unextend",
            "Take back the latest extension, or the one of that entry.",
            [Number("entry", 1, 10**9, optional=True)],
            aliases=[f"{verb} {the}extension" for verb in _UNDOING for the in ("", "the ")],
            action=_unextend,
        ),
    ]


def term_of_pause(locked: LockedTable, when: Absence | None) -> Term:
    zone = zone_of(locked.table, None)
    term = term_of(when, zone) if when else Term()
    check_term(locked.table, term, locked.now, zone)
    return term


def _pause(context: ActContext, when: Absence | None) -> None:
    locked, table = context.locked, context.locked.table
    if table.status == TableStatus.DORMANT:
        raise Refusal("The clock is stopped already.")
    term = term_of_pause(locked, when)
    deed = "prolongs the pause" if table.pause_until else "pauses the table"
    context.announce(deed, "act", act="pause")
    pause(locked, term.end(locked.now))


def _resume(context: ActContext) -> None:
    if context.locked.table.status == TableStatus.PLAYING:
        raise Refusal("The table is neither paused nor halted.")
    context.announce("sets the table going again", "act", act="resume")
    start_clock(context.locked, "Deadlines go on from where they stopped.")


def _extend(context: ActContext, name: str, time: str) -> None:
    by = length_of(time)
    deadlines = context.locked.deadlines
    theirs = {
        (row.seat, row.key): by for row, _ in deadlines.running() if name in (row.seat, "all")
    }
    if not theirs:
        raise Refusal(f"No deadline is running for {name}.", field="name")
    context.announce(f"gives {name} more time", "act", act="extend")
    for place in theirs:
        note_extension(deadlines.rows[place], context.locked.table.last_seq, by)
    deadlines.extend(theirs, f"{title_of(context.moderator).lower()}'s decision")


def _unextend(context: ActContext, entry: int | None) -> None:
    locked, deadlines = context.locked, context.locked.deadlines
    if not (extension := extension_named(locked, entry)):
        standing = standing_extensions(deadlines.rows.values())
        others = "; ".join(f"entry {one.entry} gave {one}" for one in standing)
        raise Refusal(
            f"Entry {entry} is no extension that can be taken back. These can be: {others}."
            if others
            else "No question that is still open has time from an extension.",
            field="entry",
        )
    if not (taken := time_to_take_back(locked, extension)):
        raise Refusal("It is too late: taking any of that time back would leave too little notice.")
    deed = f"takes back the extension of entry {extension.entry}"
    context.announce(deed, "act", act="unextend", entry=extension.entry)
    deadlines.shift({place: -by for place, by in taken.items()}, "an extension was taken back")
    for place in extension.places:
        forget_extension(deadlines.rows[place], extension.entry, taken.get(place, timedelta()))
    for place, by in taken.items():
        news = f"The deadline for {whose([place])} comes forward {describe_duration(by)}."
        rest = " The rest stays, so that there is fair notice." if by < extension.length else ""
        locked.match.dealer.tell(news + rest, to=EVERYONE)
        deadlines.fresh.add(place)
        # They count on the later deadline, so they are mailed whatever their settings.
        names = [seat.name for seat in locked.people()] if place[0] == CLOCK else [place[0]]
        locked.prefaces |= dict.fromkeys(names, "Your deadline is now sooner than you were told.")
    locked.store_effects()
