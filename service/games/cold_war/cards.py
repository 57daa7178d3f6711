"""What a card is, and the house deck."""

import re
import unicodedata
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

from service.engine import counted


class Effect(StrEnum):
    PEACE = "peace"
    VICTORY = "victory"
    SHELTER = "shelter"
    NUCLEAR = "nuclear"
    SPY = "spy"
    SABOTAGE = "sabotage"
    COUNTER = "counter"
    POWER = "power"
    LABOUR = "labour"


# The book's five types of card, and what a card of each may do.
TYPES = {
    "Peace": (Effect.PEACE,),
    "Victory": (Effect.VICTORY, Effect.SHELTER),
    "Nuclear": (Effect.NUCLEAR,),
    "Covert": (Effect.SPY, Effect.SABOTAGE, Effect.COUNTER),
    "Production": (Effect.POWER, Effect.LABOUR),
}


@dataclass(frozen=True)
class Card:
    name: str
    effect: Effect
    copies: int
    cost: int
    limit: int = 0
    # The extra workers that a Production card gives.
    workers: int = 0

    @cached_property
    def key(self) -> str:
        """The name as the log and the books hold it, such as "united-nations"."""
        folded = unicodedata.normalize("NFKC", self.name).casefold()
        return "-".join(re.findall(r"[^\W_]+", re.sub("['’]", "", folded)))

    @cached_property
    def type(self) -> str:
        return next(name for name, effects in TYPES.items() if self.effect in effects)

    @cached_property
    def text(self) -> str:
        extra = counted(self.workers, "more worker")
        return {
            Effect.PEACE: f"up to {self.limit} Peace",
            Effect.VICTORY: f"up to {counted(self.limit, 'point card')}",
            Effect.SHELTER: f"up to {counted(self.limit, 'point card')} at the end",
            Effect.NUCLEAR: f"up to {counted(self.limit, 'missile')}",
            Effect.SPY: "see their projects",
            Effect.SABOTAGE: "destroy a project",
            Effect.COUNTER: "stop a spy or sabotage",
            Effect.POWER: f"{extra} a turn",
            Effect.LABOUR: f"{extra} now",
        }[self.effect]

    def output(self, workers: int) -> int:
        """The workers that count, once the Completion cost is paid."""
        return max(min(workers - self.cost, self.limit), 0)


class Deck(dict[str, Card]):
    """One side's cards by key, in the order of their list. It is never changed."""

    def __init__(self, *cards: Card) -> None:
        super().__init__((card.key, card) for card in cards)
        self.key = tuple((card.key, card.name) for card in cards)

    def has(self, effect: Effect) -> bool:
        return any(card.effect is effect for card in self.values())


# Only United Nations and Victory Monument have their figures from the book.
HOUSE_DECK = Deck(
    Card("United Nations", Effect.PEACE, copies=2, cost=1, limit=5),
    Card("Summit", Effect.PEACE, copies=4, cost=1, limit=2),
    Card("Victory Monument", Effect.VICTORY, copies=4, cost=1, limit=3),
    Card("Moon Landing", Effect.VICTORY, copies=2, cost=2, limit=6),
    Card("Fallout Shelter", Effect.SHELTER, copies=2, cost=2, limit=3),
    Card("Bomber Wing", Effect.NUCLEAR, copies=4, cost=1, limit=2),
    Card("Missile Silo", Effect.NUCLEAR, copies=3, cost=2, limit=5),
    Card("Spy Operation", Effect.SPY, copies=2, cost=1),
    Card("Sabotage", Effect.SABOTAGE, copies=2, cost=2),
    Card("Counter Intelligence", Effect.COUNTER, copies=3, cost=1),
    Card("Nuclear Power", Effect.POWER, copies=2, cost=3, workers=1),
    Card("Overtime", Effect.LABOUR, copies=2, cost=1, workers=2),
)

# A card's key never has an underscore, so no card list can clash with these assets.
WORKER = "worker_disc"
POINT_VALUES = {"points_1": 1, "points_2": 2, "points_3": 3}
POINT_COPIES = {"points_1": 22, "points_2": 11, "points_3": 4}
WORKERS = 50
