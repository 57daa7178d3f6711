"""Tell the moderators of a seat that a substitute may take."""

from service.notify.queue import Notice, mail_moderator
from service.store.models import Seat
from service.tables.loading import moderators_of
from service.tables.locked_table import LockedTable


def announce_vacancy(locked: LockedTable, seat: Seat) -> None:
    if not locked.match.may_be_reseated(seat.name):
        return
    notice = Notice(
        subject=f"Table {seat.table_id}: the seat of {seat.name} is open",
        text=(
            f"A bot minds the seat of {seat.name}, and a substitute may take it. To ask someone, "
            f'reply "offer {seat.name} ADDRESS because" and a reason. To seat them at once, '
            f'without asking, write "replace {seat.name} ADDRESS because" instead.'
        ),
    )
    for moderator in moderators_of(locked.session, seat.table_id):
        mail_moderator(locked.site, locked.session, moderator, notice)
