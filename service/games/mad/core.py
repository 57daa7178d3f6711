"""The Core: where a card may go, and what goes critical. A Core maps spaces to cards."""

from collections.abc import Callable, Iterable, Mapping

from service.engine import Vocabulary, listing
from service.games.mad.cards import CARDS, Card

Core = Mapping[str, str]

_PLACES = {f"{'abcde'[x]}{y + 1}": (x, y) for y in range(5) for x in range(5)}
SPACES = list(_PLACES)
NEIGHBOURS = {
    space: [other for other, (u, v) in _PLACES.items() if abs(x - u) + abs(y - v) == 1]
    for space, (x, y) in _PLACES.items()
}
SPACE_NAMES = Vocabulary(
    {space: [space[::-1], *(["centre", "center"] if space == "c3" else [])] for space in SPACES},
    labels={space: space.upper() for space in SPACES},
)


def _beside(core: Core, space: str) -> list[Card]:
    return [CARDS[core[other]] for other in NEIGHBOURS[space] if other in core]


def why_not(core: Core, card: str, space: str, *, proliferation: bool) -> str | None:
    where, placed = space.upper(), CARDS[card]
    if space in core:
        return f"{where} already holds {CARDS[core[space]].label}."
    others = _beside(core, space)
    if not others if proliferation else any(map(placed.matches, others)):
        return None
    beside = listing([other.label for other in others]) if others else ""
    if proliferation:
        return f"In Nuclear Proliferation a card must touch no other, and {where} touches {beside}."
    if not beside:
        return f"In Nuclear Escalation a card must share a side with another, and {where} has none."
    return (
        f"{placed.label} must touch another {placed.number} or another {placed.element_name}, "
        f"and {where} touches only {beside}."
    )


def placements(core: Core, cards: Iterable[str], *, proliferation: bool) -> list[tuple[str, str]]:
    free = {space: _beside(core, space) for space in SPACES if space not in core}
    if proliferation:
        return [(card, space) for card in cards for space in free if not free[space]]
    wanted = [
        (space, {trait for card in free[space] for trait in card}) for space in free if free[space]
    ]
    return [
        (card, space)
        for card in cards
        for space, traits in wanted
        if not traits.isdisjoint(CARDS[card])
    ]


def critical_spaces(core: Core, card: str, space: str) -> list[str]:
    """The spaces of every Criticality that this placement makes, its own space included."""
    placed = CARDS[card]
    groups = [
        _group(core, space, lambda other: other.number == placed.number),
        _group(core, space, lambda other: other.element == placed.element),
    ]
    critical = [member for group in groups if len(group) >= 3 for member in group]
    return [member for member in SPACES if member in critical] if critical else []


def _group(core: Core, start: str, belongs: Callable[[Card], bool]) -> list[str]:
    group = [start]
    for space in group:
        for other in NEIGHBOURS[space]:
            if other in core and other not in group and belongs(CARDS[core[other]]):
                group.append(other)
    return group
