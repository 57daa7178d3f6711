"""The one writer: lock a table, take what has arrived, run the rules, commit."""

import logging

from sqlalchemy.exc import SQLAlchemyError
from sqlmodel import Session, col, select, union

from service import broker, clock
from service.engine import Refusal
from service.site import Site
from service.store.models import Inbox, OpenQuestion, Table
from service.tables.hearing import Hearing
from service.tables.letters import Notice, queue_letters, tell_moderators
from service.tables.loading import find_table, load_match, lock_table, open_questions, seats_at
from service.tables.log import Log, receipt
from service.tables.outcome import Outcome
from service.tables.replies import hear_reply
from service.tables.sitting import Sitting

# A flooded table gives way to the others after this many transactions, and rings for itself.
_FAIR_SHARE = 20

log = logging.getLogger(__name__)


def advance(site: Site, table_id: str) -> None:
    """Bring the table up to date. Calling it twice, or from two workers, does no harm."""
    try:
        for _ in range(_FAIR_SHARE):
            if not _sit(site, table_id):
                return
    except SQLAlchemyError:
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
        if table.status == "halted":
            return False
        # Read the time before the inbox, so that nothing stored by then can be timed out.
        now = clock.now()
        waiting = session.exec(
            select(Inbox)
            .where(Inbox.status == "waiting", Inbox.table_id == table_id)
            .order_by(col(Inbox.id))
            .limit(2)
        ).all()
        row = waiting[0] if waiting else None
        seats = seats_at(session, table)
        sitting = Sitting(Log(session, table, seats, now), load_match(session, table))
        if table.resume_at:
            sitting.run_bots()
        sitting.expire(row.received_at if row else now)
        if row:
            _hear(sitting, row)
        mailed = queue_letters(site.settings, sitting, row)
        sitting.save_questions()
    if mailed:
        site.bell.ring(broker.SEND)
    overdue = any(due and due <= now for due in sitting.dues.values())
    return len(waiting) > 1 or overdue


def _hear(sitting: Sitting, row: Inbox) -> None:
    seat = next(seat for seat in sitting.seats.values() if seat.id == row.seat_id)
    hearing, before = Hearing(sitting, seat, row), sitting.table.last_seq
    outcome = hear_reply(hearing) if row.via == "mail" else Outcome(steps=[hearing.step(row.text)])
    outcome.moved = hearing.moved
    outcome.receipt = receipt(sitting.table, seat)
    row.status, row.outcome = outcome.result, outcome.model_dump_json()
    if sitting.table.last_seq > before:
        sitting.run_bots()


def tables_with_work(session: Session) -> list[str]:
    """Tables with a deadline passed, or with work whose wake-up call was lost."""
    now = clock.now()
    due = union(
        select(Inbox.table_id).where(Inbox.status == "waiting"),
        select(OpenQuestion.table_id).where(col(OpenQuestion.due) <= now),
        select(Table.id).where(col(Table.resume_at) <= now),
    )
    return list(
        session.exec(select(Table.id).where(col(Table.id).in_(due), Table.status != "halted"))
    )


def sweep(site: Site) -> None:
    with site.database.reading() as session:
        table_ids = tables_with_work(session)
    for table_id in table_ids:
        advance(site, table_id)


def _halt(site: Site, table_id: str, error: Exception) -> None:
    with site.database.writing() as session:
        table = lock_table(session, table_id)
        if table.status == "halted":
            return
        table.status, table.halted_at = "halted", clock.now()
        # The error's own words may name a hidden card, and a moderator may be a player.
        text = (
            f"The rules of table {table.id} raised {type(error).__name__}, so the table is "
            "halted. Nothing is lost: moves are kept in order, and no deadline runs. The "
            "worker's log has the details. Once the fault is mended, the operator runs: "
            f"turnpost retry {table.id}"
        )
        notice = Notice(subject=f"Table {table.id} is halted", text=text)
        tell_moderators(site.settings, session, table.id, notice)
    site.bell.ring(broker.SEND)


def retry(site: Site, table_id: str) -> None:
    """Set a halted table going again, with every deadline put back by the time lost."""
    with site.database.writing() as session:
        table = lock_table(session, find_table(session, table_id).id)
        if table.status != "halted" or not table.halted_at:
            raise Refusal(f"Table {table.id} is not halted.")
        now = clock.now()
        lost, table.halted_at = now - table.halted_at, None
        if load_match(session, table).result:
            table.status = "finished"
        else:
            table.status = "playing"
            for question in open_questions(session, table).values():
                question.due = question.due and question.due + lost
            Log(session, table, {}, now).append("resume", {"seconds": round(lost.total_seconds())})
    advance(site, table.id)
