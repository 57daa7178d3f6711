"""A bot that keeps its queue loaded, always intercepts, and goes for the strongest enemy."""

from collections.abc import Callable, Iterable

from service.engine import Ask, Dice
from service.games.nuclear_war.cards import CARRIERS
from service.games.nuclear_war.plan import Pad, two_cards
from service.games.nuclear_war.secrets import asks_whom_to_give
from service.games.nuclear_war.view import Own, WarView


def choose(view: WarView, own: Own, ask: Ask, dice: Dice) -> str | None:
    """Where it has nothing to add, it plays the default: the plain plan, or the deadliest salvo."""
    match ask.name:
        case "place" if ask.default and " at " in ask.default:
            return f"{ask.default.partition(' at ')[0]} at {_enemy(view, own, dice)}"
        case "target" if asks_whom_to_give(ask):
            return f"target {_enemy(view, own, dice, min)}"
        case "target" | "aim":
            return f"target {_enemy(view, own, dice)}"
        case "intercept":
            return "pass" if ask.commands[0].barred else "intercept"
        case "replace":
            return _replace(view, own)
    return ask.default


def _enemy(view: WarView, own: Own, dice: Dice, pick: Callable[[Iterable[int]], int] = max) -> str:
    """Usually the strongest, since finishing off the weakest would only draw its retaliation."""
    living = {seat: c.change for seat, c in view.countries.items() if not c.out}
    enemies = [seat for seat in living if seat != own.seat]
    chosen = pick(living[seat] for seat in enemies)
    return dice.choice([seat for seat in enemies if living[seat] == chosen])


def _replace(view: WarView, own: Own) -> str:
    country = view.countries[own.seat]
    dropped = CARRIERS[country.carrier].megatons - country.room if country.carrier else 0
    cards = two_cards(own.hand + country.deterrent + own.queue, Pad(country.carrier, dropped))
    return "keep" if list(cards) == own.queue else f"place {' '.join(cards)}"
