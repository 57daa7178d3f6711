"""Moves that a player has given in advance: standing orders, and the queued next move."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from pydantic import BaseModel

from service.engine import Move, Refusal
from service.engine.commands import Question
from service.engine.match import Match
from service.engine.parser import opens_with
from service.store.models import Seat
from service.tables.muting import refuse_if_muted


class Orders(BaseModel):
    # For each routine question: always (True) or never (False).
    standing: dict[str, bool] = {}
    targets: list[str] = []
    queued: list[str] = []
    # The queued moves are for a question numbered above this.
    queued_after: int = 0

    @classmethod
    def of(cls, seat: Seat) -> "Orders":
        return cls.model_validate_json(seat.orders or "{}")

    def save(self, seat: Seat) -> None:
        seat.orders = (
            self.model_dump_json() if self.standing or self.targets or self.queued else None
        )


def default_move(match: Match, seat: Seat | None, question: Question) -> Move:
    """What the deadline plays. If that has a target, it is the one that the player has ordered."""
    return match.default_move(question, Orders.of(seat).targets if seat and seat.orders else ())


def default_text(match: Match, seat: Seat | None, question: Question) -> str | None:
    ask = question.ask
    return default_move(match, seat, question).text if ask.aimed_default else ask.default


def ordered_moves(match: Match, seats: Sequence[Seat]) -> Iterator[Move]:
    """At most one move for each seat. The caller applies each before it takes the next."""
    for seat in (seat for seat in seats if seat.orders):
        for question in match.questions_for(seat.name):
            if move := _queued(match, seat, question) or _standing(
                match, Orders.of(seat), question
            ):
                yield move
                break


def _standing(match: Match, orders: Orders, question: Question) -> Move | None:
    ask, game = question.ask, match.game
    if not ask.default:
        return None
    if ask.name in orders.standing:
        routine = game.routines[ask.name]
        wishes = [routine.always if orders.standing[ask.name] else routine.never]
    elif ask.name in game.targeting and orders.targets:
        wishes = [game.targeting[ask.name].format(target) for target in orders.targets]
    else:
        return None
    # An order that can't be carried out plays the default as promptly, so the delay tells nothing.
    for wish in wishes:
        with suppress(Refusal):
            return match.understand(ask.seat, wish, [question.key])
    return match.understand(ask.seat, ask.default, [question.key])


def _queued(match: Match, seat: Seat, question: Question) -> Move | None:
    orders = Orders.of(seat)
    if not orders.queued or question.number <= orders.queued_after:
        return None
    text = orders.queued[0]
    verbs = [verb for command in question.ask.commands for verb in (command.verb, *command.aliases)]
    # It waits through interrupts and other questions that it is plainly not meant for.
    if not opens_with(text, verbs) and opens_with(text, match.game.verbs):
        return None
    try:
        move = match.understand(seat.name, text, [question.key])
        refuse_if_muted(seat, move)
    except Refusal as refusal:
        match.dealer.tell(
            f'Your queued move "{text}" is dropped. {refusal}', to=seat.name, urgent=True
        )
        move, orders.queued = None, []
    orders.queued = orders.queued[1:]
    orders.save(seat)
    return move if move and move.question else None
