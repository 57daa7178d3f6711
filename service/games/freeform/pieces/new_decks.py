"""A deck that is brought in during play, from a typed list."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count

from service.engine import (
    EVERYONE,
    Command,
    Dealer,
    Move,
    Passage,
    Refusal,
    Worded,
    counted,
    excerpt,
    word_of,
)
from service.games.freeform.pieces.builders import Handlers, action, unless_in_charge
from service.games.freeform.pieces.card_lists import deck_name, pack_word, read_list
from service.games.freeform.pieces.decks import (
    MAX_DECKS,
    PACKS,
    Printed,
    pack,
    too_many,
    write_decks,
)
from service.games.freeform.pieces.piles import Piles
from service.games.freeform.pieces.state import Pieces

_EXAMPLE = "Weather: 3 x Clear, Rain, Storm"
_DECK = re.compile(r"(?=.{1,30}$)[^\W_][\w'’]*(?:[ -][^\W_][\w'’]*){0,4}")
_CARD = r'"([1-9][0-9]{0,3}) x ([^"\n]{1,100})"'


@dataclass(frozen=True)
class _List(Passage):
    """A deck's name, a colon and its cards. The log has them in one form, which is read exactly."""

    def settle(self, found: str) -> tuple[Printed, ...]:  # type: ignore[override]
        name, colon, cards = super().settle(found).partition(":")
        if exact := _exactly(name, cards.strip()):
            return exact
        if word := not colon and pack_word(name):
            return tuple(pack(word))
        if not colon or "\n" in name:
            raise Refusal(f'Put a colon after its name, as in "new deck {_EXAMPLE}".')
        try:
            rows = read_list(cards, deck := deck_name(name))
        except ValueError as error:
            raise Refusal(f"I can't read that deck: {error}.") from None
        if len({row.deck for row in rows}) > 1:
            raise Refusal("Bring in one deck at a time.")
        return tuple(row._replace(deck=deck) for row in rows)

    def write(self, value: Sequence[Printed]) -> str:
        deck = value[0].deck
        packs = (word for word in PACKS if list(value) == pack(word, deck))
        cards = ", ".join(f'"{row.copies} x {row.name}"' for row in value)
        return f"{deck}: {next(packs, cards)}"


def _exactly(deck: str, cards: str) -> tuple[Printed, ...]:
    """What `_List.write` gives. Stored games replay through this, so it never changes."""
    if not _DECK.fullmatch(deck):
        return ()
    if cards in PACKS:
        return tuple(pack(cards, deck))
    found = re.findall(_CARD, cards) if re.fullmatch(f"{_CARD}(?:, {_CARD})*", cards) else []
    rows = tuple(Printed(deck, "", name, int(copies)) for copies, name in found)
    return rows if all(any(map(str.isalnum, row.name)) for row in rows) else ()


def _names() -> Iterator[str]:
    yield "Weather"
    yield from (f"Weather {number}" for number in count(2))


def commands(piles: Piles, dealer: Dealer, seat: str) -> Iterator[Command]:
    taken = piles.catalogue.deck_words
    name = next(name for name in _names() if word_of(name) not in taken)
    example = f"{name}:{_EXAMPLE.partition(':')[2]}"

    def check(deck: Sequence[Printed]) -> str | None:
        if word_of(deck[0].deck) in taken:
            return f"This table has had a deck called {deck[0].deck}. Choose another name."
        fault = too_many([*piles.catalogue.rows, *deck])
        return fault and f"The table has no room for that deck: {fault}."

    yield action(
        "new deck",
        Worded(
            "Bring in a deck: its name, a colon and its cards. "
            '"new deck standard" is the pack of 52.',
            tapped="Give a name, a colon and its cards, or standard for the usual pack.",
        ),
        [_List("deck", most=20_000, runs_on=True, example=example)],
        example,
        aliases=("add deck", "add a deck", "create deck"),
        check=check,
        absent=unless_in_charge(dealer, seat, "bring in a deck"),
        barred="The table has all the decks that it may." if len(taken) == MAX_DECKS else None,
        public=True,
        minor=bool(piles.decks),
        daily=20,
    )


def _new_deck(pieces: Pieces, dealer: Dealer, move: Move) -> None:
    rows: Sequence[Printed] = move["deck"]
    pieces.added.append(write_decks(rows))
    piles = Piles(pieces, dealer)
    piles.stock()
    names = excerpt(", ".join(f"{r.copies} x " * (r.copies > 1) + r.name for r in rows), 400)
    size = counted(sum(row.copies for row in rows), "card")
    dealer.tell(
        f"{move.seat} brings in the deck {rows[0].deck}, of {size}: {names}",
        to=EVERYONE,
        urgent=True,
    )


HANDLERS: Handlers = {"new deck": _new_deck}
