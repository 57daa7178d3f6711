"""`nudge`: remind those who are awaited."""

from datetime import timedelta

from service.clock import Rate
from service.commands.table.context import CommandContext
from service.engine import Command, Refusal, listing
from service.store.models import TableStatus
from service.store.rate_limits import spend

_ONCE_A_DAY = Rate(1, timedelta(days=1))


def commands() -> list[Command]:
    return [
        Command("nudge", "Remind those who are awaited, once a day.", public=True, action=_nudge)
    ]


def _nudge(context: CommandContext) -> None:
    locked = context.locked
    present = [
        name for name in locked.match.awaited() if locked.deadlines.back_at(name) == locked.now
    ]
    others = [locked.seats[name] for name in present if name != context.seat.name]
    if not others or locked.table.status == TableStatus.PAUSED:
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
