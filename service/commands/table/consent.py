"""What takes everyone's consent: a pause, its end, and a draw. Bots have no say."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from functools import partial

from service.commands.table.context import CommandContext
from service.commands.table.dates import Absence, pause_slot, term_of
from service.engine import Command, Refusal, listing
from service.store.models import Seat, Table, TableStatus
from service.tables.agreements import DRAW_IN_FULL, agreed, forget_consent, proposed_term, wishes_of
from service.tables.pauses import check_term
from service.tables.position import zone_of

_WISHES = {"pause": "to pause", "resume": "to resume", "draw": "to a draw"}
_EFFECTS = {"pause": "the table is paused", "resume": "play goes on", "draw": "it is a draw"}
_DRAWN = "Once everyone has agreed, the game is over for good."


def commands(zone: str, now: datetime, *, draws_cards: bool) -> list[Command]:
    ways = [
        f"{verb} {article}draw" for verb in ("offer", "propose", "accept") for article in ("", "a ")
    ]
    draw = _proposal("draw", "Offer or accept a draw.", (*ways, DRAW_IN_FULL, "accept the draw"))
    pause = _proposal("pause", "Ask to stop the game for a time, or to prolong a pause.")
    return [
        replace(pause, slots=[pause_slot(now, zone)], action=partial(_agree_to_pause, zone=zone)),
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
    if wish == "resume" and not paused:
        return "The table is not paused."
    if wish == "draw" and len(people) == 1:
        return "A draw is agreed between people, and you are playing only bots."
    return "You have agreed already." if wishes.get(seat.name) == wish else None


def _agree_to_pause(context: CommandContext, when: Absence | None, zone: str) -> None:
    """With no time given, it agrees to the one that is proposed."""
    locked, seat, now = context.locked, context.seat, context.locked.now
    people, own_zone = locked.people(), zone_of(locked.table, seat)
    before = proposed_term(people, now)
    term = term_of(when, zone) if when else before
    has_agreed = seat.name in agreed(locked, "pause")
    if term == before or not has_agreed:
        _refuse_if_unusable(context, "pause")
    check_term(locked.table, term, now, own_zone)
    is_news = not agreed(locked, "pause")
    seat.consent, seat.consent_at, seat.consent_until = "pause", now, term.until
    seat.consent_seconds = round(term.length.total_seconds())
    shortest = proposed_term(people, now)
    words = f" {term.in_words(zone_of(locked.table, None))}"
    _announce(context, "pause", words, urgent=is_news or shortest != before)
    if shortest != term:
        context.done.append(
            f"The shortest pause that anyone has asked for counts: {shortest.in_words(own_zone)}."
        )


def _agree(context: CommandContext, wish: str) -> None:
    locked, seat = context.locked, context.seat
    _refuse_if_unusable(context, wish)
    first = not agreed(locked, wish)
    seat.consent, seat.consent_at, seat.consent_until = wish, locked.now, None
    _announce(context, wish, "", urgent=first)


def _refuse_if_unusable(context: CommandContext, verb: str) -> None:
    locked = context.locked
    if reason := obstacle(verb, locked.table, locked.people(), context.seat, locked.now):
        raise Refusal(reason)


def _announce(context: CommandContext, wish: str, term: str, *, urgent: bool) -> None:
    locked, seat = context.locked, context.seat
    others = [other.name for other in locked.people() if other.name not in agreed(locked, wish)]
    needed = f" That waits up to a week for {listing(others)} to agree too." if others else ""
    context.tell(f"{seat.name} agrees {_WISHES[wish]}{term}.{needed}", urgent=urgent)
    context.done.append(f"You have agreed {_WISHES[wish]}{term}.")
    if others:
        context.waiting.append(_awaiting(wish, others, locked.table))
    else:
        context.done.append(f"Nobody else's word is needed, so {_EFFECTS[wish]}.")
    context.log()


def _awaiting(wish: str, others: Sequence[str], table: Table) -> str:
    they = f"{listing(others)} {'agree' if others[1:] else 'agrees'} {_WISHES[wish]}"
    if table.status == TableStatus.PAUSED and wish == "pause":
        return f"The pause keeps its present end unless {they}."
    if table.status == TableStatus.PAUSED:
        return f"The table stays paused until {they}, or until the pause ends."
    return f"The game and its clock go on until {they}."


def _object(context: CommandContext) -> None:
    _refuse_if_unusable(context, "object")
    forget_consent(context.locked)
    context.tell(f"{context.seat.name} objects, so the proposal lapses.", urgent=True)
    context.done.append("You have objected, so the proposal has lapsed.")
    context.log()
