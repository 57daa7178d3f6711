"""Stop a table's clock, and start it again."""

from service.engine import EVERYONE, Move, Refusal
from service.store.models import OpenQuestion, TableStatus
from service.tables.locked_table import LockedTable
from service.tables.status import change_status


def stop_clock(locked: LockedTable, status: TableStatus, news: str) -> None:
    """`status` is "paused" or "dormant"."""
    change_status(locked.table, status, locked.now)
    locked.match.dealer.tell(news, to=EVERYONE, urgent=True)
    locked.log_host_entry("pause", {"cause": status})


def start_clock(locked: LockedTable, news: str) -> None:
    """Deadlines go on from where they stopped. After a sleep they start afresh."""
    table, deadlines = locked.table, locked.deadlines
    lost = locked.now - (table.stopped_at or locked.now)
    for question in locked.match.questions:
        row = deadlines.rows[question.ask.seat, question.key]
        if table.status == TableStatus.DORMANT:
            deadlines.restart(row, question)
        else:
            _resume(locked, row)
        deadlines.fresh.add((row.seat, row.key))
    change_status(table, TableStatus.PLAYING, locked.now)
    table.unanswered = 0
    locked.match.dealer.tell(news, to=EVERYONE, urgent=True)
    locked.log_host_entry("resume", {"seconds": round(lost.total_seconds())})


def _resume(locked: LockedTable, row: OpenQuestion) -> None:
    stopped = max(locked.table.stopped_at or locked.now, row.opened_at)
    locked.deadlines.move(row, locked.now - stopped)
    # An outage during the pause cost nothing.
    row.credited_to = locked.now


def refuse_if_paused(locked: LockedTable, move: Move) -> None:
    """Talk goes on, since a pause is often called so that something can be talked over."""
    game = locked.match.game
    if locked.table.status != TableStatus.PAUSED or not move.question:
        return
    if not game.capabilities.governs_itself:
        raise Refusal(
            'The table is paused. It goes on once everyone has sent "resume".',
            tapped="The table is paused. It goes on once everyone has chosen to resume.",
        )
    if move.verb not in game.talk_verbs:
        raise Refusal(
            "A moderator has paused the table, and no action counts until a moderator ends the "
            "pause. Send it again then. You can still talk."
        )
