"""`record`: how many deadlines each player has met.

People go by other names at other tables. An exact figure that counted several tables would be the
same at each, and would change at each together, so only its owner is ever given one.
"""

from sqlmodel import Session, col, func, select

from service.store.models import Player, Seat, Table, TableStatus
from service.tables.loading import seats_at

# With fewer deadlines than this, the words would give the count away.
_FEWEST = 10
_USUALLY = 0.8


def records(session: Session, table: Table, asker: Seat, *, whole_account: bool) -> str:
    lines = ["Deadlines met, at this table:"]
    for seat in (seat for seat in seats_at(session, table).values() if seat.player_id):
        line = f"  * {seat.name} has met {seat.on_time} of {seat.on_time + seat.late}"
        lines.append(line if table.anonymous else line + _in_past_games(session, seat))
    if whole_account and not table.anonymous:
        met, count = _total(session, asker)
        lines.append(f"For you alone: at all your tables you have met {met} of {count}.")
    return "\n".join(lines)


def _in_past_games(session: Session, seat: Seat) -> str:
    met, count = _total(session, seat, only_finished=True)
    if count < _FEWEST:
        return ""
    habit = "usually on time" if met >= _USUALLY * count else "often late"
    return f", and in past games was {habit}"


def _total(session: Session, seat: Seat, *, only_finished: bool = False) -> tuple[int, int]:
    """An anonymous game never counts, since its end would show in its players' figures."""
    player = session.get_one(Player, seat.player_id)
    sums = (
        select(func.coalesce(func.sum(Seat.on_time), 0), func.coalesce(func.sum(Seat.late), 0))
        .join(Table)
        .where(Seat.player_id == player.id, col(Table.anonymous).is_(False))
    )
    finished = sums.where(Table.status == TableStatus.FINISHED)
    met, missed = session.exec(finished if only_finished else sums).one()
    # The player's own columns hold the counts of seats that they have passed on.
    return met + player.on_time, met + missed + player.on_time + player.late
