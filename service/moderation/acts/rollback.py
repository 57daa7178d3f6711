"""Taking a game back to an earlier entry."""

import json
from collections import Counter
from collections.abc import Sequence

from sqlalchemy import ColumnElement
from sqlmodel import Session, col, select

from service.audit.replay import Replay
from service.audit.stored_log import new_replay
from service.engine import (
    EVERYONE,
    Command,
    Many,
    Number,
    Refusal,
    listing,
)
from service.engine.match import Match
from service.moderation.context import ActContext
from service.notify.queue import OwedUpdate
from service.store.models import Dispute, LogEntry, Seat, Table, Via
from service.tables.agreements import forget_consent
from service.tables.archive import mark_undone
from service.tables.checkpoints import number_papers
from service.tables.disputes import Settling, settling, whose_disputes
from service.tables.locked_table import LockedTable
from service.tables.orders import Orders
from service.tables.private_news import told_in_private
from service.tables.undoing import UNDOABLE, undoing


def commands() -> list[Command]:
    entry = Number("entry", 1, 10**9)
    switches = Many("choices", ["reshuffle", "confirm"], optional=True)
    last = Number("last", 1, 10**9, lead="through", optional=True)
    dispute = Number("dispute", 1, 10**9, lead="settling", optional=True)
    return [
        Command(
            "rollback",
            "Go back to just after an entry.",
            [entry, switches, last, dispute],
            aliases=("roll back",),
            warning="Every move after that entry is undone, for all the players.",
            action=_rollback,
        )
    ]


def _rollback(
    context: ActContext,
    entry: int,
    choices: Sequence[str] | None,
    last: int | None,
    dispute: int | None,
) -> None:
    locked, reshuffle = context.locked, "reshuffle" in (choices or ())
    replay = checked_replay(locked.session, locked.table, locked.match, entry)
    if dispute and not locked.session.get(Dispute, (locked.table.id, dispute)):
        raise Refusal(f"Entry {dispute} is not a dispute.", field="dispute")
    changes = settling(locked.session, locked.table, entry, dispute)
    settled = [change.dispute for change in changes if change.is_undone]
    if last is not None:
        _require_nothing_new(locked, last, settled)
    told = told_in_private(locked.session, locked.table, entry)
    seen = f"Told something private since: {listing(told.names) or told.nobody}.{told.others}"
    if settled:
        seen += f" The rollback settles {whose_disputes(settled)}."
    if "confirm" not in (choices or ()):
        raise Refusal(
            f'{seen} To go on, send it again with "confirm". Add "reshuffle" too if what was '
            "undrawn should not come out as it did.",
        )
    number_papers(locked.session, locked.table)
    locked.match.become(replay.rolled_back(entry, locked.table.last_seq + 1 if reshuffle else 0))
    locked.table.checkpoint = None
    _void_what_waits(locked)
    _recount_misses(locked, entry)
    dice = "What was undrawn is reshuffled." if reshuffle else "The dice go back too."
    locked.match.dealer.tell(f"All play after entry {entry} is undone. {dice} {seen}", to=EVERYONE)
    context.announce("rolls the game back", "rollback", to=entry, reshuffle=reshuffle)
    mark_undone(locked.session, locked.table)
    _settle(locked, changes)
    locked.resign_deleted_accounts()


def _settle(locked: LockedTable, changes: Sequence[Settling]) -> None:
    for dispute, ruling, is_undone in changes:
        dispute.ruling = ruling
        if is_undone:
            fate = f"is settled, since a rollback has undone entry {dispute.entry}"
        else:
            fate = "has its last ruling again" if ruling else "is open again"
            fate += f", since a rollback has brought entry {dispute.entry} back"
        news = f"Your dispute, which is entry {dispute.seq}, {fate}."
        locked.prefaces[dispute.seat] = f"{locked.prefaces.get(dispute.seat, '')} {news}".strip()


def checked_replay(session: Session, table: Table, match: Match, entry: int) -> Replay:
    """Raises Refusal if the game can't go back to that entry."""
    replay = new_replay(session, table, match)
    replay.started_at = entry_of_the_deal(session, table)
    replay.check_rollback(entry, table.last_seq)
    return replay


def entry_of_the_deal(session: Session, table: Table) -> int:
    deal = select(LogEntry.seq).where(
        LogEntry.table_id == table.id, LogEntry.via == Via.HOST, LogEntry.move == "start"
    )
    return session.exec(deal.order_by(col(LogEntry.seq)).limit(1)).one()


def _require_nothing_new(locked: LockedTable, last: int, settled: Sequence[Dispute]) -> None:
    since = (LogEntry.table_id == locked.table.id, LogEntry.seq > last, UNDOABLE)
    if locked.session.exec(select(LogEntry.seq).where(*since).limit(1)).first():
        raise Refusal(
            f"There has been play since entry {last}, which would be undone too.",
            tapped="There has been more play since you looked. Read the preview again.",
        )
    if new := [dispute for dispute in settled if dispute.seq > last]:
        raise Refusal(
            f"It would also settle {whose_disputes(new)}, which came after entry {last}.",
            tapped="There has been a new dispute since you looked. Read the preview again.",
        )


def _recount_misses(locked: LockedTable, to: int) -> None:
    """A default that is undone no longer counts against its player, until it is brought back."""
    change = undoing(locked.session, locked.table, to, locked.table.last_seq + 1)
    handovers = select(LogEntry.seq, LogEntry.detail).where(
        LogEntry.table_id == locked.table.id, LogEntry.via == Via.HOST, LogEntry.move == "reseat"
    )
    details = locked.session.exec(handovers.order_by(col(LogEntry.seq)))
    held_since = {
        one["seat"]: seq for seq, text in details if "substitute" in (one := json.loads(text))
    }

    def defaults(among: ColumnElement[bool]) -> Counter[str]:
        found = select(LogEntry.seq, LogEntry.actor).where(among, LogEntry.via == Via.CLOCK)
        return Counter(
            who for seq, who in locked.session.exec(found) if seq > held_since.get(who, 0)
        )

    undone, restored = defaults(change.undone), defaults(change.restored)
    for name, seat in locked.seats.items():
        seat.late = max(seat.late - undone[name] + restored[name], 0)
        seat.misses = max(seat.misses - undone[name], 0)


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
