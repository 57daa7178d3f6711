"""One person's queue: what waits for them as a moderator, an organiser or one of the staff."""

from functools import cache
from typing import NamedTuple

from sqlalchemy import String, exists, type_coerce
from sqlmodel import Session, col, or_, select

from service import clock
from service.moderation.matters import Matter, matters_at, matters_for_staff
from service.notify.referrals import organiser_stands_in
from service.settings import Settings
from service.store.models import Dispute, Office, Player, Seat, Standing, Table, TableStatus
from service.tables.moderators import Trust, has_played, trust_in
from service.tables.staff import is_staff
from service.tables.status import STOPPED

_MOST_TABLES = 500


class Item(NamedTuple):
    matter: Matter
    # None for a table's own moderator.
    office: Office | None
    # None until the organiser or the member of staff is given one.
    seat: Seat | None


def queue_of(settings: Settings, session: Session, me: Player) -> list[Item]:
    """Oldest first."""
    moderated, organised = _own_tables(session, me)
    own = matters_at(session, {*moderated, *organised})
    for_staff = matters_for_staff(session) if is_staff(settings, session, me.id) else []
    tables = {matter.table.id: matter.table for matter in [*own, *for_staff]}
    mine = select(Seat).where(col(Seat.table_id).in_(tables), Seat.standing == Standing.MODERATOR)
    found = session.exec(mine) if tables else ()
    seats = {(seat.table_id, seat.office): seat for seat in found if seat.player_id == me.id}

    @cache
    def is_needed(table_id: str) -> bool:
        has_seat = table_id in moderated or (table_id, Office.ORGANISER) in seats
        return has_seat or organiser_stands_in(session, tables[table_id])

    @cache
    def trust(table_id: str, office: Office | None) -> Trust:
        if seat := seats.get((table_id, office)):
            return trust_in(seat)
        if has_played(session, table_id, me.id):
            return Trust.PLAYER
        return Trust.NEUTRAL if office == Office.STAFF else Trust.ORGANISER

    items: dict[str, Item] = {}
    needing_me = [matter for matter in own if is_needed(matter.table.id)]
    for matters, other in ((needing_me, Office.ORGANISER), (for_staff, Office.STAFF)):
        for matter in matters:
            here = matter.table.id
            office = None if (here, None) in seats else other
            if matter.shown_to == Trust.PLAYER or trust(here, office) >= matter.shown_to:
                items.setdefault(matter.key, Item(matter, office, seats.get((here, office))))
    return sorted(items.values(), key=lambda item: item.matter.since)


def _own_tables(session: Session, me: Player) -> tuple[set[str], set[str]]:
    # As an expression, or SQLite would choose the index on status, and read every table in play.
    status = type_coerce(Table.status, String).concat("")
    is_disputed = exists().where(col(Dispute.table_id) == Table.id, col(Dispute.ruling).is_(None))
    is_live = or_(
        status.in_([TableStatus.PLAYING, *STOPPED]),
        is_disputed,
        col(Table.waiting_until) > clock.now(),
    )
    live = select(Table.id).where(is_live)
    named = (
        Seat.player_id == me.id,
        Seat.standing == Standing.MODERATOR,
        col(Seat.office).is_(None),
    )
    return (
        set(session.exec(live.join(Seat).where(*named).limit(_MOST_TABLES))),
        set(session.exec(live.where(Table.organiser_id == me.id).limit(_MOST_TABLES))),
    )
