"""What sets a practice table apart: its limits, and timers that never run by themselves."""

from datetime import timedelta

from service.engine import CLOCK
from service.engine.commands import Question
from service.engine.match import Match
from service.store.models import Table

KEPT = timedelta(days=2)
# Bots' games of the built-in kinds have had up to 500.
MAX_ENTRIES = 3000


def is_too_long(table: Table) -> bool:
    return table.is_practice and table.last_seq >= MAX_ENTRIES


def timer_to_skip(match: Match) -> Question | None:
    """One that the game is waiting for, while no seat owes a move."""
    return None if match.awaited() else next(iter(match.questions_for(CLOCK)), None)


def idle_timer(match: Match) -> Question | None:
    """One that nobody could use the time of."""
    people = (seat for seat in match.dealer.seats if not match.is_bot(seat))
    may_act = any(not q.ask.any_time for seat in people for q in match.questions_for(seat))
    return None if may_act else timer_to_skip(match)
