"""The highest-scoring arrangement of up to 15 cards, found exactly.

Trying every partition is far too slow, so the search uses what each kind of hand depends on:

1. Straight flushes are few, so every set of them is tried.
2. Of the plain flushes in a suit, only the cards that they use up matter, not how those are split.
3. All other hands depend on ranks alone, and all but straights only on how many there are of each.

Worth is a hand's score in hundreds less its cards, so a tie goes to showing fewer cards.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import combinations, product

from service.engine import ACE, PACK
from service.games.pooker.scoring import RUNS, SCORES, total

Hand = tuple[str, ...]
# How many cards there are of each rank, indexed by rank.
Counts = tuple[int, ...]
Ranks = tuple[int, ...]


def _worth(name: str, cards: int) -> int:
    return 100 * SCORES[name] - cards


_FLUSH, _STRAIGHT = _worth("Flush", 5), _worth("Straight", 5)
_MOST_FOR_A_CARD = _worth("Five of a Kind", 5) // 5
# So many of one rank, and so many of another.
_SETS = {
    (5, 0): _worth("Five of a Kind", 5),
    (4, 0): _worth("Four of a Kind", 4),
    (3, 2): _worth("Full House", 5),
    (3, 0): _worth("Three of a Kind", 3),
    (2, 2): _worth("Two Pair", 4),
    (2, 0): _worth("Pair", 2),
}
_STRAIGHT_FLUSHES = [
    tuple(name for name, card in PACK.items() if card.suit == suit and card.rank in run)
    for run in RUNS
    for suit in "SHDC"
]


def best(cards: Sequence[str]) -> tuple[Hand, ...]:
    """Only scoring hands are listed, highest first."""
    return _best(tuple(sorted(cards, key=list(PACK).index)))


@lru_cache(maxsize=1024)
def _best(cards: Hand) -> tuple[Hand, ...]:
    most, chosen, left_over = -1, list[Hand](), list(cards)
    for runs, rest in _straight_flushes(list(cards), 0):
        so_far = 100 * total(runs) - 5 * len(runs)
        counts = _counts(rest)
        suits = [[card for card in rest if PACK[card].suit == suit] for suit in "SHDC"]
        for numbers in product(*(range(len(suit) // 5, -1, -1) for suit in suits)):
            base = so_far + _FLUSH * sum(numbers)
            # Taking cards away never makes the others worth more.
            limit = base + min(_by_rank(counts), _MOST_FOR_A_CARD * (len(rest) - 5 * sum(numbers)))
            for flushes in _flushes(suits, numbers):
                if limit <= most:
                    break
                worth = base + _by_rank(_less(counts, [PACK[card].rank for card in flushes]))
                if worth > most:
                    fives = [flushes[at : at + 5] for at in range(0, len(flushes), 5)]
                    most, chosen, left_over = worth, [*runs, *fives], _without(rest, flushes)
    hands = [*chosen, *_hands_by_rank(left_over)]
    return tuple(sorted(hands, key=lambda hand: -total([hand])))


def _without(cards: Sequence[str], taken: Sequence[str]) -> list[str]:
    return list((Counter(cards) - Counter(taken)).elements())


def _straight_flushes(cards: list[str], first: int) -> Iterator[tuple[list[Hand], list[str]]]:
    """Each set of straight flushes, the empty one last, with the cards that it leaves."""
    held = set(cards)
    for index, run in enumerate(_STRAIGHT_FLUSHES[first:], start=first):
        if held.issuperset(run):
            for others, rest in _straight_flushes(_without(cards, run), index):
                yield [run, *others], rest
    yield [], cards


def _flushes(suits: Sequence[Sequence[str]], numbers: Sequence[int]) -> Iterator[Hand]:
    """Each choice of cards for so many flushes in each suit."""
    picks = [dict.fromkeys(combinations(s, 5 * n)) for s, n in zip(suits, numbers, strict=True)]
    return (sum(pick, ()) for pick in product(*picks))


def _counts(cards: Sequence[str]) -> Counts:
    ranks = [PACK[card].rank for card in cards]
    return tuple(map(ranks.count, range(ACE + 1)))


def _less(counts: Counts, ranks: Sequence[int]) -> Counts:
    left = list(counts)
    for rank in ranks:
        left[rank] -= 1
    return tuple(left)


def _straights(counts: Counts) -> list[Ranks]:
    # Every run holds a five or a ten.
    runs = RUNS if counts[5] or counts[10] else []
    return [run for run in runs if all(map(counts.__getitem__, run))]


def _sets(counts: Counts) -> Iterator[tuple[Ranks, int]]:
    several = [rank for rank in range(len(counts) - 1, -1, -1) if counts[rank] >= 2]
    for (first, second), worth in _SETS.items():
        for rank in (rank for rank in several if counts[rank] >= first):
            for other in [other for other in several if other != rank] if second else [rank]:
                yield (rank,) * first + (other,) * second, worth


@lru_cache(maxsize=16384)
def _by_rank(counts: Counts) -> int:
    """The most that the cards are worth with no regard to suit."""
    straights = [_STRAIGHT + _by_rank(_less(counts, run)) for run in _straights(counts)]
    return max([_by_sets(_shape(counts)), *straights])


def _shape(counts: Counts) -> Counts:
    return tuple(sorted(count for count in counts if count >= 2))


@lru_cache(maxsize=1024)
def _by_sets(shape: Counts) -> int:
    choices = (worth + _by_sets(_shape(_less(shape, ranks))) for ranks, worth in _sets(shape))
    return max(choices, default=0)


def _hands_by_rank(cards: list[str]) -> Iterator[Hand]:
    """Retrace the choices that give `_by_rank` its figure."""
    while most := _by_rank(counts := _counts(cards)):
        choices = [*_sets(counts), *((run[::-1], _STRAIGHT) for run in _straights(counts))]
        ranks = next(r for r, worth in choices if worth + _by_rank(_less(counts, r)) == most)
        hand = []
        for rank in ranks:
            hand.append(next(card for card in cards if PACK[card].rank == rank))
            cards.remove(hand[-1])
        yield tuple(hand)
