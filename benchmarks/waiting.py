"""How long games of bots wait for their players: python benchmarks/waiting.py GAMES

In one round every seat that is awaited answers once. An answer is all the moves that close its
question, as one mail can hold them. A question that opens meanwhile belongs to the next round, and
one that a standing order answers costs none.
"""

import sys
from collections.abc import Mapping
from itertools import count
from math import sqrt
from statistics import mean, stdev
from typing import NamedTuple

from service.engine.commands import CLOCK, Question
from service.engine.match import Match
from service.games import find_game
from service.store.models import Seat
from service.tables.orders import Orders, ordered_moves

SEATS = ["north", "east", "south", "west", "up"]
MAX_ROUNDS = 20_000


class Case(NamedTuple):
    label: str
    game: str
    size: int
    ordered: bool = False
    options: Mapping[str, str] | None = None


SIMULTANEOUS = {"simultaneous": "on"}
CASES = [
    Case("plain", "holdem", 5),
    Case("always reveal", "holdem", 5, ordered=True),
    Case("simultaneous", "holdem", 5, options=SIMULTANEOUS),
    Case("both", "holdem", 5, ordered=True, options=SIMULTANEOUS),
    Case("plain", "nuclear-war", 4),
    Case("always intercept, targets", "nuclear-war", 4, ordered=True),
    Case("plain", "cold-war", 2),
    Case("always counter", "cold-war", 2, ordered=True),
]


def with_every_order(match: Match, name: str) -> Seat:
    """It says "always" to each routine question, and targets the others from its left."""
    others = match.dealer.seats_from(name)[1:]
    orders = Orders(standing=dict.fromkeys(match.game.routines, True), targets=others)
    seat = Seat(table_id="", name=name, nonce="")
    orders.save(seat)
    return seat


def rounds_of_waiting(match: Match, *, ordered: bool) -> int:
    seats = [with_every_order(match, name) for name in match.dealer.seats if ordered]
    steps = count()

    def follow_orders() -> None:
        while move := next(ordered_moves(match, seats), None):
            match.apply(move)

    def answer(asked: Question) -> None:
        while still_open := [q for q in match.questions_for(asked.ask.seat) if q.key == asked.key]:
            if not (move := match.bot_move(still_open[0], next(steps))):
                return
            match.apply(move)
            follow_orders()

    follow_orders()
    for rounds in range(MAX_ROUNDS):
        if match.result:
            return rounds
        for question in [q for q in match.questions if q.ask.seat != CLOCK]:
            answer(question)
    raise RuntimeError(f"{match.game.title} did not end in {MAX_ROUNDS} rounds")


def play(case: Case, number: int) -> int:
    seats, seed = SEATS[: case.size], f"waiting {number}".encode()
    match = Match.start(find_game(case.game), seats, seed, bots=seats, options=case.options)
    return rounds_of_waiting(match, ordered=case.ordered)


def main(games: int) -> None:
    print(f"Mean rounds of waiting in {games} games, with the standard error")
    for case in CASES:
        rounds = [play(case, number) for number in range(games)]
        error = stdev(rounds) / sqrt(games) if games > 1 else 0
        print(f"{case.game}, {case.size} seats, {case.label}: {mean(rounds):.1f} ± {error:.1f}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 100)
