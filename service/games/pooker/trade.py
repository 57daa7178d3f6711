"""The Trade itself: what any offer must satisfy, how its taker fills it, and the swap."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

from service.engine import EVERYONE, PACK, PACK_NAMES, Dealer, Many, Slot, Worded, counted, listing
from service.games.pooker import wants
from service.games.pooker.appraisal import gain
from service.games.pooker.state import POINTS, Offer, OpenOffer, PookerState

FEE = 1
MAX_HAND = 15
# Any card may be asked for, as many times as a hand could hold it.
_ANY_CARDS = list(PACK) * MAX_HAND
_ANY_WANTS = _ANY_CARDS + list(wants.LOOSE) * MAX_HAND
_MAX_WAYS_NAMED = 6

Name = TypeVar("Name", int, str)


@dataclass
class Side:
    """One seat as a party to a Trade. No check looks at another hand, so none can probe one."""

    state: PookerState
    dealer: Dealer
    seat: str

    @cached_property
    def hand(self) -> list[str]:
        return self.dealer.cards(self.seat, PACK)

    def terms(self) -> list[Slot]:
        yours = Many("yours", self.hand, PACK_NAMES, "You don't hold {}.", if_empty=_GIVE_SOME)
        is_open = self.state.open_market
        cards, names = (_ANY_WANTS, wants.OFFER_NAMES) if is_open else (_ANY_CARDS, PACK_NAMES)
        return [yours, Many("theirs", cards, names, lead="for", if_empty=_WANT_SOME)]

    def payment(self) -> Slot:
        """The cards with which a taker chooses to fill an offer."""
        missing = "You don't hold {}."
        return Many(
            "cards",
            self.hand,
            PACK_NAMES,
            missing,
            lead="with",
            optional=True,
            label="What you give",
        )

    def cannot_pay(self) -> str | None:
        if self.dealer.balance(self.seat, POINTS) < FEE:
            return "You have no point to pay the Dealer's fee."
        return None

    def cannot_offer(self) -> str | None:
        return self.cannot_pay() or (None if self.hand else "You have no cards to trade.")

    def ways(self, offer: Offer | OpenOffer, cards: Sequence[str] | None = None) -> list[list[str]]:
        return wants.chosen_ways(wants.ways(self.hand, offer.wants, offer.gives), cards)

    def acceptances(
        self, offers: Iterable[tuple[Name, Offer | OpenOffer]]
    ) -> list[tuple[Name, tuple[str, ...] | None]]:
        """Every way to accept one of these named offers, with the best for this hand first."""
        rows = [(name, offer, way) for name, offer in offers for way in self.ways(offer)]
        rows.sort(key=lambda row: -gain(self.hand, row[2], row[1].gives))
        return [
            (name, None if sorted(way) == sorted(offer.wants) else tuple(way))
            for name, offer, way in rows
        ]

    def cannot_fill(
        self, name: int | str, offer: Offer | OpenOffer, cards: Sequence[str] | None
    ) -> str | None:
        if lacking := wants.lacking(self.hand, offer.wants):
            return f"Offer {name} asks for {listing(dict.fromkeys(lacking))}, which you lack."
        if not (every := self.ways(offer)):
            return _NO_CHANGE
        if len(self.ways(offer, cards)) == 1:
            return None
        named = [" ".join(way) for way in every[:_MAX_WAYS_NAMED]]
        choice = listing(named + ["others"] * (len(every) > len(named)), "or")
        asks = f"Offer {name} asks for {wants.spelt(offer.wants)}, and you can give {choice}."
        typed = f'{asks} Say which, as in "accept {name} with {named[0]}".'
        return Worded(typed, tapped=f"{asks} Choose which.", field="cards")


_NO_CHANGE = "Identical cards are interchangeable, so that Trade would change nothing."
_GIVE_SOME = "Choose at least one of your cards."
_WANT_SOME = "Choose at least one of their cards."


def check_terms(yours: Sequence[str], theirs: Sequence[str]) -> str | None:
    if len(yours) != len(theirs):
        uneven = f"A Trade swaps equal numbers of cards, not {len(yours)} for {len(theirs)}."
        return Worded(uneven, field="yours" if len(yours) < len(theirs) else "theirs")
    if sum(want in wants.LOOSE for want in theirs) > wants.MAX_LOOSE:
        too_loose = f'An offer may ask for "any" card {wants.MAX_LOOSE} times at most.'
        return Worded(too_loose, field="theirs")
    return _NO_CHANGE if sorted(yours) == sorted(theirs) else None


def swap(
    state: PookerState, dealer: Dealer, offer: Offer | OpenOffer, taker: str, cards: Sequence[str]
) -> None:
    """The taker gives these cards for those of the offer."""
    sender = offer.sender
    state.trades += 1
    memo = f"Trade {state.trades}: {sender} and {taker}"
    # All of them close, or those that did would show which cards had changed hands.
    closed = [other.label for other in state.open_offers if other.sender in (sender, taker)]
    state.open_offers = [other for other in state.open_offers if other.label not in closed]
    closes = f" That closes {listing(closed)}." if closed else ""
    dealer.tell(f"{sender} and {taker} trade, and each pay the fee.{closes}", to=EVERYONE)
    for giver, receiver, given, got in (
        (sender, taker, offer.gives, cards),
        (taker, sender, cards, offer.gives),
    ):
        for card in given:
            dealer.transfer(giver, receiver, card, 1, "trade", memo)
        dealer.transfer(giver, state.collector, POINTS, FEE, "fee", memo)
        text = f"You give {receiver} {' '.join(given)}, and get {' '.join(got)}."
        left = counted(dealer.balance(giver, POINTS), "point")
        text = f"{text} The fee leaves you {left}."
        dealer.tell(text, to=giver, urgent=giver == sender, weight="gain")
    if state.collector in dealer.seats:
        text = f"You collect {counted(2 * FEE, 'point')} in fees."
        dealer.tell(text, to=state.collector, weight="gain")
