"""`nudge`: remind those who are awaited."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from service.clock import Rate
from service.commands.table.context import CommandContext
from service.engine import Command, Refusal, listing
from service.store.models import Seat, TableStatus
from service.store.rate_limits import spend
from service.tables.agreements import latest_proposed

_ONCE_A_DAY = Rate(1, timedelta(days=1))


def commands() -> list[Command]:
    return [
        Command("nudge", "Remind those who are awaited, once a day.", public=True, action=_nudge)
    ]


def yet_to_agree(people: Sequence[Seat], now: datetime) -> list[str]:
    proposed = latest_proposed(people, now)
    return proposed.awaited if proposed else []


def _nudge(context: CommandContext) -> None:
    locked = context.locked
    is_paused = locked.table.status == TableStatus.PAUSED
    movers = [] if is_paused else locked.match.awaited()
    present = [name for name in movers if locked.deadlines.back_at(name) == locked.now]
    awaited = dict.fromkeys([*present, *yet_to_agree(locked.people(), locked.now)])
    others = [locked.seats[name] for name in awaited if name != context.seat.name]
    if not others and is_paused:
        raise Refusal(
            "There is nobody to nudge: the table is paused, and nothing waits for another "
            "player's agreement."
        )
    if not others:
        raise Refusal("There is nobody to nudge: no other player's clock is running.")
    nudged = [s.name for s in others if spend(locked.session, {f"nudge:{s.id}": _ONCE_A_DAY})]
    if not nudged:
        raise Refusal("They have been nudged in the last day already.")
    locked.reminded.update(nudged)
    context.tell(f"{context.seat.name} nudges {listing(nudged)}.")
    # Whether they get mail at all is their own business.
    context.done.append(f"A reminder goes to {listing(nudged)}, unless their mail is off.")
    if spared := [seat.name for seat in others if seat.name not in nudged]:
        context.done.append(f"None goes to {listing(spared)}, who had one in the last day.")
    context.log()
