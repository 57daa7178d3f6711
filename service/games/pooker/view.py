"""What a seat at a Pooker table can see."""

from collections import Counter
from dataclasses import dataclass

from service.engine import DECK, PACK, Command, Dealer
from service.games.pooker.best import best
from service.games.pooker.scoring import SCORES, Arrangement, describe, name_of, total
from service.games.pooker.state import POINTS, Motion, Offer, PookerState


@dataclass(frozen=True)
class Standing:
    points: int
    cards: int
    ready: bool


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


def view(
    state: PookerState,
    dealer: Dealer,
    seat: str | None,
    rounds: int | None = None,
    target: int | None = None,
) -> PookerView:
    players = {
        name: Standing(
            dealer.balance(name, POINTS), dealer.count(name, PACK), ready=name in state.ready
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
    )


def _seen(offer: Offer, seat: str, hand: list[str]) -> SeenOffer:
    number = offer.numbers[seat]
    if offer.sender == seat:
        return SeenOffer(number, offer.recipient, True, offer.gives, offer.wants, [])
    lacking = list((Counter(offer.wants) - Counter(hand)).elements())
    return SeenOffer(number, offer.sender, False, offer.wants, offer.gives, lacking)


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
