"""The deck of 100, the population cards and the Fallout Dial. People are counted in millions."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from service.engine import Vocabulary, listing


class Carrier(NamedTuple):
    label: str
    copies: int
    megatons: int
    spellings: tuple[str, ...]
    # A missile takes one warhead, and a bomber any that add up to its megatons.
    bomber: bool = False


class Warhead(NamedTuple):
    label: str
    copies: int
    megatons: int
    kills: int


class AntiMissile(NamedTuple):
    label: str
    copies: int
    stops: tuple[str, ...]


class Propaganda(NamedTuple):
    label: str
    copies: int
    takes: int


class Secret(NamedTuple):
    label: str
    copies: int
    effect: Literal["gain", "take", "destroy", "delay", "stall", "give", "lose"]
    millions: int = 0
    peace_only: bool = False
    top: bool = False


class Spin(NamedTuple):
    label: str
    # What is printed on its sector of the dial.
    mark: str
    percent: int
    times: int = 1
    plus: int = 0


CARRIERS = {
    "dart": Carrier("Dart", 9, 10, ("missile", "dart missile", "polaris")),
    "lance": Carrier("Lance", 9, 20, ("missile", "lance missile", "atlas")),
    "condor": Carrier("Condor", 6, 50, ("bomber", "condor bomber", "b70", "b70 bomber"), True),
    "colossus": Carrier("Colossus", 3, 100, ("missile", "colossus missile", "saturn")),
}
WARHEADS = {
    "10mt": Warhead("10Mt", 19, 10, 2),
    "20mt": Warhead("20Mt", 10, 20, 5),
    "50mt": Warhead("50Mt", 4, 50, 10),
    "100mt": Warhead("100Mt", 1, 100, 25),
}
ANTI_MISSILES = {
    "net": AntiMissile("Net", 1, ("dart",)),
    "fence": AntiMissile("Fence", 1, ("dart", "lance")),
    "wall": AntiMissile("Wall", 1, ("dart", "lance", "condor")),
    "dome": AntiMissile("Dome", 1, ("dart", "lance", "condor", "colossus")),
}
PROPAGANDA = {
    "leaflets": Propaganda("Leaflets", 12, 5),
    "radio": Propaganda("Radio", 6, 10),
    "newsreel": Propaganda("Newsreel", 2, 25),
}
# A hand's Secrets are played in this order, which leaves their holder's own losses to the last.
SECRETS = {
    "harvest": Secret("Record Harvest", 1, "gain", 5),
    "wages": Secret("Better Wages", 2, "take", 2),
    "fair": Secret("Trade Fair", 1, "take", 2, peace_only=True),
    "border": Secret("Redrawn Border", 2, "take", 5),
    "ciphers": Secret("Swapped Ciphers", 1, "delay"),
    "banquet": Secret("Endless Banquet", 1, "delay", peace_only=True),
    "dam": Secret("Burst Dam", 1, "destroy", 10, top=True),
    "blight": Secret("Wheat Blight", 2, "destroy", 25, top=True),
    "keys": Secret("Mislaid Keys", 1, "stall"),
    "ferry": Secret("One-Way Ferry", 1, "give", 2),
    "reactor": Secret("Bargain Reactor", 2, "lose", 10, top=True),
}
# The cards that can stay in a hand.
PLAYABLE: dict[str, Carrier | Warhead | AntiMissile | Propaganda] = {
    **CARRIERS,
    **WARHEADS,
    **ANTI_MISSILES,
    **PROPAGANDA,
}
CARDS: dict[str, Carrier | Warhead | AntiMissile | Propaganda | Secret] = {**PLAYABLE, **SECRETS}

# House counts: the book lists none.
POPULATION_CARDS = [1] * 12 + [2] * 14 + [5] * 13 + [10] * 6 + [25] * 3
POPULATION_DEAL = {2: 15, 3: 10, 4: 8, 5: 7, 6: 6, 7: 6, 8: 6}

FAILED_LAUNCH = Spin("the launch fails", "fail", 5, times=0)
TRIPLE = Spin("triple yield", "x3", 5, times=3)
DIAL = (
    FAILED_LAUNCH,
    Spin("a dud", "dud", 5, times=0),
    Spin("shelters save 2M", "-2", 13, plus=-2),
    Spin("fallout adds 1M", "+1", 13, plus=1),
    Spin("no fallout", "0", 14),
    Spin("fallout adds 2M", "+2", 14, plus=2),
    Spin("fallout adds 5M", "+5", 13, plus=5),
    Spin("fallout adds 10M", "+10", 13, plus=10),
    Spin("double yield", "x2", 5, times=2),
    TRIPLE,
)


def label(card: str) -> str:
    return CARDS[card].label


def labels(cards: Iterable[str]) -> str:
    return listing(map(label, cards))


def _spellings(card: str) -> list[str]:
    if card in CARRIERS:
        return list(CARRIERS[card].spellings)
    if card in WARHEADS:
        units = ("", "mt", "meg", "megaton", "megatons")
        sizes = [f"{WARHEADS[card].megatons} {unit}" for unit in units]
        return ["warhead", "bomb", *sizes, *(f"{size} warhead" for size in sizes)]
    if card in PROPAGANDA:
        sizes = [f"{PROPAGANDA[card].takes} {unit}" for unit in ("", "m", "million")]
        forms = ("propaganda", "prop", "propaganda {}", "prop {}", "{} propaganda")
        return [card.removesuffix("s"), *(form.format(size) for form in forms for size in sizes)]
    return ["anti-missile", f"{card} anti-missile"] if card in ANTI_MISSILES else []


_LABELS = {card: label(card) for card in PLAYABLE}
_SPELLINGS = {card: [card, *_spellings(card)] for card in PLAYABLE}
CARD_NAMES = Vocabulary(_SPELLINGS, _LABELS)
# For the last card of "place lance, then 20mt".
SECOND_CARD_NAMES = Vocabulary(
    {card: [*ways, *(f"then {way}" for way in ways)] for card, ways in _SPELLINGS.items()}, _LABELS
)
