"""What takes everyone's consent: a pause, its end, and a draw. Bots have no say."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from functools import partial

from service.commands.table.context import CommandContext
from service.engine import Command, Refusal, listing
from service.store.models import Seat, Table, TableStatus
from service.tables.agreements import DRAW_IN_FULL, agreed, forget_consent, wishes_of

_WISHES = {"pause": "to pause", "resume": "to resume", "draw": "to a draw"}
_EFFECTS = {"pause": "the table is paused", "resume": "play goes on", "draw": "it is a draw"}
_DRAWN = "Once everyone has agreed, the game is over for good."


def commands(*, draws_cards: bool) -> list[Command]:
    ways = [
        f"{verb} {article}draw" for verb in ("offer", "propose", "accept") for article in ("", "a ")
    ]
    draw = _proposal("draw", "Offer or accept a draw.", (*ways, DRAW_IN_FULL, "accept the draw"))
    return [
        _proposal("pause", "Ask to stop the game for now."),
        _proposal("resume", "Ask to end a pause."),
        replace(draw, verb=DRAW_IN_FULL) if draws_cards else draw,
        Command(
            "object",
            "Turn such a proposal down, or take yours back.",
            public=True,
            topic="consent",
            action=_object,
        ),
    ]


def _proposal(verb: str, help: str, aliases: tuple[str, ...] = ()) -> Command:
    return Command(
        verb,
        f"{help} Everyone must agree.",
        aliases=aliases,
        public=True,
        grave=True,
        warning=_DRAWN if verb == "draw" else "",
        topic="consent",
        action=partial(_agree, wish=verb),
    )


def obstacle(
    verb: str, table: Table, people: Sequence[Seat], seat: Seat, now: datetime
) -> str | None:
    """Why the seat can't use one of these commands now."""
    wish, paused = "draw" if verb == DRAW_IN_FULL else verb, table.status == TableStatus.PAUSED
    has_a_say, wishes = any(other.id == seat.id for other in people), wishes_of(people, now)
    if verb == "object":
        return None if has_a_say and wishes else "Nothing is proposed that you could turn down."
    if not has_a_say:
        return "A bot minds your seat, so you have no say in that."
    if wish != "draw" and paused == (wish == "pause"):
        return "The table is paused already." if paused else "The table is not paused."
    if wish == "draw" and len(people) == 1:
        return "A draw is agreed between people, and you are playing only bots."
    return "You have agreed already." if wishes.get(seat.name) == wish else None


def _agree(context: CommandContext, wish: str) -> None:
    locked, seat = context.locked, context.seat
    if reason := obstacle(wish, locked.table, locked.people(), seat, locked.now):
        raise Refusal(reason)
    first = not agreed(locked, wish)
    seat.consent, seat.consent_at = wish, locked.now
    others = [other.name for other in locked.people() if other.name not in agreed(locked, wish)]
    needed = f" That waits up to a week for {listing(others)} to agree too." if others else ""
    context.tell(f"{seat.name} agrees {_WISHES[wish]}.{needed}", urgent=first)
    context.done.append(f"You have agreed {_WISHES[wish]}.")
    if others:
        context.waiting.append(_awaiting(wish, others))
    else:
        context.done.append(f"Nobody else's word is needed, so {_EFFECTS[wish]}.")
    context.log()


def _awaiting(wish: str, others: Sequence[str]) -> str:
    state = "The table stays paused" if wish == "resume" else "The game and its clock go on"
    return f"{state} until {listing(others)} {'agree' if others[1:] else 'agrees'} {_WISHES[wish]}."


def _object(context: CommandContext) -> None:
    locked = context.locked
    if reason := obstacle("object", locked.table, locked.people(), context.seat, locked.now):
        raise Refusal(reason)
    forget_consent(context.locked)
    context.tell(f"{context.seat.name} objects, so the proposal lapses.", urgent=True)
    context.done.append("You have objected, so the proposal has lapsed.")
    context.log()
