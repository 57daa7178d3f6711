"""The one writer: lock a table, take what has arrived, run the rules, commit."""

import logging
import time
from collections.abc import Sequence
from datetime import datetime

from sqlmodel import Session

from service import wakeups
from service.commands.executor import CommandExecutor
from service.commands.game_mail import handle_player
from service.deadlines.timeouts import note_activity, play_overdue_defaults, remind
from service.lobby.answers import handle_invitee
from service.moderation.handler import handle_moderator
from service.notify.finish import queue_mail_and_save
from service.notify.vacancies import announce_vacancy
from service.play.batch import BatchItem, lock_batch, tables_overdue, tables_with_input
from service.play.halting import halt_or_refuse
from service.site import Site
from service.store.errors import is_outage, is_unreachable
from service.store.fast.bulk_writes import flush_and_release
from service.store.models import Inbox, OpenQuestion, Outbox, Seat, Table
from service.tables.agreements import follow_up
from service.tables.loading import load_match
from service.tables.locked_table import LockedTable
from service.tables.log import Log, receipt
from service.tables.outcome import nothing_done

# Tables that share a transaction, and how long it may go on taking in more of them. In a larger
# batch all players would wait together, and leave the web server idle meanwhile.
_BATCH, _BATCH_SECONDS = 16, 0.25

log = logging.getLogger(__name__)


def advance(site: Site, table_id: str) -> None:
    """Bring one table up to date. Calling it twice, or from two workers, does no harm."""
    while _run_or_halt(site, table_id, skip_locked=False):
        pass


def process_inbox(site: Site) -> int:
    """One row of each table that has any, so that a flood starves nobody. Returns how many."""
    with site.database.reading(snapshot=False) as session:
        table_ids = tables_with_input(session)
    _work_through(site, table_ids)
    return len(table_ids)


def process_deadlines(site: Site) -> bool:
    """Remind, play defaults and let bots go on. Returns whether there may be more to do at once."""
    with site.database.reading(snapshot=False) as session:
        table_ids = tables_overdue(session)
    return _work_through(site, table_ids) or len(table_ids) > _BATCH


def _work_through(site: Site, table_ids: Sequence[str]) -> bool:
    """A table that another worker holds is left to it. Returns whether any has more to do."""
    more, left, troubles = False, list(table_ids), list[Exception]()
    while left:
        batch, left = left[:_BATCH], left[_BATCH:]
        try:
            again, unreached = _run_batch(site, batch, skip_locked=True)
        except Exception:
            # All of it is undone. Each table now sits alone, so that only a faulty one stops.
            again, unreached = _one_by_one(site, batch, troubles), []
        more, left = more or again, unreached + left
    if troubles:
        raise troubles[0]
    return more


def _one_by_one(site: Site, table_ids: Sequence[str], troubles: list[Exception]) -> bool:
    more = False
    for table_id in table_ids:
        try:
            more |= _run_or_halt(site, table_id, skip_locked=True)
        except Exception as error:
            if is_unreachable(error):
                raise
            troubles.append(error)
    return more


def _run_or_halt(site: Site, table_id: str, *, skip_locked: bool) -> bool:
    try:
        return _run_batch(site, [table_id], skip_locked=skip_locked)[0]
    except Exception as error:
        if is_outage(error):
            # The database's trouble is not the table's. The sweep will come back.
            raise
        log.exception("Table %s has failed", table_id)
        halt_or_refuse(site, table_id, error)
        return False


def _run_batch(
    site: Site, table_ids: Sequence[str], *, skip_locked: bool
) -> tuple[bool, list[str]]:
    """One transaction, and one wait for the disk, for one inbox row at most from each table.

    Returns whether any has more to do, and the tables that there was no time for.
    """
    more, calls, give_up = False, set[str](), time.monotonic() + _BATCH_SECONDS
    with site.database.writing() as session:
        batch = lock_batch(session, table_ids, skip_locked=skip_locked)
        items = list(batch.items)
        while items:
            item = items.pop(0)
            more = _run_table(site, session, item, batch.now, calls) or item.more or more
            if time.monotonic() > give_up:
                break
        flush_and_release(session, (Table, Seat, OpenQuestion, Inbox, Outbox))
    for call in sorted(calls):
        site.wakeups.send(call)
    return more, [item.table.id for item in items]


def _run_table(
    site: Site, session: Session, item: BatchItem, now: datetime, calls: set[str]
) -> bool:
    """Adds to `calls` what to ring for after the commit. Returns whether more is due already."""
    table, row, halted = item.table, item.row, item.table.status == "halted"
    in_the_game = ("seated", "moderator") if table.has_started else ()
    if row and row.nonce and not item.seats[row.seat_id].player_id:
        # A post to a link can be stored just after its account has been erased.
        row.text = ""
        nothing_done("stale", "", "The account has been deleted.").record(row)
        return False
    if row and item.seats[row.seat_id].standing not in in_the_game:
        handle_invitee(site, session, table, row)
        calls.add(wakeups.SEND)
        return False
    if not table.has_started or (halted and not row):
        return False
    seats = {seat.name: seat for seat in item.seats.values() if seat.standing == "seated"}
    history, match = Log(session, table, seats, now), load_match(session, table)
    locked = LockedTable(site, history, match, item.questions)
    overdue = _run_game(locked, row)
    calls.update([wakeups.SEND] * locked.mailed + [wakeups.ADVANCE] * locked.passed_on)
    return overdue or halted


def _run_game(locked: LockedTable, row: Inbox | None) -> bool:
    """Returns whether anything is still due. The row waits for the defaults that came before it."""
    if check_requested := locked.table.resume_at is not None:
        locked.run_automatic_moves()
    # The clock may have been set back since the row arrived.
    until = min(row.received_at, locked.now) if row else locked.now
    if not play_overdue_defaults(locked, until, check_requested=check_requested):
        queue_mail_and_save(locked)
        return True
    if row is None:
        remind(locked)
    wake_at = queue_mail_and_save(locked, row if row and _handle_row(locked, row) else None)
    return wake_at is not None and wake_at <= locked.now


def _handle_row(locked: LockedTable, row: Inbox) -> bool:
    """Returns whether the seat's player is owed an answer, if the row came by mail."""
    table, seat = locked.table, locked.session.get_one(Seat, row.seat_id)
    if seat.standing == "moderator":
        handle_moderator(locked, seat, row)
        follow_up(locked)
        return False
    locked.log.inbox_id = row.id
    executor, before, nonce = CommandExecutor(locked, seat, row), table.last_seq, seat.nonce
    resigned = seat.name not in locked.match.dealer.contenders
    outcome = handle_player(executor)
    locked.log.inbox_id = None
    outcome.moved, outcome.receipt = executor.moved, receipt(table, seat)
    outcome.record(row)
    if not resigned and seat.name not in locked.match.dealer.contenders:
        announce_vacancy(locked, seat)
    if executor.moved:
        seat.misses = 0
    if outcome.understood and not row.errand:
        note_activity(locked)
    if table.last_seq > before:
        follow_up(locked)
    return seat.nonce == nonce and not (row.relayed and outcome.result == "applied")
