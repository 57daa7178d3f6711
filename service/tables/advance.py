"""The one writer: lock a table, take what has arrived, run the rules, commit."""

import logging
import time
from collections.abc import Sequence
from datetime import datetime

from sqlmodel import Session

from service import broker
from service.site import Site
from service.store.bulk import flush_and_release
from service.store.errors import is_outage, is_unreachable
from service.store.models import Inbox, OpenQuestion, Outbox, Seat, Table
from service.tables.agreements import carry_on
from service.tables.docket import Case, open_docket, tables_overdue, tables_with_post
from service.tables.gathering import hear_guest
from service.tables.halting import halt_or_refuse
from service.tables.hearing import Hearing
from service.tables.loading import load_match
from service.tables.log import Log, receipt
from service.tables.moderating.hearing import hear_moderator
from service.tables.outcome import nothing_done
from service.tables.replies import hear_player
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
    more, left, troubles = False, list(table_ids), list[Exception]()
    while left:
        batch, left = left[:_BATCH], left[_BATCH:]
        try:
            again, unreached = _sit(site, batch, skip_locked=True)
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
            more |= _sit_or_halt(site, table_id, skip_locked=True)
        except Exception as error:
            if is_unreachable(error):
                raise
            troubles.append(error)
    return more


def _sit_or_halt(site: Site, table_id: str, *, skip_locked: bool) -> bool:
    try:
        return _sit(site, [table_id], skip_locked=skip_locked)[0]
    except Exception as error:
        if is_outage(error):
            # The database's trouble is not the table's. The sweep will come back.
            raise
        log.exception("Table %s has failed", table_id)
        halt_or_refuse(site, table_id, error)
        return False


def _sit(site: Site, table_ids: Sequence[str], *, skip_locked: bool) -> tuple[bool, list[str]]:
    """One transaction, and one wait for the disk, for one inbox row at most from each table.

    Returns whether any has more to do, and the tables that there was no time for.
    """
    more, calls, give_up = False, set[str](), time.monotonic() + _BATCH_SECONDS
    with site.database.writing() as session:
        docket = open_docket(session, table_ids, skip_locked=skip_locked)
        cases = list(docket.cases)
        while cases:
            case = cases.pop(0)
            more = _take_up(site, session, case, docket.now, calls) or case.more or more
            if time.monotonic() > give_up:
                break
        flush_and_release(session, (Table, Seat, OpenQuestion, Inbox, Outbox))
    for call in sorted(calls):
        site.bell.ring(call)
    return more, [case.table.id for case in cases]


def _take_up(site: Site, session: Session, case: Case, now: datetime, calls: set[str]) -> bool:
    """Adds to `calls` what to ring for after the commit. Returns whether more is due already."""
    table, row, halted = case.table, case.row, case.table.status == "halted"
    in_the_game = ("seated", "moderator") if table.has_started else ()
    if row and row.nonce and not case.seats[row.seat_id].player_id:
        # A post to a link can be stored just after its account has been erased.
        row.text = ""
        nothing_done("stale", "", "The account has been deleted.").record(row)
        return False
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
    """Returns whether anything is still due. The row waits for the defaults that came before it."""
    if stirred := sitting.table.resume_at is not None:
        sitting.run_automatic_moves()
    # The clock may have been set back since the row arrived.
    until = min(row.received_at, sitting.now) if row else sitting.now
    if not keep_time(sitting, until, stirred=stirred):
        rise(sitting)
        return True
    if row is None:
        remind(sitting)
    wake_at = rise(sitting, row if row and _hear(sitting, row) else None)
    return wake_at is not None and wake_at <= sitting.now


def _hear(sitting: Sitting, row: Inbox) -> bool:
    """Returns whether the seat's player is owed an answer, if the row came by mail."""
    table, seat = sitting.table, sitting.session.get_one(Seat, row.seat_id)
    if seat.standing == "moderator":
        hear_moderator(sitting, seat, row)
        carry_on(sitting)
        return False
    sitting.log.inbox_id = row.id
    hearing, before, nonce = Hearing(sitting, seat, row), table.last_seq, seat.nonce
    resigned = seat.name not in sitting.match.dealer.contenders
    outcome = hear_player(hearing)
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
        carry_on(sitting)
    return seat.nonce == nonce and not (row.relayed and outcome.result == "applied")
