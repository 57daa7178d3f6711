"""Telling what has been decided to everyone, and what it has cost to the seat that pays."""

from service.engine import EVERYONE, Dealer
from service.games.nuclear_war.population import PEOPLE


def announce(dealer: Dealer, text: str, *, victim: str | None = None) -> None:
    """A victim that has lost its last million falls in the same event, beside the reason."""
    if victim and not dealer.balance(victim, PEOPLE):
        text += f" {victim} has no people left, and is out."
    dealer.tell(text, to=EVERYONE, weight="resolution")


def tell_of_card(dealer: Dealer, text: str, *, victim: str | None = None) -> None:
    """A Secret or propaganda. Those whom it touches get a line of their own, which says it all."""
    if victim and not dealer.balance(victim, PEOPLE):
        announce(dealer, text, victim=victim)
    else:
        dealer.tell(text, to=EVERYONE)


def tell_loss(dealer: Dealer, seat: str, millions: int, cause: str) -> None:
    left = dealer.balance(seat, PEOPLE)
    rest = f"have {left} million left" if left else "your country has fallen"
    text = f"You lose {millions} million to {cause}, and {rest}."
    dealer.tell(text, to=seat, urgent=not left, weight="loss")


def tell_gain(dealer: Dealer, seat: str, millions: int, cause: str) -> None:
    people = dealer.balance(seat, PEOPLE)
    text = f"You gain {millions} million by {cause}, and have {people} million."
    dealer.tell(text, to=seat, weight="gain")
