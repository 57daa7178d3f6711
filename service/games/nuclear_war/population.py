"""Population: a private number of millions, whose every change is public."""

from service.engine import BANK, Dealer, Dice
from service.games.nuclear_war.cards import POPULATION_CARDS, POPULATION_DEAL
from service.games.nuclear_war.state import Fall, WarState

PEOPLE = "million"


def deal_populations(dealer: Dealer, dice: Dice) -> dict[str, int]:
    each = POPULATION_DEAL[len(dealer.seats)]
    cards = dice.sample(POPULATION_CARDS, each * len(dealer.seats))
    return {seat: sum(cards[n * each : (n + 1) * each]) for n, seat in enumerate(dealer.seats)}


def gain(state: WarState, dealer: Dealer, seat: str, millions: int) -> None:
    dealer.transfer(BANK, seat, PEOPLE, millions, "birth")
    state.countries[seat].change += millions


def kill(state: WarState, dealer: Dealer, fall: Fall, millions: int) -> int:
    """How many die. `fall` names the victim, and is what becomes of them if nobody is left."""
    lost = _take(state, dealer, fall.seat, BANK, millions)
    _fall_if_empty(state, dealer, fall)
    return lost


def win_over(state: WarState, dealer: Dealer, fall: Fall, millions: int, *, to: str) -> int:
    """How many move."""
    moved = _take(state, dealer, fall.seat, to, millions)
    state.countries[to].change += moved
    _fall_if_empty(state, dealer, fall)
    return moved


def _take(state: WarState, dealer: Dealer, seat: str, target: str, millions: int) -> int:
    taken = min(millions, dealer.balance(seat, PEOPLE))
    dealer.transfer(seat, target, PEOPLE, taken, "death" if target == BANK else "defection")
    state.countries[seat].change -= taken
    return taken


def _fall_if_empty(state: WarState, dealer: Dealer, fall: Fall) -> None:
    if dealer.balance(fall.seat, PEOPLE):
        return
    state.countries[fall.seat].out = True
    state.fallen.append(fall)
