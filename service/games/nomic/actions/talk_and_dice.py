"""What any member may do in public, whatever business is open: talk at length, and roll dice."""

from collections.abc import Iterator

from service.engine import (
    EVERYONE,
    ROLLS,
    Command,
    Dealer,
    Move,
    Number,
    Passage,
    Text,
    barred_lines,
)
from service.games.nomic.actions.builders import Handlers, action, announce
from service.games.nomic.state import NomicState

SHELF = "rolls"
MAX_POST, MAX_DICE, MAX_SIDES = 20_000, 100, 1_000_000


def commands(state: NomicState, dealer: Dealer, seat: str) -> Iterator[Command]:
    yield action(
        "roll",
        "Roll dice in public. Anyone can check the roll.",
        [
            Number("count", 1, MAX_DICE),
            Number("sides", 2, MAX_SIDES, lead="d"),
            Text("purpose", lead="for", optional=True, example="the lottery", most=300),
        ],
        examples=["roll 2 d 6"],
        daily=50,
    )
    yield action(
        "post",
        "Write to all members. By mail, just write.",
        [Passage("message", example="What do you all think?", most=MAX_POST)],
        # It also ends a loop between two responders that do not say that they are machines.
        daily=30,
    )


def _roll(state: NomicState, dealer: Dealer, move: Move) -> None:
    number, commitment = dealer.next_number(ROLLS), dealer.roll_commitment
    roll = dealer.roll(move["count"], move["sides"])
    purpose = f" ({move['purpose'].rstrip('.')})" if move["purpose"] else ""
    faces = " + ".join(map(str, roll.faces))
    total = f"{faces} = {sum(roll.faces)}" if move["count"] > 1 else faces
    proof = f"Secret: {roll.secret}\nCommitted to as: {commitment}\nNext: {roll.next_commitment}"
    text = f"Roll {number} by {move.seat}, {move['count']}d{roll.sides}{purpose}: {total}"
    announce(dealer, SHELF, number, f"{text}\n{barred_lines(proof)}", total)


def _post(state: NomicState, dealer: Dealer, move: Move) -> None:
    dealer.tell(f"{move.seat} says:\n{barred_lines(move['message'])}", to=EVERYONE, urgent=True)


HANDLERS: Handlers = {"roll": _roll, "post": _post}
