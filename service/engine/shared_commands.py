"""The moves that every game has: talking and resigning."""

from service.engine.commands import Command, Move
from service.engine.dealer import EVERYONE, Dealer
from service.engine.slots import Choice, Text

_TALK = 200


def shared_commands(dealer: Dealer, seat: str) -> list[Command]:
    others = [other for other in dealer.seats if other != seat]
    listener = Choice("name", others, dealer.seat_names, "You are {} yourself.")
    over = "The game is over." if dealer.books.result else None
    resigned = "You have already resigned." if seat in dealer.books.resigned else None
    return [
        Command(
            "say",
            "Talk to the whole table.",
            [Text("message")],
            public=True,
            barred=over,
            daily=_TALK,
        ),
        Command(
            "tell",
            "Talk to one player in private.",
            [listener, Text("message", private=True)],
            barred=over,
            daily=_TALK,
        ),
        Command("resign", "Leave the game.", public=True, grave=True, barred=over or resigned),
    ]


def talk(dealer: Dealer, move: Move) -> None:
    if move.verb == "say":
        dealer.tell(f"{move.seat} says: {move['message']}", to=EVERYONE, urgent=True)
    else:
        pair = [move.seat, move["name"]]
        dealer.tell(f"{move.seat} tells {move['name']}:", to=pair, note=move.note, urgent=True)
