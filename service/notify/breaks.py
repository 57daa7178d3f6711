"""Tell a table's people that its log has been changed. The operator may be the one who did it."""

from sqlmodel import Session

from service.notify.queue import Notice, mail_moderator, mail_seat
from service.rendering import render
from service.site import Site
from service.store.models import Standing, Table
from service.tables.loading import moderators_of, seats_at
from service.tables.tokens import seat_link


def tell_of_break(site: Site, session: Session, table_id: str) -> None:
    """One mail to each person. A table that is gone has left nobody to tell."""
    if not (table := session.get(Table, table_id)):
        return
    seats = [*moderators_of(session, table.id), *seats_at(session, table).values()]
    for seat in {seat.player_id: seat for seat in seats if seat.player_id}.values():
        is_player = seat.standing == Standing.SEATED
        text = render(
            "mail/break.txt",
            table=table,
            is_player=is_player,
            page=seat_link(site, session, seat),
            site_url=site.base_url(session),
        )
        notice = Notice(subject=f"Table {table.id}: its history has been changed", text=text)
        if is_player:
            mail_seat(site, session, "update", seat, notice)
        else:
            mail_moderator(site, session, seat, notice)
