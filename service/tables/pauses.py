"""Stop a table's clock, and start it again."""

from service.engine import EVERYONE
from service.store.models import OpenQuestion
from service.tables.sitting import Sitting


def stop_clock(sitting: Sitting, status: str, news: str) -> None:
    """`status` is "paused" or "dormant"."""
    sitting.table.status, sitting.table.stopped_at = status, sitting.now
    sitting.match.dealer.tell(news, to=EVERYONE, urgent=True)
    sitting.host("pause", {"cause": status})


def start_clock(sitting: Sitting, news: str) -> None:
    """Deadlines go on from where they stopped. After a sleep they start afresh."""
    table, deadlines = sitting.table, sitting.deadlines
    lost = sitting.now - (table.stopped_at or sitting.now)
    for question in sitting.match.questions:
        row = deadlines.rows[question.ask.seat, question.key]
        if table.status == "dormant":
            deadlines.restart(row, question)
        else:
            _resume(sitting, row)
        deadlines.fresh.add((row.seat, row.key))
    table.status, table.stopped_at, table.unanswered = "playing", None, 0
    sitting.match.dealer.tell(news, to=EVERYONE, urgent=True)
    sitting.host("resume", {"seconds": round(lost.total_seconds())})


def _resume(sitting: Sitting, row: OpenQuestion) -> None:
    stopped = max(sitting.table.stopped_at or sitting.now, row.opened_at)
    sitting.deadlines.move(row, sitting.now - stopped)
    # An outage during the pause cost nothing.
    row.credited_to = sitting.now
