"""What a player of Cold War, Hot Nukes can see."""

from collections import Counter
from dataclasses import dataclass
from functools import lru_cache

from service.engine import Dealer, listing
from service.games.cold_war.board import (
    NUMBERS,
    POINT_DECK,
    POOL,
    ColdWarState,
    Project,
    Side,
)
from service.games.cold_war.cards import POINT_VALUES, WORKER, Card, Effect

NATIONS = ("USA", "USSR")


@dataclass(frozen=True)
class CardView:
    name: str
    type: str
    effect: Effect
    copies: int
    cost: int
    limit: int
    workers: int
    text: str


@dataclass(frozen=True)
class ProjectView:
    number: int
    workers: int
    face_up: bool
    spied: bool
    # None where the viewer has not seen it.
    card: str | None


@dataclass(frozen=True)
class SideView:
    nation: str
    projects: list[ProjectView]
    free_numbers: list[int]
    missiles: int
    new_workers: int
    hand_size: int
    # Cards over the hand limit.
    excess: int
    deck_size: int
    discards: dict[str, int]
    point_cards: int
    # None where the viewer may not see them. The end of the game shows all points.
    points: list[int] | None
    hand: list[str] | None


@dataclass(frozen=True)
class ColdWarView:
    seat: str | None
    turn: int
    peace: int
    war: bool
    pool: int
    point_deck: int
    sides: dict[str, SideView]
    cards: dict[str, CardView]


def build_view(state: ColdWarState, dealer: Dealer, seat: str | None) -> ColdWarView:
    return ColdWarView(
        seat=seat,
        turn=state.turns + 1,
        peace=state.peace,
        war=state.war,
        pool=dealer.balance(POOL, WORKER),
        point_deck=dealer.count(POINT_DECK, POINT_VALUES),
        sides={owner: _side(Side(state, dealer, owner), seat) for owner in dealer.seats},
        cards={key: _card(card) for key, card in dealer.options["cards"].items()},
    )


@lru_cache(maxsize=1024)
def _card(card: Card) -> CardView:
    figures = (card.copies, card.cost, card.limit, card.workers)
    return CardView(card.name, card.type, card.effect, *figures, card.text)


def _side(side: Side, viewer: str | None) -> SideView:
    dealer, own = side.dealer, viewer == side.seat
    projects, hand = side.projects, side.hand
    taken = [project.number for project in projects]
    points = [POINT_VALUES[card] for card in side.points]
    return SideView(
        nation=NATIONS[dealer.seats.index(side.seat)],
        projects=[_project(side, project, viewer) for project in projects],
        free_numbers=[number for number in NUMBERS if number not in taken],
        missiles=side.missiles,
        new_workers=side.new_workers,
        hand_size=len(hand),
        excess=side.excess,
        deck_size=dealer.count(side.draw_pile, side.deck),
        discards=dict(Counter(dealer.cards(side.discard_pile, side.deck))),
        point_cards=len(points),
        points=points if own or dealer.books.result else None,
        hand=hand if own else None,
    )


def _project(side: Side, project: Project, viewer: str | None) -> ProjectView:
    spied = project.account in side.state.spied
    known = project.face_up or viewer == side.seat or (spied and viewer is not None)
    card = project.card.key if known else None
    return ProjectView(project.number, project.workers, project.face_up, spied, card)


def describe_deck(view: ColdWarView) -> str:
    # No line opens with a card's name, which might read as a command.
    lines = []
    for key, card in view.cards.items():
        lines.append(f"{card.copies} x {card.name} ({card.type}): cost {card.cost}, {card.text}")
        piles = {seat: side.discards.get(key) for seat, side in view.sides.items()}
        if gone := [f"{copies} of {seat}'s" for seat, copies in piles.items() if copies]:
            lines.append(f"   (in the discards: {listing(gone)})")
    return "\n".join(lines)
