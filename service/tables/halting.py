"""What happens at a table whose rules raise."""

from sqlmodel import Session

from service import broker, clock
from service.site import Site
from service.store.models import Inbox, Player, Seat, Table
from service.tables.caps import answers_left
from service.tables.docket import open_docket
from service.tables.letters import Notice, queue, tell_moderators
from service.tables.outcome import nothing_done


def halt(site: Site, table_id: str, error: Exception) -> None:
    # The error's own words may name a hidden card, and a moderator may be a player.
    fault = f"The rules of table {table_id} raised {type(error).__name__}"
    with site.database.writing() as session:
        (case,) = open_docket(session, [table_id], skip_locked=False).cases
        if case.table.status in ("playing", "paused", "dormant"):
            _stop_the_game(site, session, case.table, fault)
        elif case.row:
            _refuse(site, session, case.row, case.seats[case.row.seat_id], fault)
        else:
            case.table.resume_at = None
    site.bell.ring(broker.SEND)


def _stop_the_game(site: Site, session: Session, table: Table, fault: str) -> None:
    table.status, table.stopped_at = "halted", table.stopped_at or clock.now()
    text = (
        f"{fault}, so the table is halted. Nothing is lost: moves are kept in order, and no "
        "deadline runs. The worker's log has the details. Once the fault is mended, reply "
        f'"retry because" and a reason, or have the operator run: turnpost retry {table.id}'
    )
    tell_moderators(
        site, session, table.id, Notice(subject=f"Table {table.id} is halted", text=text)
    )


def _refuse(site: Site, session: Session, row: Inbox, seat: Seat, fault: str) -> None:
    """Where no game is running there is nothing to halt, and the row would be tried for ever."""
    reason = f"{fault}, so nothing was done. Try again once the operator has mended that."
    outcome = nothing_done("refused", row.text, reason)
    outcome.record(row)
    player = session.get(Player, seat.player_id or 0)
    if player and row.answered_by_mail and answers_left(site.settings, session, row):
        notice = Notice(subject=f"Table {row.table_id}", text=reason)
        queue(site.settings, session, "refusal", player.email, notice).table_id = row.table_id
