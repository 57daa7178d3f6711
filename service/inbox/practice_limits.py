"""Anyone can have a practice table, so what is posted to one is bounded before it is stored."""

from collections.abc import Sequence

from sqlmodel import Session, col, func, select

from service import clock
from service.engine import Refusal
from service.store.models import Inbox, InboxStatus, Table
from service.tables.practice import is_too_long

MAX_TEXT, MAX_WAITING = 500, 5
MAX_POSTS, MAX_CHARACTERS = 1000, 1_000_000

_ANOTHER = "You can start another from the home page."


def refusal_of(session: Session, row: Inbox, ahead: Sequence[Inbox]) -> Refusal | None:
    """None at any other table. The rows `ahead` are about to be stored with it."""
    table = session.get(Table, row.table_id)
    if not table or not table.practice_until:
        return None
    if table.practice_until <= clock.now():
        return Refusal(f"This practice game has had its time. {_ANOTHER}")
    if row.files or len(row.text) > MAX_TEXT:
        return Refusal(
            f"A practice game takes no files, and no more than {MAX_TEXT} characters in a move. "
            "Nothing was played. Go back, and send less."
        )
    size = func.length(Inbox.text) + func.coalesce(func.length(Inbox.outcome), 0)
    unread = func.count().filter(col(Inbox.status) == InboxStatus.WAITING)
    sums = select(func.count(), func.coalesce(func.sum(size), 0), unread)
    posts, characters, waiting = session.exec(sums.where(Inbox.seat_id == row.seat_id)).one()
    more = sum(other.seat_id == row.seat_id for other in ahead)
    if posts + more >= MAX_POSTS or characters >= MAX_CHARACTERS or is_too_long(table):
        return Refusal(f"This practice game has gone on for as long as one may. {_ANOTHER}")
    if waiting + more >= MAX_WAITING:
        return Refusal("Your last moves are still to be played. Go back, and try in a moment.")
    return None
