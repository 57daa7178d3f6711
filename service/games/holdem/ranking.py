"""Hands rank as in ordinary poker. A joker is no part of any hand."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import combinations

from phevaluator.evaluator import evaluate_cards

from service.engine import PACK

# The evaluator numbers the 7,462 different hands from the best down. Here is the last of each kind.
_CATEGORIES = {
    1: "a royal flush",
    10: "a straight flush",
    166: "four of a kind",
    322: "a full house",
    1599: "a flush",
    1609: "a straight",
    2467: "three of a kind",
    3325: "two pair",
    6185: "a pair",
    7462: "a high card",
}
_NUMBERS = {name: (card.rank - 2) * 4 + "CDHS".index(card.suit) for name, card in PACK.items()}


def place(cards: Iterable[str]) -> int:
    """Where the best five of these cards stand among all hands. Lower is better."""
    return int(evaluate_cards(*(_NUMBERS[card] for card in cards if card in _NUMBERS)))


def category(cards: Iterable[str]) -> str:
    standing = place(cards)
    return next(name for last, name in _CATEGORIES.items() if standing <= last)


# Every view of a round asks about the same few hands.
@lru_cache(maxsize=1024)
def _best_of(cards: tuple[str, ...]) -> tuple[str, ...]:
    return min(combinations(cards, 5), key=place)


def best_five(hand: Sequence[str], board: Sequence[str]) -> list[str]:
    """The cards that count, the weightiest first. Of two equal cards it takes the board's."""
    five = _best_of(tuple(card for card in (*board, *hand) if card in PACK))
    ranks = [PACK[card].rank for card in five]
    cards = sorted(five, key=lambda card: (-ranks.count(PACK[card].rank), -PACK[card].rank))
    ace_is_low = [PACK[card].rank for card in cards] == [14, 5, 4, 3, 2]
    return [*cards[1:], cards[0]] if ace_is_low else cards
