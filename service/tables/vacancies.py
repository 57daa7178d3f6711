"""Tell the moderators of a seat that a substitute may take."""

from sqlmodel import select

from service.store.models import Address, Moderator, Seat
from service.tables.letters import Notice, queue
from service.tables.sitting import Sitting
from service.tables.tokens import seat_link


def announce_vacancy(sitting: Sitting, seat: Seat) -> None:
    session, site = sitting.session, sitting.site
    if not sitting.match.may_be_reseated(seat.name):
        return
    players = [other.player_id for other in sitting.seats.values()]
    for moderator in session.exec(
        select(Moderator).where(Moderator.table_id == seat.table_id)
    ).all():
        address = session.get(Address, moderator.email)
        # A substitute learns the seat's secrets, so a rival must not be the one to pick them.
        if address and address.player_id in players:
            how = f"The operator runs: turnpost substitute {seat.table_id} {seat.name} ADDRESS"
        else:
            how = f"Name one here:\n{seat_link(site, session, seat, 'vacancy')}"
        notice = Notice(
            subject=f"Table {seat.table_id}: the seat of {seat.name} is open",
            text=f"A bot minds the seat of {seat.name}, and a substitute may take it. {how}",
        )
        queue(site.settings, session, "moderator", moderator.email, notice).table_id = seat.table_id
        sitting.mailed = True
