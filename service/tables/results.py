"""A finished game's result as it now stands, and how long it can be disputed."""

import json
from dataclasses import replace
from datetime import datetime, timedelta

from service.engine import listing
from service.engine.dealer import Result
from service.engine.match import Match
from service.store.models import Table

DISPUTABLE_FOR = timedelta(days=14)


def result_of(table: Table, match: Match) -> Result | None:
    """Whatever shows the winners asks here, since a ruling may have corrected them."""
    if not match.result or table.corrected_winners is None:
        return match.result
    winners = json.loads(table.corrected_winners)
    correction = f"A ruling has since corrected the result. {who_wins(winners)}"
    return replace(match.result, winners=winners, reason=f"{match.result.reason} {correction}")


def who_wins(winners: list[str]) -> str:
    return f"{listing(winners) or 'Nobody'} {'share the win' if winners[1:] else 'wins'}."


def disputable_until(table: Table) -> datetime | None:
    """None while the game runs, and for a practice game."""
    return table.closed_at + DISPUTABLE_FOR if table.closed_at and not table.is_practice else None


def takes_disputes(table: Table, now: datetime) -> bool:
    until = disputable_until(table)
    return not table.is_practice and (until is None or now < until)
