"""What a player of Nuclear War can see."""

from dataclasses import dataclass
from functools import reduce

from service.engine import DECK, Dealer
from service.games.nuclear_war.cards import (
    ANTI_MISSILES,
    CARDS,
    CARRIERS,
    DIAL,
    PLAYABLE,
    PROPAGANDA,
    SECRETS,
    WARHEADS,
    label,
    labels,
)
from service.games.nuclear_war.mat import Mat
from service.games.nuclear_war.pairings import deadliest_loads, fits, possible_loads
from service.games.nuclear_war.plan import Pad
from service.games.nuclear_war.population import PEOPLE
from service.games.nuclear_war.state import Attack, Pairing, Strike, WarState


@dataclass(frozen=True)
class Face:
    """What is printed on a card."""

    label: str
    kind: str
    effect: str


@dataclass(frozen=True)
class Sector:
    spin: str
    mark: str
    percent: int


@dataclass(frozen=True)
class Launcher:
    """A carrier that a fallen player can load."""

    carrier: str
    loads: list[list[str]]
    # Its share of the deadliest retaliation, which may be nothing.
    deadliest: list[str]


@dataclass(frozen=True)
class CountryView:
    out: bool
    # Millions gained or lost since the deal.
    change: int
    lost_turns: int
    carrier: str | None
    # The megatons that the carrier can still deliver.
    room: int
    face_down: int
    deterrent: list[str]


@dataclass(frozen=True)
class Own:
    seat: str
    population: int
    # Without the Deterrent Force and the face-down cards.
    hand: list[str]
    # The names of the Secrets that wait in the hand during the opening.
    secrets: list[str]
    queue: list[str]
    # The warheads that will have a carrier if they are placed next, and nothing goes wrong.
    fitting: list[str]
    # Empty until the country has fallen.
    launchers: list[Launcher]


@dataclass(frozen=True)
class WarView:
    war: bool
    # Whose turn it is, or will be once the opening is over.
    player: str
    deck: int
    countries: dict[str, CountryView]
    incoming: Attack | None
    # Who is retaliating, and what they have yet to fire.
    retaliator: str | None
    salvo: list[Pairing]
    last_strike: Strike | None
    # None for a spectator.
    own: Own | None
    faces: dict[str, Face]
    dial: list[Sector]


def _face(card: str) -> Face:
    if carrier := CARRIERS.get(card):
        if carrier.bomber:
            return Face(carrier.label, "bomber", f"carries {carrier.megatons}Mt in all")
        return Face(carrier.label, "missile", f"carries up to {carrier.megatons}Mt")
    if card in WARHEADS:
        return Face(label(card), "warhead", f"kills {WARHEADS[card].kills}M")
    if card in PROPAGANDA:
        return Face(label(card), "propaganda", f"takes {PROPAGANDA[card].takes}M")
    stops = ANTI_MISSILES[card].stops
    stopped = "any carrier" if len(stops) == len(CARRIERS) else labels(stops)
    return Face(label(card), "anti-missile", f"stops {stopped}")


_FACES = {card: _face(card) for card in PLAYABLE}
_SECTORS = [Sector(spin.label, spin.mark, spin.percent) for spin in DIAL]


def build_view(state: WarState, dealer: Dealer, seat: str | None) -> WarView:
    salvo = [Pairing(p.carrier, list(p.warheads)) for p in state.salvo if p.warheads]
    return WarView(
        war=state.war,
        player=state.player,
        deck=dealer.count(DECK, CARDS),
        countries={other: _country(state, Mat(dealer, other)) for other in dealer.seats},
        incoming=state.incoming,
        retaliator=state.fallen[0].seat if state.fallen else None,
        salvo=salvo,
        last_strike=state.last_strike,
        own=_own(state, dealer, seat) if seat else None,
        faces=_FACES,
        dial=_SECTORS,
    )


def _country(state: WarState, mat: Mat) -> CountryView:
    country, carrier = state.countries[mat.seat], mat.carrier
    return CountryView(
        out=country.out,
        change=country.change,
        lost_turns=country.lost_turns,
        carrier=carrier,
        room=CARRIERS[carrier].megatons - country.dropped if carrier else 0,
        face_down=len(mat.queue),
        deterrent=mat.deterrent,
    )


def _own(state: WarState, dealer: Dealer, seat: str) -> Own:
    mat, country = Mat(dealer, seat), state.countries[seat]
    pad = reduce(Pad.after, mat.queue, Pad(mat.carrier, country.dropped))
    return Own(
        seat=seat,
        population=dealer.balance(seat, PEOPLE),
        hand=dealer.cards(seat, PLAYABLE),
        secrets=[label(card) for card in dealer.cards(seat, SECRETS)],
        queue=mat.queue,
        fitting=[warhead for warhead in WARHEADS if fits(*pad, warhead)],
        launchers=_launchers(mat.arsenal, country.dropped) if country.out else [],
    )


def _launchers(cards: list[str], dropped: int) -> list[Launcher]:
    choices = zip(deadliest_loads(cards, dropped), possible_loads(cards, dropped), strict=True)
    return [Launcher(best.carrier, loads, best.warheads) for best, loads in choices if loads]
