"""The rule "Pooker: Trading": private offers, and the Trade once both sides name the same one."""

from collections.abc import Iterator, Sequence

from service.engine import PACK, Choice, Command, Dealer, Move, Numbered, Worded, counted
from service.games.pooker.appraisal import sensible_swap, spares
from service.games.pooker.state import POINTS, Offer, PookerState
from service.games.pooker.trade import FEE, Side, check_terms, swap
from service.games.pooker.wants import lacking, meets, spelt, ways

MAX_OPEN_OFFERS = 20
VERBS = ("offer", "accept", "counter", "decline", "withdraw")


def offers_of(seat: str) -> str:
    """The series that numbers this seat's offers, sent and received."""
    return f"offer:{seat}"


def _numbered(state: PookerState, seat: str, number: int) -> Offer:
    return next(offer for offer in state.offers if offer.numbers.get(seat) == number)


class Trader(Side):
    """One seat's commands for private offers."""

    def commands(self) -> Iterator[Command]:
        state, seat, terms = self.state, self.seat, self.terms()
        others = [other for other in state.players if other != seat]
        received = [offer for offer in state.offers if offer.recipient == seat]
        sent = [offer for offer in state.offers if offer.sender == seat]
        to_me, from_me = self._number(received, "to you"), self._number(sent, "of yours")
        numbered = [(offer.numbers[seat], offer) for offer in received]
        none_received = None if received else "No offer to you is open."
        cannot_offer = self.cannot_offer()
        if len(sent) >= MAX_OPEN_OFFERS:
            cannot_offer = f"You have {MAX_OPEN_OFFERS} offers open. Withdraw one first."
        loosely = ': KH, "any 8" or "any diamond"' if state.open_market else ""
        yield Command(
            "offer",
            Worded(
                f"Offer cards in private, for as many of theirs{loosely}.",
                tapped="Offer one player a swap, in private.",
            ),
            [
                Choice(
                    "name",
                    others,
                    self.dealer.seat_names,
                    "{} can't trade with you.",
                    label="Trade with",
                ),
                *terms,
            ],
            aliases=("trade", "swap"),
            cues=("give", "exchange", "in return for", "how about", "would you take", "propose"),
            examples=self._sensible_offers(others) if state.open_market else [],
            check=self._check_offer,
            barred=cannot_offer,
            final=False,
            names_object=True,
        )
        yield Command(
            "accept",
            f"Make the Trade, and pay the Dealer {counted(FEE, 'point')}.",
            [to_me, self.payment()] if state.open_market else [to_me],
            aliases=("accept offer",),
            cues=("deal", "done deal", "agreed", "yes please", "take it", "sounds good", "sold"),
            legal=self.acceptances(numbered) if state.open_market else None,
            check=self._check_acceptance,
            barred=none_received or self.cannot_pay(),
            final=False,
            names_object=True,
        )
        yield Command(
            "counter",
            "Decline an offer, and make one back.",
            [to_me, *terms],
            aliases=("counter offer", "counteroffer"),
            cues=("instead", "how about", "what about", "rather give", "back", "in response"),
            examples=self._sensible_counters(received) if state.open_market else [],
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
            cues=("no thanks", "no thank you", "no deal", "not interested", "refuse", "turn down"),
            barred=none_received,
            final=False,
            names_object=True,
        )
        yield Command(
            "withdraw",
            "Take back an offer of yours.",
            [from_me],
            aliases=("withdraw offer", "cancel", "cancel offer"),
            cues=("take back", "retract", "rescind", "off the table", "pull my offer"),
            barred=None if sent else "No offer of yours is open.",
            final=False,
            names_object=True,
        )

    def _number(self, offers: Sequence[Offer], whose: str) -> Numbered:
        numbers = [offer.numbers[self.seat] for offer in offers]
        return Numbered("offer", numbers, f"No open offer {whose} has the number {{}}.")

    def _sensible_offers(self, others: Sequence[str]) -> list[str]:
        """It goes to a player whose notice wants the card, if there is one."""
        if not (idea := sensible_swap(self.hand)):
            return []
        give, want = idea
        notices = self.state.notices.items()
        keen = [name for name, notice in notices if any(meets(give, w) for w in notice.wants)]
        names = sorted(others, key=lambda name: name not in keen)
        free = [name for name in names if not self._check_offer(name, [give], [want])]
        return [f"offer {name} {give} for {want}" for name in free[:1]]

    def _sensible_counters(self, received: Sequence[Offer]) -> list[str]:
        """Spare cards for the same ones, which the other side is known to hold."""
        spare, moves = spares(self.hand, []), []
        for offer in received:
            others = [card for card in spare if not any(meets(card, w) for w in offer.wants)]
            number, give = offer.numbers[self.seat], others[: len(offer.gives)]
            if not self._check_counter(number, give, offer.gives):
                moves.append(f"counter {number} {' '.join(give)} for {' '.join(offer.gives)}")
        return moves[:1]

    def _check_offer(self, name: str, yours: Sequence[str], theirs: Sequence[str]) -> str | None:
        if reason := check_terms(yours, theirs):
            return reason
        if not self.dealer.cards(name, PACK):
            return f"{name} has no cards to trade."
        if twin := _twin(self.state, self.seat, name, yours, theirs):
            return f"That is your offer {twin.numbers[self.seat]}, which is still open."
        return None

    def _check_acceptance(self, offer: int, cards: Sequence[str] | None = None) -> str | None:
        return self.cannot_fill(offer, _numbered(self.state, self.seat, offer), cards)

    def _check_counter(self, offer: int, yours: Sequence[str], theirs: Sequence[str]) -> str | None:
        return self._check_offer(_numbered(self.state, self.seat, offer).sender, yours, theirs)


def _twin(
    state: PookerState, sender: str, recipient: str, gives: Sequence[str], wants: Sequence[str]
) -> Offer | None:
    terms = (sender, recipient, sorted(gives), sorted(wants))
    for offer in state.offers:
        if (offer.sender, offer.recipient, sorted(offer.gives), sorted(offer.wants)) == terms:
            return offer
    return None


def _mirror(
    state: PookerState, sender: str, recipient: str, gives: Sequence[str], wants: Sequence[str]
) -> Offer | None:
    """The first offer from the other side that names the same Trade."""
    for offer in state.offers:
        if (offer.sender, offer.recipient, len(offer.gives)) != (recipient, sender, len(gives)):
            continue
        if ways(gives, offer.wants, offer.gives) and ways(offer.gives, wants, gives):
            return offer
    return None


def play(state: PookerState, dealer: Dealer, move: Move) -> None:
    seat = move.seat
    if move.verb == "offer":
        _notify(state, dealer, seat, move["name"], move["yours"], move["theirs"])
        return
    offer = _numbered(state, seat, move["offer"])
    if move.verb == "accept":
        (cards,) = Side(state, dealer, seat).ways(offer, move.values.get("cards"))
        _trade(state, dealer, offer, cards)
    elif move.verb == "counter":
        if _mirror(state, seat, offer.sender, move["yours"], move["theirs"]) is not offer:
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
    if mirrored := _mirror(state, sender, recipient, gives, wants):
        # The ledger lists the cards in the order of the offer that is accepted.
        (cards,) = ways(gives, mirrored.wants, mirrored.gives)
        _trade(state, dealer, mirrored, cards)
        return
    numbers = {seat: dealer.number(offers_of(seat)) for seat in (sender, recipient)}
    state.offers_made[sender] = state.offers_made.get(sender, 0) + 1
    state.offers.append(Offer(sender, recipient, list(gives), list(wants), numbers))
    given, wanted = " ".join(gives), spelt(wants)
    dealer.tell(f"Offer {numbers[sender]}: you offer {recipient} {given} for {wanted}.", to=sender)
    asked = wanted if wanted.startswith("any") else f"your {wanted}"
    text = f"Offer {numbers[recipient]}: {sender} offers you {given} for {asked}."
    dealer.tell(text, to=recipient, urgent=True)


def _trade(state: PookerState, dealer: Dealer, offer: Offer, cards: Sequence[str]) -> None:
    state.offers.remove(offer)
    swap(state, dealer, offer, offer.recipient, cards)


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
            or lacking(dealer.cards(offer.sender, PACK), offer.gives)
        ):
            _close(state, dealer, offer, "lapses")
