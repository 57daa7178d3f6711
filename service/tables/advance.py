"""The one writer: lock a table, take what has arrived, run the rules, commit."""

import logging
import time
from collections.abc import Sequence
from datetime import datetime

from sqlalchemy.exc import DBAPIError
from sqlalchemy.exc import TimeoutError as PoolTimeout
from sqlmodel import Session

from service import broker
from service.site import Site
from service.store.bulk import flush_and_release
from service.store.models import Inbox, OpenQuestion, Outbox, Seat, Table
from service.tables.desk.consent import act_on_consent
from service.tables.docket import Case, open_docket, tables_overdue, tables_with_post
from service.tables.gathering import hear_guest
from service.tables.halting import halt
from service.tables.hearing import Hearing
from service.tables.loading import load_match
from service.tables.log import Log, receipt
from service.tables.moderating.hearing import hear_moderator
from service.tables.replies import hear_post, hear_reply
from service.tables.rising import rise
from service.tables.sitting import Sitting
from service.tables.timekeeping import keep_time, note_sign_of_life, remind
from service.tables.vacancies import announce_vacancy

# Tables that share a transaction, and how long it may go on taking in more of them. In a larger
# batch all players would wait together, and leave the web server idle meanwhile.
_BATCH, _BATCH_SECONDS = 16, 0.25

log = logging.getLogger(__name__)


def advance(site: Site, table_id: str) -> None:
    """Bring one table up to date. Calling it twice, or from two workers, does no harm."""
    while _sit_or_halt(site, table_id, skip_locked=False):
        pass


def hear_inbox(site: Site) -> int:
    """One row of each table that has any, so that a flood starves nobody. Returns how many."""
    with site.database.reading(snapshot=False) as session:
        table_ids = tables_with_post(session)
    _work_through(site, table_ids)
    return len(table_ids)


def sweep(site: Site) -> bool:
    """Remind, play defaults and let bots go on. Returns whether there may be more to do at once."""
    with site.database.reading(snapshot=False) as session:
        table_ids = tables_overdue(session)
    return _work_through(site, table_ids) or len(table_ids) > _BATCH


def _work_through(site: Site, table_ids: Sequence[str]) -> bool:
    """A table that another worker holds is left to it. Returns whether any has more to do."""
    more = False
    for start in range(0, len(table_ids), _BATCH):
        batch = table_ids[start : start + _BATCH]
        try:
            more |= _sit(site, batch, skip_locked=True)
        except Exception:
            # All of it is undone. Each table now sits alone, so that only a faulty one stops.
            more |= _one_by_one(site, batch)
    return more


def _one_by_one(site: Site, table_ids: Sequence[str]) -> bool:
    more, trouble = False, None
    for table_id in table_ids:
        try:
            more |= _sit_or_halt(site, table_id, skip_locked=True)
        except DBAPIError as error:
            # With no statement, it is the connection that has failed, and will for the others too.
            if error.connection_invalidated or not error.statement:
                raise
            trouble = error
    if trouble:
        raise trouble
    return more


def _sit_or_halt(site: Site, table_id: str, *, skip_locked: bool) -> bool:
    try:
        return _sit(site, [table_id], skip_locked=skip_locked)
    except (DBAPIError, PoolTimeout):
        # The database's trouble is not the table's. The sweep will come back.
        raise
    except Exception as error:
        log.exception("The rules of table %s raised", table_id)
        halt(site, table_id, error)
        return False


def _sit(site: Site, table_ids: Sequence[str], *, skip_locked: bool) -> bool:
    """One transaction, and one wait for the disk, for one inbox row at most from each table."""
    more, calls, give_up = False, set[str](), time.monotonic() + _BATCH_SECONDS
    with site.database.writing() as session:
        docket = open_docket(session, table_ids, skip_locked=skip_locked)
        for count, case in enumerate(docket.cases):
            if count and time.monotonic() > give_up:
                more = True
                break
            more = _take_up(site, session, case, docket.now, calls) or case.more or more
        flush_and_release(session, (Table, Seat, OpenQuestion, Inbox, Outbox))
    for call in sorted(calls):
        site.bell.ring(call)
    return more


def _take_up(site: Site, session: Session, case: Case, now: datetime, calls: set[str]) -> bool:
    """Adds to `calls` what to ring for after the commit. Returns whether more is due already."""
    table, row, halted = case.table, case.row, case.table.status == "halted"
    in_the_game = ("seated", "moderator") if table.has_started else ()
    if row and case.seats[row.seat_id].standing not in in_the_game:
        hear_guest(site, session, table, row)
        calls.add(broker.SEND)
        return False
    if not table.has_started or (halted and not row):
        return False
    seats = {seat.name: seat for seat in case.seats.values() if seat.standing == "seated"}
    history, match = Log(session, table, seats, now), load_match(session, table)
    sitting = Sitting(site, history, match, case.questions)
    overdue = _attend(sitting, row)
    calls.update([broker.SEND] * sitting.mailed + [broker.ADVANCE] * sitting.passed_on)
    return overdue or halted


def _attend(sitting: Sitting, row: Inbox | None) -> bool:
    """Returns whether a reminder or a default is still due."""
    if stirred := sitting.table.resume_at is not None:
        sitting.run_automatic_moves()
    keep_time(sitting, row.received_at if row else sitting.now, stirred=stirred)
    if row is None:
        remind(sitting)
    wake_at = rise(sitting, row if row and _hear(sitting, row) else None)
    return wake_at is not None and wake_at <= sitting.now


def _hear(sitting: Sitting, row: Inbox) -> bool:
    """Returns whether the seat's player is owed an answer, if the row came by mail."""
    table, seat = sitting.table, sitting.session.get_one(Seat, row.seat_id)
    if seat.standing == "moderator":
        hear_moderator(sitting, seat, row)
        sitting.run_automatic_moves()
        return False
    sitting.log.inbox_id = row.id
    hearing, before, nonce = Hearing(sitting, seat, row), table.last_seq, seat.nonce
    resigned = seat.name not in sitting.match.dealer.contenders
    outcome = hear_reply(hearing) if row.is_mail else hear_post(hearing)
    sitting.log.inbox_id = None
    outcome.moved, outcome.receipt = hearing.moved, receipt(table, seat)
    outcome.record(row)
    if not resigned and seat.name not in sitting.match.dealer.contenders:
        announce_vacancy(sitting, seat)
    if hearing.moved:
        seat.misses = 0
    if outcome.understood and not row.errand:
        note_sign_of_life(sitting)
    if table.last_seq > before:
        act_on_consent(sitting)
        sitting.run_automatic_moves()
    return seat.nonce == nonce and not (row.relayed and outcome.result == "applied")
