"""The one writer: lock a table, take what has arrived, run the rules, commit."""

import logging

from sqlalchemy.exc import DBAPIError, OperationalError
from sqlalchemy.exc import TimeoutError as PoolTimeout
from sqlmodel import Session, col, select, union

from service import broker, clock
from service.engine import Refusal
from service.site import Site
from service.store.models import Inbox, OpenQuestion, Seat, Table
from service.tables.desk.consent import act_on_consent
from service.tables.gathering import hear_guest
from service.tables.hearing import Hearing
from service.tables.letters import Notice, tell_moderators
from service.tables.loading import find_table, load_match, lock_table, seats_at
from service.tables.log import Log, receipt
from service.tables.moderating.hearing import hear_moderator
from service.tables.replies import hear_post, hear_reply
from service.tables.rising import rise
from service.tables.sitting import Sitting
from service.tables.timekeeping import keep_time, note_sign_of_life, remind, start_clock
from service.tables.vacancies import announce_vacancy

# A flooded table gives way to the others after this many transactions, and rings for itself.
_FAIR_SHARE = 20

log = logging.getLogger(__name__)


def advance(site: Site, table_id: str) -> None:
    """Bring the table up to date. Calling it twice, or from two workers, does no harm."""
    try:
        for _ in range(_FAIR_SHARE):
            if not _sit(site, table_id):
                return
    except (DBAPIError, PoolTimeout):
        # The database's trouble is not the table's. The sweep will come back.
        raise
    except Exception as error:
        log.exception("Table %s is halted, because its rules raised", table_id)
        _halt(site, table_id, error)
    else:
        site.bell.ring(broker.ADVANCE, table_id)


def _sit(site: Site, table_id: str) -> bool:
    """One transaction, for one inbox row at most. Returns whether there is more to do."""
    with site.database.writing() as session:
        table = lock_table(session, table_id)
        # The time is read before the inbox, so nothing stored by then can be timed out.
        now, halted = clock.now(), table.status == "halted"
        inbox = select(Inbox).where(Inbox.status == "waiting", Inbox.table_id == table_id)
        if halted:
            inbox = inbox.join(Seat).where(Seat.standing == "moderator")
        waiting = session.exec(inbox.order_by(col(Inbox.id)).limit(2)).all()
        row = waiting[0] if waiting else None
        if halted and not row:
            return False
        calls: list[tuple[str, ...]] = []
        overdue = False
        seats = seats_at(session, table) if table.has_started else {}
        sender = session.get_one(Seat, row.seat_id) if row else None
        if row and sender and not (seats and sender.standing in ("seated", "moderator")):
            hear_guest(site, session, table, row)
            calls.append((broker.SEND,))
        elif seats:
            sitting = Sitting(site, Log(session, table, seats, now), load_match(session, table))
            overdue = _attend(sitting, row) or halted
            calls += [(broker.SEND,)] if sitting.mailed else []
            calls += [(broker.ADVANCE, other) for other in sorted(sitting.stirred_tables)]
    for call in calls:
        site.bell.ring(*call)
    return len(waiting) > 1 or overdue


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
    outcome = hear_reply(hearing) if row.via == "mail" else hear_post(hearing)
    sitting.log.inbox_id = None
    outcome.moved, outcome.receipt = hearing.moved, receipt(table, seat)
    row.status, row.outcome = outcome.result, outcome.model_dump_json()
    if not resigned and seat.name not in sitting.match.dealer.contenders:
        announce_vacancy(sitting, seat)
    if hearing.moved:
        seat.misses = 0
    if outcome.understood and not row.relayed:
        note_sign_of_life(sitting)
    if table.last_seq > before:
        act_on_consent(sitting)
        sitting.run_automatic_moves()
    return seat.nonce == nonce and not (row.relayed and outcome.result == "applied")


def tables_with_work(session: Session) -> list[str]:
    """Tables with a deadline passed, or with work whose wake-up call was lost."""
    now = clock.now()
    due = union(
        select(Inbox.table_id).where(Inbox.status == "waiting"),
        select(OpenQuestion.table_id).where(col(OpenQuestion.wake_at) <= now),
        select(Table.id).where(col(Table.resume_at) <= now),
    )
    return list(
        session.exec(select(Table.id).where(col(Table.id).in_(due), Table.status != "halted"))
    )


def sweep(site: Site) -> None:
    with site.database.reading() as session:
        table_ids = tables_with_work(session)
    for table_id in table_ids:
        try:
            advance(site, table_id)
        except DBAPIError as error:
            if isinstance(error, OperationalError):
                raise
            # Something that the database refuses at one table must not starve the others.
            log.error("Table %s can't be advanced: %s", table_id, error)


def _halt(site: Site, table_id: str, error: Exception) -> None:
    with site.database.writing() as session:
        table = lock_table(session, table_id)
        if table.status == "halted":
            return
        table.status, table.stopped_at = "halted", table.stopped_at or clock.now()
        # The error's own words may name a hidden card, and a moderator may be a player.
        text = (
            f"The rules of table {table.id} raised {type(error).__name__}, so the table is "
            "halted. Nothing is lost: moves are kept in order, and no deadline runs. The "
            "worker's log has the details. Once the fault is mended, reply "
            f'"retry because" and a reason, or have the operator run: turnpost retry {table.id}'
        )
        notice = Notice(subject=f"Table {table.id} is halted", text=text)
        tell_moderators(site, session, table.id, notice)
    site.bell.ring(broker.SEND)


def retry(site: Site, table_id: str) -> None:
    """Set a halted or paused table going again, with every deadline put back by the time lost."""
    with site.database.writing() as session:
        table = lock_table(session, find_table(session, table_id).id)
        if table.status not in ("halted", "paused", "dormant"):
            raise Refusal(f"Table {table.id} is {table.status}, and needs no retry.")
        history = Log(session, table, seats_at(session, table), clock.now())
        if not table.seed:
            # It halted in its lobby.
            table.status, table.stopped_at = "lobby", None
            return
        sitting = Sitting(site, history, load_match(session, table))
        if sitting.match.result:
            table.status, table.stopped_at = "finished", None
        else:
            start_clock(sitting, "The operator has set the table going again.")
            table.resume_at = sitting.now
            rise(sitting)
    advance(site, table.id)
