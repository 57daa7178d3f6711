"""A plain choice of the next card to place. It serves the bot, and players who miss a deadline."""

from collections.abc import Sequence
from typing import NamedTuple

from service.games.nuclear_war.cards import ANTI_MISSILES, CARRIERS, PROPAGANDA, WARHEADS
from service.games.nuclear_war.pairings import fits, flies_on


class Pad(NamedTuple):
    """A face-up carrier, if there is one, and the megatons that it has dropped."""

    carrier: str | None
    dropped: int

    def after(self, card: str) -> "Pad":
        """What is face up once this card is turned, if nothing goes wrong."""
        if card in CARRIERS:
            return Pad(card, 0)
        if self.carrier and fits(self.carrier, self.dropped, card):
            dropped = self.dropped + WARHEADS[card].megatons
            if flies_on(self.carrier, dropped):
                return Pad(self.carrier, dropped)
        return Pad(None, 0)


def next_card(free: Sequence[str], pad: Pad, queue: Sequence[str], *, war: bool) -> str:
    for card in queue:
        war = war or fits(*pad, card)
        pad = pad.after(card)
    if loads := [card for card in free if fits(*pad, card)]:
        return max(loads, key=lambda card: WARHEADS[card].kills)
    if not war and (propaganda := [card for card in free if card in PROPAGANDA]):
        return max(propaganda, key=lambda card: PROPAGANDA[card].takes)
    if armed := [card for card in free if card in CARRIERS and _payload(card, free)]:
        return max(armed, key=lambda card: (_payload(card, free), -CARRIERS[card].megatons))
    return min(free, key=lambda card: _worth(card, free))


def two_cards(free: Sequence[str], pad: Pad) -> tuple[str, str]:
    """For the opening and for the return of peace."""
    first = next_card(free, pad, [], war=False)
    rest = list(free)
    rest.remove(first)
    return first, next_card(rest, pad, [first], war=False)


def _payload(carrier: str, free: Sequence[str]) -> int:
    return max((WARHEADS[card].kills for card in free if fits(carrier, 0, card)), default=0)


def _worth(card: str, free: Sequence[str]) -> float:
    """How much it is worth keeping a card that can't be used now."""
    if card in ANTI_MISSILES:
        return 100
    if card in PROPAGANDA:
        return PROPAGANDA[card].takes / 5
    size = CARRIERS[card].megatons if card in CARRIERS else WARHEADS[card].megatons
    return size / free.count(card)
