"""What happens at a table whose rules raise, or whose rows the database refuses."""

from datetime import timedelta

from sqlalchemy.exc import SQLAlchemyError
from sqlmodel import Session

from service import clock
from service.clock import Rate
from service.engine.refusals import TooSlow
from service.inbox.channel import needs_queued_answer
from service.notify.queue import Notice, mail_seat, queue
from service.notify.referrals import refer, why_nobody
from service.notify.reply_limits import answers_left
from service.play.batch import lock_batch
from service.site import Site
from service.store.models import Inbox, Player, Seat, Table, TableStatus
from service.tables.loading import lock_table, seats_at
from service.tables.moderators import Trust
from service.tables.outcome import nothing_done
from service.tables.status import change_status, may_become
from service.tables.tokens import seat_link

# A retry that fails halts the table again, which is no news to its players.
_PLAYERS_TOLD = Rate(1, timedelta(days=1))


def _fault(table_id: str, error: Exception) -> str:
    # The error's own words may name a hidden card, and a moderator may be a player.
    if isinstance(error, SQLAlchemyError):
        return f"The database refused to store a move at table {table_id}"
    if isinstance(error, TooSlow):
        return f"The rules of table {table_id} ran for too long"
    return f"The rules of table {table_id} raised {type(error).__name__}"


def halt(site: Site, table_id: str, error: Exception) -> None:
    """If its game is running."""
    with site.database.writing() as session:
        if may_become(table := lock_table(session, table_id), TableStatus.HALTED):
            _stop_the_game(site, session, table, _fault(table_id, error))


def halt_or_refuse(site: Site, table_id: str, error: Exception) -> None:
    """For a worker that has failed at the table, and must not meet the same work again."""
    fault = _fault(table_id, error)
    with site.database.writing() as session:
        (item,) = lock_batch(session, [table_id], skip_locked=False).items
        if may_become(item.table, TableStatus.HALTED):
            _stop_the_game(site, session, item.table, fault)
        elif item.row:
            _refuse(site, session, item.row, item.seats[item.row.seat_id], fault)
        else:
            item.table.resume_at = None


def _stop_the_game(site: Site, session: Session, table: Table, fault: str) -> None:
    change_status(table, TableStatus.HALTED, clock.now())
    subject = f"Table {table.id} is halted"
    news = (
        f"{fault}, so the table is halted. Nothing is lost: moves are kept in order, and no "
        "deadline runs."
    )
    text = (
        f"{news} The worker's log has the details. Once the fault is mended, reply "
        f'"retry because" and a reason, or have the operator run: turnpost retry {table.id}'
    )
    told = refer(site, session, table, Notice(subject=subject, text=text), Trust.PLAYER)
    if not site.allows(session, {f"halted:{table.id}": _PLAYERS_TOLD}):
        return
    way_on = (
        f"{told.capitalize()} has been told."
        if told
        else f"It has no moderator who can act, and {why_nobody(site)}, so please tell whoever "
        "runs this site."
    )
    for seat in (seat for seat in seats_at(session, table).values() if seat.notify != "off"):
        link = seat_link(site, session, seat)
        text = f"{news} {way_on} You will be mailed when it goes on.\n\nYour page: {link}"
        notice = Notice(subject=subject, text=text, button=("Open your page", link))
        mail_seat(site, session, "update", seat, notice)


def _refuse(site: Site, session: Session, row: Inbox, seat: Seat, fault: str) -> None:
    """Where no game is running there is nothing to halt, and the row would be tried for ever."""
    reason = f"{fault}, so nothing was done. Try again once the operator has mended that."
    outcome = nothing_done("refused", row.text, reason)
    outcome.record(row)
    player = session.get(Player, seat.player_id or 0)
    if player and needs_queued_answer(row) and answers_left(site.settings, session, row):
        notice = Notice(subject=f"Table {row.table_id}", text=reason)
        queue(site.settings, session, "refusal", player.email, notice).table_id = row.table_id
