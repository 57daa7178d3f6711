"""Where the cards and workers lie, and one side's handling of its own."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from service.engine import Dealer
from service.games.cold_war.cards import POINT_VALUES, WORKER, Card, Deck, Effect

POOL = "table:pool"
POINT_DECK = "table:points"
NUMBERS = (1, 2, 3, 4, 5)
HAND_LIMIT = 6
WORLD_PEACE = 10


@dataclass
class ColdWarState:
    player: str
    turns: int = 0
    peace: int = 0
    war: bool = False
    # Accounts of projects that are face up, and of those that the opponent has spied on.
    face_up: list[str] = field(default_factory=list)
    spied: list[str] = field(default_factory=list)
    # This turn's draw, since a missed deadline discards the newest cards.
    drawn: list[str] = field(default_factory=list)
    # The seats that have asked to choose which Victory Point card a missile takes.
    choosers: list[str] = field(default_factory=list)


class Project(NamedTuple):
    """`account` holds the card and the workers on it."""

    number: int
    account: str
    card: Card
    workers: int
    face_up: bool

    @property
    def label(self) -> str:
        return f"#{self.number} {self.card.name}"

    @property
    def paid_for(self) -> bool:
        return not self.face_up and self.workers >= self.card.cost


class Side:
    """A seat's own account holds its hand, its Victory Point cards and its new workers."""

    def __init__(self, state: ColdWarState, dealer: Dealer, seat: str) -> None:
        self.state, self.dealer, self.seat = state, dealer, seat
        self.deck: Deck = dealer.options["cards"]
        self.draw_pile = f"{seat}:deck"
        self.discard_pile = f"{seat}:discard"
        self.lost_points = f"{seat}:lost"

    @property
    def opponent(self) -> "Side":
        return Side(self.state, self.dealer, self.dealer.left_of(self.seat))

    @property
    def hand(self) -> list[str]:
        return self.dealer.cards(self.seat, self.deck)

    @property
    def excess(self) -> int:
        return max(len(self.hand) - HAND_LIMIT, 0)

    @property
    def newest_excess(self) -> list[str]:
        still_held = Counter(self.state.drawn[::-1]) & Counter(self.hand)
        return list(still_held.elements())[: self.excess]

    @property
    def points(self) -> list[str]:
        """Victory Point cards, lowest first."""
        return self.dealer.cards(self.seat, POINT_VALUES)

    @property
    def score(self) -> int:
        return sum(POINT_VALUES[card] for card in self.points)

    @property
    def new_workers(self) -> int:
        return self.dealer.balance(self.seat, WORKER)

    def account(self, number: int) -> str:
        return f"{self.seat}:project{number}"

    @property
    def projects(self) -> list[Project]:
        return [project for number in NUMBERS if (project := self._at(number))]

    def project(self, number: int | str) -> Project:
        project = self._at(int(number))
        assert project
        return project

    def _at(self, number: int) -> Project | None:
        account = self.account(number)
        workers = self.dealer.balance(account, WORKER)
        for key in self.dealer.cards(account, self.deck):
            return Project(number, account, self.deck[key], workers, account in self.state.face_up)
        return None

    @property
    def face_down(self) -> list[Project]:
        return [project for project in self.projects if not project.face_up]

    def completed(self, effect: Effect) -> list[Project]:
        return [p for p in self.projects if p.face_up and p.card.effect is effect]

    def ready(self, effect: Effect) -> list[Project]:
        return [p for p in self.projects if p.paid_for and p.card.effect is effect]

    @property
    def missiles(self) -> int:
        return sum(weapon.workers for weapon in self.completed(Effect.NUCLEAR))

    @property
    def has_work_in_hand(self) -> bool:
        """Whether, for all that the opponent can see, a project might be ready."""
        return any(project.workers for project in self.face_down)

    @property
    def exposed(self) -> list[Project]:
        """What Sabotage or a missile may be aimed at."""
        return [p for p in self.projects if not p.face_up or p.card.effect is Effect.POWER]

    def draw_cards(self, count: int) -> list[str]:
        drawn = []
        for _ in range(count):
            if not self.dealer.count(self.draw_pile, self.deck):
                for key in self.dealer.cards(self.discard_pile, self.deck):
                    self.dealer.transfer(self.discard_pile, self.draw_pile, key, 1, "shuffle")
            if self.dealer.count(self.draw_pile, self.deck):
                drawn.append(self.dealer.draw(self.draw_pile, self.seat, self.deck))
        return drawn

    def draw_points(self, count: int) -> list[int]:
        count = min(count, self.dealer.count(POINT_DECK, POINT_VALUES))
        drawn = [self.dealer.draw(POINT_DECK, self.seat, POINT_VALUES) for _ in range(count)]
        return sorted(POINT_VALUES[card] for card in drawn)

    def take_workers(self, count: int) -> int:
        count = min(count, self.dealer.balance(POOL, WORKER))
        self.dealer.transfer(POOL, self.seat, WORKER, count, "hire")
        return count

    def return_workers(self, account: str, count: int) -> None:
        self.dealer.transfer(account, POOL, WORKER, count, "return")

    def clear(self, project: Project) -> None:
        """The card goes to the discards, and its workers to the Worker Pool."""
        self.return_workers(project.account, project.workers)
        self.dealer.transfer(project.account, self.discard_pile, project.card.key, 1, "discard")
        for marked in (self.state.face_up, self.state.spied):
            if project.account in marked:
                marked.remove(project.account)
