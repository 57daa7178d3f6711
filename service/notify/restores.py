"""Tell a table that the site has been restored, the first time that it is looked at."""

from sqlmodel import Session

from service import clock
from service.engine import EVERYONE
from service.engine.dealer import Effects, Event
from service.notify.queue import Notice, mail_seat, tell_moderators
from service.site import Site
from service.store.models import Table, TableStatus
from service.tables.loading import seats_at
from service.tables.locked_table import LockedTable
from service.tables.log import Log
from service.tables.restores import GONE, TableRestore, restore_in, restored_to
from service.tables.tokens import seat_link


def tell_of_restore(locked: LockedTable) -> None:
    """Call it before the game is changed. Every player gets the position, and any open question."""
    table, match = locked.table, locked.match
    if not (restore := restore_in(table.restore)) or restore.is_told:
        return
    marks = match.asked if restore.marks is None else restore.marks
    table.restore = restore.model_copy(update={"marks": marks, "is_told": True}).model_dump_json()
    if match.result:
        return
    _log_restore(locked.log, restore)
    for seat in (s for s in locked.seats.values() if s.name in match.dealer.contenders):
        locked.prefaces[seat.name] = (
            f"{restored_to(restore.to, seat.zone or 'UTC')}. {GONE} This mail shows the game as "
            "it now stands. No deadline has run in between."
        )
    locked.deadlines.fresh.update(p for p, row in locked.deadlines.rows.items() if row.owed)
    text = f"{restored_to(restore.to, 'UTC')}. {GONE} That goes for your acts too."
    tell_moderators(locked.site, locked.session, table.id, _notice(table, text))


def tell_lobby_of_restore(site: Site, session: Session, table: Table) -> None:
    if not (restore := restore_in(table.restore)) or restore.is_told:
        return
    table.restore = restore.model_copy(update={"is_told": True}).model_dump_json()
    if table.status != TableStatus.LOBBY:
        return
    _log_restore(Log(session, table, {}, clock.now()), restore)
    seats = seats_at(session, table, seated_only=False).values()
    for seat in (seat for seat in seats if seat.expected):
        text = (
            f"{restored_to(restore.to, seat.zone or 'UTC')}. {GONE} The game has not started. "
            f"Your page says whether it waits for your answer:\n{seat_link(site, session, seat)}"
        )
        mail_seat(site, session, "update", seat, _notice(table, text))


def _log_restore(log: Log, restore: TableRestore) -> None:
    log.append("restore", {"to": clock.stamp(restore.to)})
    text = f"{restored_to(restore.to, 'UTC')}. What had been done here since then was lost."
    log.record(Effects(events=[Event(text, (EVERYONE,))]))


def _notice(table: Table, text: str) -> Notice:
    return Notice(subject=f"Table {table.id}: the site was restored from a backup", text=text)
