"""Mail about a table that is gathering: to its organiser, to one guest, or to all of them."""

from collections.abc import Iterable

from sqlmodel import Session

from service.games import find_game
from service.notify.queue import Notice, mail_seat, queue
from service.site import Site
from service.store.models import Player, Seat, Table
from service.tables.suggestions import Suggestion
from service.tables.tokens import seat_link


def tell_seat(
    site: Site,
    session: Session,
    table: Table,
    seat: Seat,
    text: str,
    suggestion: Suggestion | None = None,
) -> None:
    link = seat_link(site, session, seat)
    notice = Notice(
        subject=f"{find_game(table.game).title}, table {table.id} ({seat.own_name})",
        text=f"{text}\n\nYour page: {link}",
        button=("Open your page", link),
        suggestion=suggestion,
    )
    mail_seat(site, session, "update", seat, notice)


def tell_guests(
    site: Site, session: Session, table: Table, seats: Iterable[Seat], text: str
) -> None:
    """One mail for each person, though they may both play and moderate. The organiser gets none."""
    people = {seat.player_id: seat for seat in seats if seat.player_id}
    for seat in (seat for seat in people.values() if seat.player_id != table.organiser_id):
        tell_seat(site, session, table, seat, text)


def tell_organiser(site: Site, session: Session, table: Table, headline: str, text: str) -> None:
    if organiser := session.get(Player, table.organiser_id or 0):
        link = f"{site.base_url(session)}/me/tables/{table.id}"
        notice = Notice(
            subject=f"{table.title or find_game(table.game).title}, table {table.id}: {headline}",
            text=f"{text}\n\nThe table's page, for which you must be signed in:\n{link}",
            button=("Open the table's page", link),
        )
        queue(site.settings, session, "organiser", organiser.email, notice)
