"""The rules that a table will start with, for those who are deciding whether to join it."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from service.engine import Dealer, Paper
from service.engine.dealer import Books
from service.engine.game import AnyGame
from service.games import find_game
from service.store.models import Table

_RULESET = "ruleset"


def rules_path(game: AnyGame, table: Table, rule_book: str = "") -> str:
    """A game whose archive has a ruleset is played by the table's own rules."""
    has_own = any(lookup.verb == _RULESET and lookup.open_to_all for lookup in game.lookups)
    return f"/t/{table.id}/{_RULESET}" if has_own else rule_book or f"/rules/{game.name}"


@dataclass(frozen=True)
class FoundingArchive:
    """What the rules will file as the game starts. Nothing is stored."""

    filed: Sequence[Paper]

    @classmethod
    def of(cls, table: Table) -> "FoundingArchive":
        game = find_game(table.game, table.version)
        # The table's own seed would give away its dice.
        dealer = Dealer(Books([], []), game.parse_options(json.loads(table.options)), bytes(32))
        game.setup(dealer)
        at = table.created_at.isoformat()
        return cls([Paper(p.shelf, p.name, p.facts, at) for p in dealer.effects.papers])

    def papers(self, shelf: str, name: str | None = None) -> Sequence[Paper]:
        return [p for p in self.filed if p.shelf == shelf and name in (None, p.name)]

    def latest(self, shelf: str, words: str, limit: int) -> Sequence[Sequence[Paper]]:
        """No business has been done yet."""
        return []
