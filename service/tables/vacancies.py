"""Tell the moderators of a seat that a substitute may take."""

from service.store.models import Seat
from service.tables.letters import Notice, mail_moderator
from service.tables.loading import moderators_of
from service.tables.sitting import Sitting


def announce_vacancy(sitting: Sitting, seat: Seat) -> None:
    if not sitting.match.may_be_reseated(seat.name):
        return
    notice = Notice(
        subject=f"Table {seat.table_id}: the seat of {seat.name} is open",
        text=(
            f"A bot minds the seat of {seat.name}, and a substitute may take it. To name one, "
            f'reply "replace {seat.name} ADDRESS because" and a reason.'
        ),
    )
    for moderator in moderators_of(sitting.session, seat.table_id):
        mail_moderator(sitting.site, sitting.session, moderator, notice)
        sitting.mailed = True
