"""The rule "Pooker: Scoring"."""

from collections import Counter
from collections.abc import Iterable, Sequence

from service.engine import ACE, PACK

Arrangement = Sequence[Sequence[str]]

SCORES = {
    "Five of a Kind": 80,
    "Royal Flush": 80,
    "Straight Flush": 70,
    "Four of a Kind": 60,
    "Full House": 50,
    "Flush": 40,
    "Straight": 35,
    "Three of a Kind": 25,
    "Two Pair": 15,
    "Pair": 5,
    "nothing": 0,
}
# Aces are high or low, and a run does not wrap.
RUNS = [(2, 3, 4, 5, ACE), *(tuple(range(low, low + 5)) for low in range(2, 11))]


def name_of(hand: Sequence[str]) -> str:
    """The first line of the rule that the hand matches."""
    ranks = tuple(sorted(PACK[card].rank for card in hand))
    most, next_most, *_ = [*sorted(Counter(ranks).values(), reverse=True), 0, 0]
    flush = len(hand) == 5 and len({PACK[card].suit for card in hand}) == 1
    matches = {
        "Five of a Kind": most == 5,
        "Royal Flush": flush and ranks == RUNS[-1],
        "Straight Flush": flush and ranks in RUNS,
        "Four of a Kind": most == 4,
        "Full House": (most, next_most) == (3, 2),
        "Flush": flush,
        "Straight": ranks in RUNS,
        "Three of a Kind": most == 3,
        "Two Pair": (most, next_most) == (2, 2),
        "Pair": most == 2,
    }
    return next((name for name, matched in matches.items() if matched), "nothing")


def total(hands: Iterable[Sequence[str]]) -> int:
    return sum(SCORES[name_of(hand)] for hand in hands)


def describe(hands: Arrangement) -> str:
    """ "AS AH (Pair, 5); 2C 2C 2D (Three of a Kind, 25)"."""
    return "; ".join(f"{' '.join(hand)} ({name_of(hand)}, {total([hand])})" for hand in hands)
