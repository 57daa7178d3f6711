"""When each question reached its player. Deadlines learn of the outbox through this alone."""

from collections import defaultdict
from datetime import datetime, timedelta
from typing import NamedTuple

from sqlalchemy import case, type_coerce
from sqlalchemy.orm import aliased
from sqlmodel import Session, col, func, select, update

from service.engine import CLOCK
from service.store.fast.statements import table_of
from service.store.models import OpenQuestion, Outbox, OutboxStatus, Player, Seat, StoppedAddress
from service.tables.locked_table import LockedTable

# No two machines of a site differ by more.
_CLOCKS_DIFFER = timedelta(minutes=1)
_OTHER = aliased(Outbox)
_FIRST_SENT_AFTER = (
    select(_OTHER.sent_at)
    .where(_OTHER.seat_id == Outbox.seat_id, _OTHER.queued_at >= Outbox.queued_at)
    # An earlier mail has a later time if the clock jumped ahead while it was queued.
    .where((col(_OTHER.id) > Outbox.id) | (col(_OTHER.queued_at) == Outbox.queued_at))
    .where(col(_OTHER.sent_at).is_not(None))
    .order_by(col(_OTHER.queued_at))
    .limit(1)
    .scalar_subquery()
)
_SEAT_WAITS = (
    select(_OTHER.id)
    .where(
        _OTHER.seat_id == Outbox.seat_id,
        col(_OTHER.status).in_([OutboxStatus.QUEUED, OutboxStatus.SENDING]),
    )
    .exists()
)
_IS_STOPPED = select(StoppedAddress.email).where(StoppedAddress.email == Outbox.recipient).exists()
_FAILED = col(Outbox.status) == OutboxStatus.FAILED
_SENT_AT = case((_FAILED, None), else_=func.coalesce(Outbox.sent_at, _FIRST_SENT_AFTER))
# One query, since the sender may mark a mail between two, and neither would show its delay.
_DELIVERIES = (
    select(
        Outbox.queued_at,
        type_coerce(func.max(_SENT_AT), table_of(Outbox).c.sent_at.type),
        func.max(case((_FAILED | _SENT_AT.is_not(None), 0), (_SEAT_WAITS, 1), else_=0)),
        func.max(case((_FAILED & ~_IS_STOPPED, 1), else_=0)),
    )
    .where(col(Outbox.kind).in_(["turn", "reminder"]))
    .where(
        col(Outbox.status).in_(
            [
                OutboxStatus.QUEUED,
                OutboxStatus.SENDING,
                OutboxStatus.MERGED,
                OutboxStatus.SENT,
                OutboxStatus.FAILED,
            ]
        )
    )
    .group_by(col(Outbox.queued_at))
)


class Delivery(NamedTuple):
    """The mail that was queued at one moment, to ask a question or to remind of it."""

    queued_at: datetime
    # When the last of it left, whether any still waits, and whether the relay refused any.
    sent_at: datetime | None
    waits: bool
    refused: bool


def deliveries_of(locked: LockedTable, rows: list[OpenQuestion]) -> dict[str, list[Delivery]]:
    """By seat. A timer's are those that went to anyone when it was set.

    It takes two queries however many timers and members there are.
    """
    found, ahead = _as_recorded(locked, rows), locked.now + _CLOCKS_DIFFER
    if not any(one.sent_at and one.sent_at > ahead for some in found.values() for one in some):
        return found
    # A sender read the clock just before it was set back, and the site's mending missed its mark.
    ours = col(Outbox.seat_id).in_([seat.id for seat in locked.seats.values()])
    locked.session.exec(
        update(Outbox).where(ours, col(Outbox.sent_at) > ahead).values(sent_at=locked.now)
    )
    return _as_recorded(locked, rows)


def _as_recorded(locked: LockedTable, rows: list[OpenQuestion]) -> dict[str, list[Delivery]]:
    found: dict[str, list[Delivery]] = defaultdict(list)
    ours = _DELIVERIES.where(col(Outbox.seat_id).in_([seat.id for seat in locked.seats.values()]))
    if timers := {row.opened_at for row in rows if row.seat == CLOCK}:
        for values in locked.session.exec(ours.where(col(Outbox.queued_at).in_(timers))):
            found[CLOCK].append(Delivery(*values))
    if owed := [row for row in rows if row.seat != CLOCK]:
        names = {locked.seats[row.seat].id: row.seat for row in owed if row.seat in locked.seats}
        since = col(Outbox.queued_at) >= min(row.opened_at for row in owed)
        theirs = _DELIVERIES.where(col(Outbox.seat_id).in_(names), since)
        by_seat = theirs.add_columns(col(Outbox.seat_id)).group_by(col(Outbox.seat_id))
        for *delivery, seat_id in locked.session.connection().execute(by_seat):
            found[names[seat_id]].append(Delivery(*delivery))
    return found


def last_bounce(session: Session, seat: Seat) -> datetime | None:
    """When the player's address bounced, if nothing can be delivered there since."""
    player = session.get(Player, seat.player_id) if seat.player_id else None
    stop = session.get(StoppedAddress, player.email) if player else None
    return stop.at if stop and stop.cause == "bounce" else None
