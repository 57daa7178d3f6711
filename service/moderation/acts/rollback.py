"""Taking a game back to an earlier entry."""

from collections.abc import Sequence

from sqlmodel import col, select

from service.audit.stored_log import new_replay
from service.engine import (
    EVERYONE,
    Command,
    Many,
    Number,
    Refusal,
    listing,
)
from service.moderation.context import ActContext
from service.notify.queue import OwedUpdate
from service.store.models import LogEntry, Seat, TableEvent, Via
from service.tables.agreements import forget_consent
from service.tables.archive import mark_undone
from service.tables.checkpoints import number_papers
from service.tables.disputes import follow_rollback
from service.tables.locked_table import LockedTable
from service.tables.orders import Orders


def commands() -> list[Command]:
    entry = Number("entry", 1, 10**9)
    switches = Many("choices", ["reshuffle", "confirm"], optional=True)
    return [
        Command(
            "rollback",
            "Go back to just after an entry.",
            [entry, switches],
            aliases=("roll back",),
            warning="Every move after that entry is undone, for all the players.",
            action=_rollback,
        )
    ]


def _rollback(context: ActContext, entry: int, choices: Sequence[str] | None) -> None:
    locked, reshuffle = context.locked, "reshuffle" in (choices or ())
    replay = new_replay(locked.session, locked.table, locked.match)
    replay.started_at = _entry_of_the_deal(locked)
    replay.check_rollback(entry, locked.table.last_seq)
    told = listing(_told_in_private(locked, entry)) or "nobody"
    seen = f"Told something private since: {told}."
    if "confirm" not in (choices or ()):
        raise Refusal(
            f'{seen} To go on, send it again with "confirm". Add "reshuffle" too if what was '
            "undrawn should not come out as it did.",
            tapped=f"{seen} To go on, tick confirm. Tick reshuffle too if what was undrawn "
            "should not come out as it did.",
            field="choices",
        )
    number_papers(locked.session, locked.table)
    locked.match.become(replay.rolled_back(entry, locked.table.last_seq + 1 if reshuffle else 0))
    locked.table.checkpoint = None
    _void_what_waits(locked)
    dice = "What was undrawn is reshuffled." if reshuffle else "The dice go back too."
    locked.match.dealer.tell(f"All play after entry {entry} is undone. {dice} {seen}", to=EVERYONE)
    context.announce("rolls the game back", "rollback", to=entry, reshuffle=reshuffle)
    mark_undone(locked.session, locked.table)
    follow_rollback(locked)
    locked.resign_deleted_accounts()


def _entry_of_the_deal(locked: LockedTable) -> int:
    deal = select(LogEntry.seq).where(
        LogEntry.table_id == locked.table.id, LogEntry.via == Via.HOST, LogEntry.move == "start"
    )
    return locked.session.exec(deal.order_by(col(LogEntry.seq)).limit(1)).one()


def _told_in_private(locked: LockedTable, after: int) -> list[str]:
    """By the game itself. Talk and a player's own settings hide no card."""
    moves = select(LogEntry.seq).where(
        LogEntry.table_id == locked.table.id, col(LogEntry.key).is_not(None)
    )
    told = select(TableEvent.audience).where(
        TableEvent.table_id == locked.table.id,
        TableEvent.seq > after,
        col(TableEvent.seq).in_(moves),
    )
    audiences = set(locked.session.exec(told.distinct()))
    return [name for name in locked.seats if name in audiences]


def _void_what_waits(locked: LockedTable) -> None:
    for mail in locked.cancel_pending(locked.seats.values(), "The game was rolled back."):
        # Its news goes in the next mail, since some of it, such as an unsealing, still stands.
        reader = locked.session.get_one(Seat, mail.seat_id)
        reader.mailed_event = min(
            reader.mailed_event, OwedUpdate.model_validate_json(mail.letter).after
        )
    forget_consent(locked)
    for seat in locked.seats.values():
        Orders.of(seat).model_copy(update={"queued": []}).save(seat)
