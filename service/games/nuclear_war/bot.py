"""A bot that keeps its queue loaded, always intercepts, and goes for the strongest enemy."""

from service.engine import Ask, Dice
from service.games.nuclear_war.cards import CARRIERS
from service.games.nuclear_war.plan import Pad, two_cards
from service.games.nuclear_war.view import Own, WarView


def choose(view: WarView, own: Own, ask: Ask, dice: Dice) -> str | None:
    """Where it has nothing to add, it plays the default: the plain plan, or the deadliest salvo."""
    match ask.name:
        case "place" if ask.default and " at " in ask.default:
            return f"{ask.default.partition(' at ')[0]} at {_strongest(view, own, dice)}"
        case "target" | "aim":
            return f"target {_strongest(view, own, dice)}"
        case "intercept":
            return "pass" if ask.commands[0].barred else "intercept"
        case "replace":
            return _replace(view, own)
    return ask.default


def _strongest(view: WarView, own: Own, dice: Dice) -> str:
    """Finishing off the weakest would only draw its retaliation."""
    living = {seat: c.change for seat, c in view.countries.items() if not c.out}
    enemies = [seat for seat in living if seat != own.seat]
    most = max(living[seat] for seat in enemies)
    return dice.choice([seat for seat in enemies if living[seat] == most])


def _replace(view: WarView, own: Own) -> str:
    country = view.countries[own.seat]
    dropped = CARRIERS[country.carrier].megatons - country.room if country.carrier else 0
    cards = two_cards(own.hand + country.deterrent + own.queue, Pad(country.carrier, dropped))
    return "keep" if list(cards) == own.queue else f"place {' '.join(cards)}"
