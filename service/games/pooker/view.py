"""What a seat at a Pooker table can see."""

from dataclasses import dataclass, field

from service.engine import DECK, PACK, Command, Dealer
from service.games.pooker.best import best
from service.games.pooker.scoring import SCORES, Arrangement, describe, name_of, total
from service.games.pooker.state import POINTS, Motion, Notice, Offer, OpenOffer, PookerState
from service.games.pooker.wants import LOOSE, lacking, meets, spelt, ways


@dataclass(frozen=True)
class Standing:
    points: int
    cards: int
    ready: bool
    bot: bool


@dataclass(frozen=True)
class SeenOffer:
    """An offer from the viewer's side, whoever made it."""

    number: int
    other: str
    mine: bool
    give: list[str]
    take: list[str]
    # The cards to give that the viewer does not hold.
    lacking: list[str]
    # Where it asks for any card of a kind: the viewer's cards that could go into it.
    choices: list[str]


@dataclass(frozen=True)
class SeenOpenOffer:
    """From its sender's side if it is the viewer's, and otherwise from a taker's."""

    label: str
    sender: str
    round: int
    mine: bool
    give: list[str]
    take: list[str]
    lacking: list[str]
    choices: list[str]


@dataclass(frozen=True)
class Showing:
    hands: list[list[str]]
    # What each hand is, as a key of the view's `scores`.
    names: list[str]
    score: int


@dataclass(frozen=True)
class SeenShowdown:
    declarer: str | None
    last: bool
    shown: dict[str, Showing]


@dataclass(frozen=True)
class PookerView:
    round: int
    # The last round and the winning score, where the table has them.
    rounds: int | None
    target: int | None
    dealer: str
    dealer_points: int
    deck: int
    sealed: bool
    players: dict[str, Standing]
    motion: Motion | None
    showdown: SeenShowdown | None
    # This round's Showdown, once it is over.
    settled: dict[str, Showing]
    scores: dict[str, int]
    # None for anyone who is not playing.
    hand: list[str] | None
    best: Showing | None
    offers: list[SeenOffer]
    offers_made: int
    open_market: bool = False
    open_offers: list[SeenOpenOffer] = field(default_factory=list)
    notices: dict[str, Notice] = field(default_factory=dict)


def view(
    state: PookerState,
    dealer: Dealer,
    seat: str | None,
    rounds: int | None = None,
    target: int | None = None,
) -> PookerView:
    bots = [*dealer.books.bots, *dealer.books.minded]
    players = {
        name: Standing(
            dealer.balance(name, POINTS),
            dealer.count(name, PACK),
            name in state.ready,
            name in bots,
        )
        for name in state.players
    }
    hand = dealer.cards(seat, PACK) if seat and seat in players else None
    return PookerView(
        round=state.round,
        rounds=rounds,
        target=target,
        dealer=state.collector,
        dealer_points=dealer.balance(state.collector, POINTS),
        deck=dealer.count(DECK, PACK),
        sealed=state.sealed,
        players=players,
        motion=state.motion and Motion(state.motion.mover, dict(state.motion.votes)),
        showdown=_showdown(state, seat),
        settled={name: _showing(hands) for name, hands in state.settled.items()},
        scores=dict(SCORES),
        hand=hand,
        best=None if hand is None else _showing(best(hand)),
        offers=[
            _seen(offer, seat, hand or [])
            for offer in state.offers
            if seat and seat in offer.numbers
        ],
        offers_made=state.offers_made.get(seat or "", 0),
        open_market=state.open_market,
        open_offers=[_seen_open(offer, seat, hand) for offer in state.open_offers],
        notices={name: Notice([*n.wants], [*n.has]) for name, n in state.notices.items()},
    )


def _seen(offer: Offer, seat: str, hand: list[str]) -> SeenOffer:
    number = offer.numbers[seat]
    if offer.sender == seat:
        return SeenOffer(number, offer.recipient, True, offer.gives, offer.wants, [], [])
    short, choices = lacking(hand, offer.wants), _choices(offer, hand)
    return SeenOffer(number, offer.sender, False, offer.wants, offer.gives, short, choices)


def _seen_open(offer: OpenOffer, seat: str | None, hand: list[str] | None) -> SeenOpenOffer:
    heading = (offer.label, offer.sender, offer.round)
    if offer.sender == seat:
        return SeenOpenOffer(*heading, True, offer.gives, offer.wants, [], [])
    short, choices = lacking(hand or [], offer.wants), _choices(offer, hand or [])
    return SeenOpenOffer(*heading, False, offer.wants, offer.gives, short, choices)


def _choices(offer: Offer | OpenOffer, hand: list[str]) -> list[str]:
    loose = [want for want in offer.wants if want in LOOSE]
    usable = {card for way in ways(hand, offer.wants, offer.gives) for card in way}
    return [card for card in hand if card in usable and any(meets(card, w) for w in loose)]


def _showing(hands: Arrangement) -> Showing:
    return Showing(list(map(list, hands)), list(map(name_of, hands)), total(hands))


def _showdown(state: PookerState, seat: str | None) -> SeenShowdown | None:
    if not state.showdown:
        return None
    shown = {
        name: _showing(hands)
        for name, hands in state.showdown.shown.items()
        if name in state.players and (name == seat or not state.sealed)
    }
    return SeenShowdown(state.showdown.declarer, state.closing, shown)


def best_inquiry(seen: PookerView) -> Command:
    def answer() -> str:
        hands = best(seen.hand or [])
        if not hands:
            return "No arrangement of your cards scores anything."
        return f"Your best arrangement scores {total(hands)}: {describe(hands)}."

    return Command("best", "Get your highest-scoring arrangement.", answer=answer)


def describe_offer(view: PookerView, slot: str, value: object) -> str:
    for offer in view.offers:
        if (slot, value) == ("offer", offer.number):
            return f"one {'to' if offer.mine else 'from'} {offer.other}, {_terms(offer)}"
    for posted in view.open_offers:
        if (slot, value) == ("label", posted.label):
            return f"an offer from {'you' if posted.mine else posted.sender}, {_terms(posted)}"
    return ""


def _terms(offer: SeenOffer | SeenOpenOffer) -> str:
    return f"in which you give {spelt(offer.give)} and get {spelt(offer.take)}"
