"""One act of a moderator, and what all acts have in common."""

from dataclasses import dataclass
from typing import Any

from service.engine import EVERYONE, Refusal
from service.store.models import Seat
from service.tables.locked_table import LockedTable
from service.tables.moderators import title_of


@dataclass
class ActContext:
    locked: LockedTable
    moderator: Seat
    reason: str

    def announce(self, deed: str, verb: str, **detail: Any) -> None:
        self.tell(deed)
        self.locked.log.append(verb, {**detail, "reason": self.reason}, actor=self.moderator.name)
        self.locked.store_effects()

    def tell(self, deed: str) -> None:
        # Players whose seats a bot minds, or whom this act removes, hear of it too.
        self.locked.notify_even_if_bot.update(self.locked.match.dealer.contenders)
        self.locked.match.dealer.tell(
            f"{title_of(self.moderator)} {deed}. Reason: {self.reason}", to=EVERYONE, urgent=True
        )

    def require_a_neutral(self, deed: str) -> None:
        if self.moderator.dealt_in:
            raise Refusal(f"You play at this table, so only the operator can {deed}.")
