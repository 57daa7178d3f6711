"""What would become of a card that is placed now, so that a page can mark it."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, replace
from typing import NamedTuple

from service.engine import Choice
from service.games.nuclear_war.cards import (
    ANTI_MISSILES,
    CARRIERS,
    PROPAGANDA,
    WARHEADS,
    label,
)
from service.games.nuclear_war.pairings import fits
from service.games.nuclear_war.plan import Pad


class Mark(NamedTuple):
    """A word or two for the card's face, and the reason in full."""

    word: str
    reason: str
    is_waste: bool = True


@dataclass(frozen=True)
class Outlook:
    """The mat as a card will find it, if nobody else starts or ends a war."""

    pad: Pad
    war: bool
    # The cards that could be placed.
    held: Sequence[str]

    def after(self, *cards: str) -> "Outlook":
        pad, war = self.pad, self.war
        for card in cards:
            pad, war = pad.after(card), war or fits(*pad, card)
        return replace(self, pad=pad, war=war)

    def mark(self, card: str) -> Mark | None:
        name, carrier = label(card), self.pad.carrier
        if card in WARHEADS:
            return self._mark_warhead(card)
        if card in ANTI_MISSILES:
            return Mark("wasted", f"{name} works only from your hand. Placed, it is lost.")
        if card in PROPAGANDA and self.war:
            return Mark("not in war", f"{name} is lost unless there is peace when it is turned up.")
        if carrier and not self.pad.dropped and any(fits(*self.pad, one) for one in self.held):
            reason = f"Your {label(carrier)} is lost unless a warhead comes right behind it."
            return Mark("no attack", reason)
        if card in CARRIERS and not any(fits(card, 0, one) for one in self.held):
            return Mark("no warhead", f"{name} is lost unless you draw a warhead that fits it.")
        return None

    def _mark_warhead(self, card: str) -> Mark:
        name, carrier = label(card), self.pad.carrier
        if not carrier:
            return Mark("no carrier", f"{name} has no missile or bomber before it, and is lost.")
        if not fits(*self.pad, card):
            room = CARRIERS[carrier].megatons - self.pad.dropped
            reason = f"Your {label(carrier)} has room for only {room}Mt, so both cards are lost."
            return Mark("too heavy", reason)
        then = "" if self.war else ", which starts a war"
        return Mark("fits", f"Your {label(carrier)} will attack with it{then}.", is_waste=False)


@dataclass(frozen=True)
class Placing(Choice):
    """A card to place. Marks are worked out only when a page asks for them."""

    _: KW_ONLY
    outlook: Outlook
