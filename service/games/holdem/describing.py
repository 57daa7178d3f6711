"""A hand in words, and why it beats another. Each takes five cards from `best_five`."""

from collections.abc import Iterable, Sequence

from service.engine import PACK, listing
from service.games.holdem.ranking import category

# fmt: off
_RANKS = dict(enumerate((
    "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten",
    "jack", "queen", "king", "ace",
), start=2))
# fmt: on
_ORDINALS = ("first", "second", "third", "fourth", "fifth")
# For each kind: its name, and how many of its cards the name accounts for.
_NAMES = {
    "a royal flush": ("a royal flush", 5),
    "a straight flush": ("a straight flush, {top} high", 5),
    "four of a kind": ("four of a kind, {tops}", 4),
    "a full house": ("a full house, {tops} over {seconds}", 5),
    "a flush": ("a flush, {top} high", 1),
    "a straight": ("a straight, {top} high", 5),
    "three of a kind": ("three of a kind, {tops}", 3),
    "two pair": ("two pair, {tops} and {seconds}", 4),
    "a pair": ("a pair of {tops}", 2),
    "a high card": ("{top} high", 1),
}


def _ranks(five: Sequence[str]) -> list[str]:
    return [_RANKS[PACK[card].rank] for card in five]


def _plural(rank: str) -> str:
    return "sixes" if rank == "six" else f"{rank}s"


def _a(rank: str) -> str:
    return f"an {rank}" if rank in ("ace", "eight") else f"a {rank}"


def _name(five: Sequence[str]) -> str:
    # In a full house and in two pair alike, the fourth card is of the second rank.
    top, _, _, second, _ = _ranks(five)
    return _NAMES[category(five)][0].format(top=top, tops=_plural(top), seconds=_plural(second))


def _deciding(five: Sequence[str], other: Sequence[str]) -> int | None:
    """The place of the first card that tells apart two hands of one name."""
    if _name(five) != _name(other):
        return None
    pairs = zip(_ranks(five), _ranks(other), strict=True)
    return next((at for at, (mine, theirs) in enumerate(pairs) if mine != theirs), None)


def describe(five: Sequence[str], rivals: Iterable[Sequence[str]] = ()) -> str:
    """Its name, and as many more cards as it takes to tell it from its rivals."""
    named = _NAMES[category(five)][1]
    last = max((_deciding(five, rival) or 0 for rival in rivals), default=0)
    more = _ranks(five)[named : last + 1]
    if not more:
        return _name(five)
    if named == 1:
        return f"{_name(five)}, then {listing(more)}"
    kickers = f"{listing(more)} kickers" if len(more) > 1 else f"{_a(more[0])} kicker"
    return f"{_name(five)}, with {kickers}"


def decider(five: Sequence[str], beaten: Sequence[str]) -> str | None:
    """The card that settled it, if the two hands have one name."""
    if (at := _deciding(five, beaten)) is None:
        return None
    named = _NAMES[category(five)][1]
    if named == 1:
        card = f"{_ORDINALS[at]} card"
    else:
        card = "kicker" if at == named else f"{_ORDINALS[at - named]} kicker"
    return f"The {card} decides: {_ranks(five)[at]} beats {_ranks(beaten)[at]}."
