"""Commands that answer in advance: `next`, `always`, `never`, `targets` and `forget`."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from service.commands.table.context import CommandContext
from service.engine import (
    Choice,
    Command,
    Many,
    Refusal,
    Routine,
    Text,
    Vocabulary,
    Worded,
    listing,
)
from service.engine.match import Match
from service.engine.parser import opens_with
from service.engine.words import Line
from service.store.models import Seat
from service.tables.orders import Orders

MAX_QUEUED = 20
_PACE = (
    " If every person here has this order, the table waits each time for its deadline,"
    ' or for one of you to send "{}".'
)


@dataclass(frozen=True)
class _Moves(Text):
    """Text that sets out like a move of the game, so that "Next time!" stays chat."""

    verbs: Sequence[str] = ()

    def spans(self, line: Line, at: int) -> Iterator[tuple[int, str]]:
        for end, text in super().spans(line, at):
            first, *later = re.split(r"[.!](?:\s|$)", text)
            # What follows a full stop may be chat. What follows a semicolon is always kept.
            sentences = [first, *(sentence for sentence in later if self._is_move(sentence))]
            moves = [move.strip() for sentence in sentences for move in sentence.split(";")]
            if self._is_move(moves[0]) and "?" not in text:
                yield end, "; ".join(filter(None, moves))

    @property
    def request(self) -> str:
        return "Give a move of this game, in the words that the typing box takes."

    def _is_move(self, text: str) -> bool:
        return opens_with(text, self.verbs) if self.verbs else bool(text.strip())


class _InOrder(Many):
    in_order = True

    @property
    def request(self) -> str:
        return f"Give names in order, from {listing(self.options)}."


def commands(match: Match, seat: Seat) -> Iterator[Command]:
    game = match.game
    yield Command(
        "next",
        Worded(
            'Queue a move for your next turn, or several with ";" between.',
            tapped="Type a move now, to be played on your next turn.",
        ),
        [_Moves("move", game.verbs, example=game.sample_move, most=500)],
        aliases=("next turn", "next move"),
        action=_queue,
    )
    routine = Choice("action", list(game.routines))
    for verb in ("always", "never") if game.routines else ():
        action = partial(_stand, always=verb == "always")
        yield Command(verb, _help(verb, game.routines), [routine], action=action)
    if game.targeting:
        others = [other for other in match.dealer.seats if other != seat.name]
        names = _InOrder("names", others, match.dealer.seat_names, "You can't target {}.")
        yield Command(
            "targets", "Aim at once at the first of these who is left.", [names], action=_aim
        )
    orders = ["next", *game.routines, *(["targets"] if game.targeting else [])]
    as_listed = {name: [f"always {name}", f"never {name}"] for name in game.routines}
    spellings = Vocabulary({order: as_listed.get(order, []) for order in orders})
    yield Command(
        "forget",
        f"Drop all your orders, or one: {listing(orders, 'or')}.",
        [Choice("order", orders, spellings, optional=True)],
        aliases=("forget orders", "cancel orders", "cancel"),
        action=_forget,
    )


def _help(verb: str, routines: Mapping[str, Routine]) -> str:
    choices = listing(routines, "or")
    if all(routine.never for routine in routines.values()):
        answer = "yes" if verb == "always" else "no"
        return f"Answer {answer} at once whenever you are asked whether to {choices}."
    if verb == "always":
        return f'Have "{choices}" sent for you each time.'
    return Worded(
        f'Send "{choices}" only by hand.', tapped=f'Stop having "{choices}" sent for you.'
    )


def describe(seat: Seat) -> list[str]:
    """The seat's orders, as they would be typed."""
    orders = Orders.of(seat)
    lines = [
        f"{'always' if always else 'never'} {name}" for name, always in orders.standing.items()
    ]
    lines += [f"targets {' '.join(orders.targets)}"] if orders.targets else []
    return lines + ([f"next {'; '.join(orders.queued)}"] if orders.queued else [])


def _keep(context: CommandContext, orders: Orders, remark: str = "") -> None:
    if context.seat not in context.locked.people():
        raise Refusal("A bot minds your seat, so it takes no orders.")
    orders.save(context.seat)
    listed = listing(f'"{line}"' for line in describe(context.seat))
    context.done.append(f"Your orders are now: {listed or 'none'}.{remark}")
    context.log()


def _queue(context: CommandContext, move: str) -> None:
    orders = Orders.of(context.seat)
    orders.queued, orders.queued_after = (
        move.split("; "),
        context.locked.match.times_asked(context.seat.name),
    )
    if len(orders.queued) > MAX_QUEUED:
        raise Refusal(f"You may queue {MAX_QUEUED} moves.", field="move")
    _keep(context, orders)
    context.waiting.append("Nothing is played until you are next asked for such a move.")
    if context.seat.name in context.locked.match.awaited():
        context.waiting.append("The move that you owe now is still yours to make.")


def _stand(context: CommandContext, action: str, always: bool) -> None:
    orders = Orders.of(context.seat)
    match = context.locked.match
    orders.standing[action] = always
    orders.given_at[action] = match.times_asked(context.seat.name)
    unowed = always and not match.game.routines[action].never
    _keep(context, orders, _PACE.format(action) if unowed else "")


def _aim(context: CommandContext, names: Sequence[str]) -> None:
    orders = Orders.of(context.seat)
    orders.targets = list(names)
    _keep(context, orders)


def _forget(context: CommandContext, order: str | None) -> None:
    orders = Orders.of(context.seat) if order else Orders()
    orders.standing.pop(order or "", None)
    orders.queued = [] if order == "next" else orders.queued
    orders.targets = [] if order == "targets" else orders.targets
    _keep(context, orders)
