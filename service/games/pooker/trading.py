"""The rule "Pooker: Trading": private offers, and the Trade once both sides name the same one."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from service.engine import (
    EVERYONE,
    PACK,
    PACK_NAMES,
    Choice,
    Command,
    Dealer,
    Many,
    Move,
    Numbered,
    counted,
    listing,
)
from service.games.pooker.state import POINTS, Offer, PookerState

FEE = 1
MAX_OPEN_OFFERS = 20
MAX_HAND = 15
VERBS = ("offer", "accept", "counter", "decline", "withdraw")
# Any card may be asked for, as many times as a hand could hold it.
_ANY_CARDS = list(PACK) * MAX_HAND


def _lacking(dealer: Dealer, seat: str, cards: Sequence[str]) -> list[str]:
    return [card for card, count in Counter(cards).items() if dealer.balance(seat, card) < count]


def offers_of(seat: str) -> str:
    """The series that numbers this seat's offers, sent and received."""
    return f"offer:{seat}"


def _numbered(state: PookerState, seat: str, number: int) -> Offer:
    return next(offer for offer in state.offers if offer.numbers.get(seat) == number)


@dataclass
class Trader:
    """One seat's trading commands. No check looks at another hand, so none can probe one."""

    state: PookerState
    dealer: Dealer
    seat: str

    def commands(self) -> Iterator[Command]:
        state, seat = self.state, self.seat
        hand = self.dealer.cards(seat, PACK)
        others = [other for other in state.players if other != seat]
        terms = [
            Many("yours", hand, PACK_NAMES, "You don't hold {}."),
            Many("theirs", _ANY_CARDS, PACK_NAMES, lead="for"),
        ]
        received = [offer for offer in state.offers if offer.recipient == seat]
        sent = [offer for offer in state.offers if offer.sender == seat]
        to_me, from_me = self._number(received, "to you"), self._number(sent, "of yours")
        none_received = None if received else "No offer to you is open."
        cannot_offer = self._cannot_pay() or (None if hand else "You have no cards to trade.")
        if len(sent) >= MAX_OPEN_OFFERS:
            cannot_offer = f"You have {MAX_OPEN_OFFERS} offers open. Withdraw one first."
        yield Command(
            "offer",
            "Offer cards in private, for as many of theirs.",
            [
                Choice("name", others, self.dealer.seat_names, "{} can't trade with you."),
                *terms,
            ],
            aliases=("trade", "swap"),
            check=self._check_offer,
            barred=cannot_offer,
            final=False,
            names_object=True,
        )
        yield Command(
            "accept",
            f"Make the Trade, and pay the Dealer {counted(FEE, 'point')}.",
            [to_me],
            aliases=("accept offer",),
            check=self._check_acceptance,
            barred=none_received or self._cannot_pay(),
            final=False,
            names_object=True,
        )
        yield Command(
            "counter",
            "Decline an offer, and make one back.",
            [to_me, *terms],
            aliases=("counter offer", "counteroffer"),
            check=self._check_counter,
            barred=none_received or cannot_offer,
            final=False,
            names_object=True,
        )
        yield Command(
            "decline",
            "Turn an offer down.",
            [to_me],
            aliases=("decline offer", "reject", "reject offer"),
            barred=none_received,
            final=False,
            names_object=True,
        )
        yield Command(
            "withdraw",
            "Take back an offer of yours.",
            [from_me],
            aliases=("withdraw offer", "cancel", "cancel offer"),
            barred=None if sent else "No offer of yours is open.",
            final=False,
            names_object=True,
        )

    def _number(self, offers: Sequence[Offer], whose: str) -> Numbered:
        numbers = [offer.numbers[self.seat] for offer in offers]
        return Numbered("offer", numbers, f"No open offer {whose} has the number {{}}.")

    def _cannot_pay(self) -> str | None:
        if self.dealer.balance(self.seat, POINTS) < FEE:
            return "You have no point to pay the Dealer's fee."
        return None

    def _check_offer(self, name: str, yours: Sequence[str], theirs: Sequence[str]) -> str | None:
        if len(yours) != len(theirs):
            return f"A Trade swaps equal numbers of cards, not {len(yours)} for {len(theirs)}."
        if sorted(yours) == sorted(theirs):
            return "Identical cards are interchangeable, so that Trade would change nothing."
        if not self.dealer.cards(name, PACK):
            return f"{name} has no cards to trade."
        if twin := find_offer(self.state, self.seat, name, yours, theirs):
            return f"That is your offer {twin.numbers[self.seat]}, which is still open."
        return None

    def _check_acceptance(self, offer: int) -> str | None:
        lacking = _lacking(self.dealer, self.seat, _numbered(self.state, self.seat, offer).wants)
        return f"Offer {offer} asks for {listing(lacking)}, which you lack." if lacking else None

    def _check_counter(self, offer: int, yours: Sequence[str], theirs: Sequence[str]) -> str | None:
        return self._check_offer(_numbered(self.state, self.seat, offer).sender, yours, theirs)


def find_offer(
    state: PookerState, sender: str, recipient: str, gives: Sequence[str], wants: Sequence[str]
) -> Offer | None:
    terms = (sender, recipient, sorted(gives), sorted(wants))
    for offer in state.offers:
        if (offer.sender, offer.recipient, sorted(offer.gives), sorted(offer.wants)) == terms:
            return offer
    return None


def play(state: PookerState, dealer: Dealer, move: Move) -> None:
    seat = move.seat
    if move.verb == "offer":
        _notify(state, dealer, seat, move["name"], move["yours"], move["theirs"])
        return
    offer = _numbered(state, seat, move["offer"])
    if move.verb == "accept":
        _trade(state, dealer, offer)
    elif move.verb == "counter":
        if find_offer(state, offer.sender, seat, move["theirs"], move["yours"]) is not offer:
            _close(state, dealer, offer, f"is countered by {seat}")
        _notify(state, dealer, seat, offer.sender, move["yours"], move["theirs"])
    else:
        how = "declined" if move.verb == "decline" else "withdrawn"
        _close(state, dealer, offer, f"is {how} by {seat}", urgent=move.verb == "decline")


def _notify(
    state: PookerState,
    dealer: Dealer,
    sender: str,
    recipient: str,
    gives: Sequence[str],
    wants: Sequence[str],
) -> None:
    if mirrored := find_offer(state, recipient, sender, wants, gives):
        _trade(state, dealer, mirrored)
        return
    numbers = {seat: dealer.number(offers_of(seat)) for seat in (sender, recipient)}
    state.offers_made[sender] = state.offers_made.get(sender, 0) + 1
    state.offers.append(Offer(sender, recipient, list(gives), list(wants), numbers))
    given, wanted = " ".join(gives), " ".join(wants)
    dealer.tell(f"Offer {numbers[sender]}: you offer {recipient} {given} for {wanted}.", to=sender)
    text = f"Offer {numbers[recipient]}: {sender} offers you {given} for your {wanted}."
    dealer.tell(text, to=recipient, urgent=True)


def _trade(state: PookerState, dealer: Dealer, offer: Offer) -> None:
    state.offers.remove(offer)
    state.trades += 1
    memo = f"Trade {state.trades}: {offer.sender} and {offer.recipient}"
    dealer.tell(f"{offer.sender} and {offer.recipient} trade, and each pay the fee.", to=EVERYONE)
    for giver, taker, cards, others in (
        (offer.sender, offer.recipient, offer.gives, offer.wants),
        (offer.recipient, offer.sender, offer.wants, offer.gives),
    ):
        for card in cards:
            dealer.transfer(giver, taker, card, 1, "trade", memo)
        dealer.transfer(giver, state.collector, POINTS, FEE, "fee", memo)
        text = f"You give {taker} {' '.join(cards)}, and get {' '.join(others)}."
        dealer.tell(text, to=giver, urgent=giver == offer.sender)


def _close(
    state: PookerState, dealer: Dealer, offer: Offer, how: str, urgent: bool = False
) -> None:
    state.offers.remove(offer)
    for seat, number in offer.numbers.items():
        dealer.tell(f"Offer {number} {how}.", to=seat, urgent=urgent and seat == offer.sender)


def lapse_offers(state: PookerState, dealer: Dealer) -> None:
    """Close every offer that could not be honoured, so that accepting an open one never fails."""
    for offer in list(state.offers):
        if (
            state.showdown
            or not all(seat in state.players for seat in offer.numbers)
            or dealer.balance(offer.sender, POINTS) < FEE
            or _lacking(dealer, offer.sender, offer.gives)
        ):
            _close(state, dealer, offer, "lapses")
