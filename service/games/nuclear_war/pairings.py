"""Which warheads go on which carriers."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from service.games.nuclear_war.cards import CARRIERS, WARHEADS, label, labels
from service.games.nuclear_war.state import Pairing


def megatons(warheads: Sequence[str]) -> int:
    return sum(WARHEADS[warhead].megatons for warhead in warheads)


def fits(carrier: str | None, dropped: int, card: str) -> bool:
    """Whether the card is a warhead that this face-up carrier can still deliver."""
    if carrier is None or card not in WARHEADS:
        return False
    return dropped + WARHEADS[card].megatons <= CARRIERS[carrier].megatons


def flies_on(carrier: str, dropped: int) -> bool:
    """Whether a carrier that has delivered this much stays face up."""
    return CARRIERS[carrier].bomber and dropped < CARRIERS[carrier].megatons


def describe(pairing: Pairing) -> str:
    return f"{label(pairing.carrier)} with {labels(pairing.warheads)}"


def read_pairings(groups: Sequence[Sequence[str]]) -> list[Pairing]:
    """Each group must start or end with a carrier."""
    return [pairing for group in groups for pairing in _read_group(group)]


def _read_group(cards: Sequence[str]) -> list[Pairing]:
    """Reads "lance 20mt, dart 10mt" and "20mt on lance, 10mt on dart" alike."""
    carriers = [card for card in cards if card in CARRIERS]
    loads: list[list[str]] = [[]]
    for card in cards:
        if card in CARRIERS:
            loads.append([])
        else:
            loads[-1].append(card)
    loads = loads[1:] if cards[0] in CARRIERS else loads[:-1]
    return [Pairing(carrier, load) for carrier, load in zip(carriers, loads, strict=True)]


def why_not(groups: Sequence[Sequence[str]], bombers: int, dropped: int) -> str | None:
    """The player has this many bombers, and one of them has dropped these megatons already."""
    for group in groups:
        if useless := [card for card in group if card not in CARRIERS and card not in WARHEADS]:
            return f"{label(useless[0])} is neither a carrier nor a warhead."
        if group[0] not in CARRIERS and group[-1] not in CARRIERS:
            return 'Name each carrier and then its warheads, as in "lance 20mt / dart 10mt".'
    pairings = read_pairings(groups)
    if reason := next(filter(None, map(_why_not_loaded, pairings)), None):
        return reason
    rooms = [_room(pairing) for pairing in pairings if CARRIERS[pairing.carrier].bomber]
    if dropped and len(rooms) == bombers and max(rooms) < dropped:
        return f"Your face-up bomber has dropped {dropped}Mt already, and can't take that much."
    return None


def _room(pairing: Pairing) -> int:
    return CARRIERS[pairing.carrier].megatons - megatons(pairing.warheads)


def _why_not_loaded(pairing: Pairing) -> str | None:
    carrier = CARRIERS[pairing.carrier]
    if not pairing.warheads:
        return f"{carrier.label} needs a warhead."
    if len(pairing.warheads) > 1 and not carrier.bomber:
        return f"{carrier.label} is a missile, and carries one warhead only."
    if _room(pairing) < 0:
        load = megatons(pairing.warheads)
        return f"{carrier.label} carries {carrier.megatons}Mt at most, not {load}Mt."
    return None


def most_damaging(cards: Sequence[str], dropped: int) -> list[Pairing]:
    return [pairing for pairing in deadliest_loads(cards, dropped) if pairing.warheads]


def deadliest_loads(cards: Sequence[str], dropped: int) -> list[Pairing]:
    """Every carrier, loaded or not. A tie goes to more carriers, which are harder to stop."""
    holds = _holds(cards, dropped)
    best = max(_loadings(holds, _largest_first(cards)), key=_damage)
    return [
        Pairing(carrier, [warhead for hold, warhead in best if hold == index])
        for index, (carrier, _) in enumerate(holds)
    ]


def possible_loads(cards: Sequence[str], dropped: int) -> list[list[list[str]]]:
    """For every carrier, the loads that it could take if no other took any."""
    warheads = _largest_first(cards)
    return [_loads(carrier, used, warheads) for carrier, used in _holds(cards, dropped)]


def _loads(carrier: str, used: int, warheads: list[str]) -> list[list[str]]:
    most = len(warheads) if CARRIERS[carrier].bomber else 1
    loads = dict.fromkeys(load for n in range(most) for load in combinations(warheads, n + 1))
    return [list(load) for load in loads if used + megatons(load) <= CARRIERS[carrier].megatons]


def _largest_first(cards: Sequence[str]) -> list[str]:
    warheads = [card for card in cards if card in WARHEADS]
    return sorted(warheads, key=lambda warhead: -WARHEADS[warhead].megatons)


def _holds(cards: Sequence[str], dropped: int) -> list[tuple[str, int]]:
    """Each carrier, with the megatons that it has no more room for."""
    carriers = [card for card in cards if card in CARRIERS]
    flown = next((n for n, card in enumerate(carriers) if CARRIERS[card].bomber), None)
    return [(card, dropped if n == flown else 0) for n, card in enumerate(carriers)]


# For each warhead that is loaded: the index of its carrier, and the warhead.
_Loading = list[tuple[int, str]]


def _damage(loading: _Loading) -> tuple[int, int]:
    kills = sum(WARHEADS[warhead].kills for _, warhead in loading)
    return kills, len({hold for hold, _ in loading})


def _loadings(holds: list[tuple[str, int]], warheads: list[str]) -> Iterator[_Loading]:
    if not warheads:
        yield []
        return
    warhead, *rest = warheads
    for index, (card, used) in enumerate(holds):
        if fits(card, used, warhead) and (card, used) not in holds[:index]:
            carrier = CARRIERS[card]
            filled = used + WARHEADS[warhead].megatons if carrier.bomber else carrier.megatons
            after = [*holds[:index], (card, filled), *holds[index + 1 :]]
            yield from ([(index, warhead), *others] for others in _loadings(after, rest))
    yield from _loadings(holds, rest)
