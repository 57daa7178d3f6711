"""All that a look at a seat needs besides its events, read in one query and so at one moment."""

from dataclasses import dataclass
from datetime import UTC, datetime

from sqlalchemy import String, bindparam, cast, select
from sqlmodel import Session, col, func

from service.store.direct import columns, fetch, read_only
from service.store.models import OpenQuestion, Outbox, Player, Seat, StoppedAddress, Table
from service.tables.position import Dues

_DUE = col(OpenQuestion.seat) + "\t" + OpenQuestion.key + "\t" + cast(OpenQuestion.due, String)
_DUES = select(func.aggregate_strings(_DUE, "\n")).where(col(OpenQuestion.table_id) == Table.id)
_LAST_MAIL = (
    select(col(Outbox.status))
    .where(col(Outbox.seat_id) == Seat.id)
    .order_by(col(Outbox.queued_at).desc())
    .limit(1)
)
_STOPPED = (
    select(col(StoppedAddress.cause))
    .join(Player, col(Player.email) == StoppedAddress.email)
    .where(col(Player.id) == Seat.player_id)
)
_GLIMPSE = (
    select(*columns(Seat), *columns(Table))
    .add_columns(*(query.scalar_subquery() for query in (_DUES, _LAST_MAIL, _STOPPED)))
    .join_from(Seat, Table)
    .where(col(Seat.id) == bindparam("seat"), col(Seat.nonce) == bindparam("nonce"))
)


@dataclass(frozen=True)
class Glimpse:
    seat: Seat
    table: Table
    dues: Dues
    # Whether the seat's mail is stopped, or has failed.
    troubled: bool


def glimpse(session: Session, seat_id: int, nonce: str) -> Glimpse | None:
    rows = fetch(session, _GLIMPSE, seat=seat_id, nonce=nonce) if seat_id < 2**31 else ()
    if not rows:
        return None
    values = iter(rows[0])
    seat, table = read_only(Seat, values), read_only(Table, values)
    listed, last_mail, stopped = values
    lines = (line.split("\t") for line in (listed or "").splitlines())
    dues = {(name, key): _moment(due) for name, key, due in lines}
    return Glimpse(seat, table, dues, bool(stopped) or last_mail == "failed")


def _moment(text: str) -> datetime:
    # SQLite keeps UTC with no zone.
    moment = datetime.fromisoformat(text)
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
