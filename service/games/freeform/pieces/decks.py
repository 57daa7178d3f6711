"""A table's decks as its log holds them, and the name by which each card goes on the books.

Stored games replay through this, so it guesses nothing, and what it accepts never changes.
"""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from service.engine import PACK, PACK_SPELLINGS, Vocabulary, word_of

MAX_DECKS, MAX_KINDS, MAX_CARDS = 20, 1000, 5000
PACKS = {"standard": 0, "jokers": 2}

_HEADER = ["deck", "number", "name", "copies", "text"]
# A sign before a number, or a plus after a name, tells one card from another.
_SIGN = re.compile(r"(?<![\w-])-(?=\d)|\+|(?<=\d)\W+(?=\d)")
_SENTENCE_END = re.compile(r"\?|(?<![.!;])[.!;]+(?= |$)")
# Unicode's letters, their marks, digits and pictures.
_TELLING = frozenset({"Lu", "Ll", "Lt", "Lm", "Lo", "Mn", "Mc", "Nd", "Nl", "No", "So"})


class Printed(NamedTuple):
    """One row of a card list. `number` is the one on the card, if it has any."""

    deck: str
    number: str
    name: str
    copies: int = 1
    text: str = ""


class Card(NamedTuple):
    deck: str
    name: str
    label: str
    text: str
    copies: int


def write_decks(rows: Iterable[Printed]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([_HEADER, *rows])
    return text.getvalue()


@lru_cache(maxsize=64)
def parse_decks(text: str) -> tuple[Printed, ...]:
    """The inverse of `write_decks`. Raises ValueError."""
    try:
        header, *cells = csv.reader(io.StringIO(text), strict=True)
        rows = tuple(
            Printed(deck, n, name, int(copies), about) for deck, n, name, copies, about in cells
        )
    except (csv.Error, ValueError):
        header, rows = [], ()
    if header != _HEADER or not all(row.copies > 0 and key_of(row.name) for row in rows):
        raise ValueError("it is not in the form that a table keeps")
    if fault := too_many(rows):
        raise ValueError(fault)
    return rows


def too_many(rows: Sequence[Printed]) -> str | None:
    sizes = (
        ("decks", len({row.deck for row in rows}), MAX_DECKS),
        ("different cards", len(rows), MAX_KINDS),
        ("cards", sum(row.copies for row in rows), MAX_CARDS),
    )
    faults = (
        f"that makes {n} {what}, and the most is {most}" for what, n, most in sizes if n > most
    )
    return next(faults, None)


def pack(word: str, deck: str = "standard") -> list[Printed]:
    jokers = [Printed(deck, "", "Joker", PACKS[word])] if PACKS[word] else []
    return [*(Printed(deck, "", name) for name in PACK), *jokers]


def key_of(typed: str) -> str:
    """What is left of a name without case, spaces and punctuation."""
    text = unicodedata.normalize("NFKC", typed).casefold().replace("−", "-").replace("\ufe0f", "")
    text = _SIGN.sub(lambda found: {"-": "⊖", "+": "⊕"}.get(found[0], "⊙"), text)
    return "".join(c for c in text if c in "⊖⊕⊙" or unicodedata.category(c) in _TELLING)


class Catalogue:
    """Every card at a table, by its asset. That is its name in quotes, which no currency has."""

    def __init__(self, rows: Sequence[Printed], merged: Iterable[tuple[str, str]] = ()) -> None:
        self.rows = rows
        self.cards: dict[str, Card] = {}
        # Each deck's assets, in the order of its list.
        self.decks: dict[str, list[str]] = {}
        self._spellings: dict[str, list[str]] = {}
        self._exact: dict[str, str] = {}
        self._first_deck: dict[str, str] = {}
        homes = {row.deck: row.deck for row in rows}
        # Even a deck that has been merged away keeps its name from being used again.
        self.deck_words = set(map(word_of, homes))
        for source, target in merged:
            homes = {deck: target if home == source else home for deck, home in homes.items()}
        for row in rows:
            self._add(row, homes[row.deck])

    def _add(self, row: Printed, deck: str) -> None:
        is_elsewhere = self._first_deck.setdefault(key_of(row.name), row.deck) != row.deck
        stem = f"{row.name} ({row.deck})" if is_elsewhere else row.name
        name, count = stem, 1
        while key_of(name) in self._exact:
            count += 1
            name = f"{stem} ({count})"
        # Mail is cut into commands at the marks that are left out.
        asset = f'"{_SENTENCE_END.sub("", name)}"'
        self._exact[key_of(name)] = asset
        self.cards[asset] = Card(
            deck, row.name, f"#{row.number} {name}" if row.number else name, row.text, row.copies
        )
        self.decks.setdefault(deck, []).append(asset)
        numbered = [row.number, f"{row.number} {name}"] if row.number else []
        self._spellings[asset] = [row.name, *numbered, *PACK_SPELLINGS.get(row.name, ())]

    @cached_property
    def _by_key(self) -> dict[str, list[str]]:
        found = {key: [asset] for key, asset in self._exact.items()}
        for asset, spellings in self._spellings.items():
            for key in dict.fromkeys(map(key_of, spellings)):
                found[key] = list(dict.fromkeys([*found.get(key, ()), asset]))
        return found

    def named(self, typed: str) -> tuple[str, ...]:
        """The cards that this may mean. An asset, as the log has it, means itself alone."""
        if typed in self.cards:
            return (typed,)
        found = self._by_key.get(key := key_of(typed), ())
        if not key.isdecimal():
            return tuple(found)
        # "Discard 2" may mean any two, so a card's number needs its "#".
        called = [card for card in found if key_of(self.cards[card].name) == key]
        numbered = [card for card in found if card not in called and "#" in typed]
        return tuple(numbered or called)

    @cached_property
    def longest_key(self) -> int:
        return max(map(len, self._by_key), default=0)

    @cached_property
    def vocabulary(self) -> Vocabulary:
        """For what is only ever suggested. A bare number would be found in any chat."""
        spellings = {a: [s for s in own if not s.isdecimal()] for a, own in self._spellings.items()}
        return Vocabulary(spellings, {asset: card.label for asset, card in self.cards.items()})

    def listed(self, assets: Iterable[str]) -> list[str]:
        return [f'"{self.cards[asset].label}"' for asset in assets]
