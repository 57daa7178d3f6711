"""The ordinary pack of 52, and the ways people type its cards."""

from typing import NamedTuple

from service.engine.slots import NUMBER_WORDS
from service.engine.words import Vocabulary

ACE = 14
_COURT = {10: ("10", "t", "ten"), 11: ("J", "jack"), 12: ("Q", "queen"), 13: ("K", "king")}
_RANKS = {n: (str(n), NUMBER_WORDS[n]) for n in range(2, 10)} | _COURT | {ACE: ("A", "ace")}
_SUITS = {"S": ("spade", "♠♤"), "H": ("heart", "♥♡"), "D": ("diamond", "♦♢"), "C": ("club", "♣♧")}


class PlayingCard(NamedTuple):
    rank: int
    suit: str


# From "AS" down to "2C", which is the order in which hands are shown.
PACK = {
    f"{_RANKS[rank][0]}{suit}": PlayingCard(rank, suit)
    for rank in range(ACE, 1, -1)
    for suit in _SUITS
}


def _spellings(card: PlayingCard) -> list[str]:
    word, signs = _SUITS[card.suit]
    ranks, suits = _RANKS[card.rank], [card.suit, word, f"{word}s", *signs]
    usual = [f"{rank} {of} {suit}" for rank in ranks for of in ("", "of") for suit in suits]
    return usual + [f"{sign}{rank}" for sign in signs for rank in ranks]


PACK_SPELLINGS = {name: _spellings(card) for name, card in PACK.items()}
PACK_NAMES = Vocabulary(PACK_SPELLINGS)
