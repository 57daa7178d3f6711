"""What time and the site's settings bring about: overdue disputes, and staff who have left."""

from datetime import timedelta

from sqlalchemy import text
from sqlmodel import col, select

from service import clock
from service.engine.durations import describe_duration
from service.notify.queue import Notice
from service.notify.referrals import refer
from service.site import Site
from service.store.models import Address, Dispute, Seat, Standing
from service.tables.disputes import case_of
from service.tables.loading import lock_table
from service.tables.moderators import Trust
from service.tables.seats import new_links

OVERDUE_AFTER = timedelta(days=3)
_AT_ONCE = 100
# Written out, since a partial index is used only for the very test that defines it.
_NEW, _STAFF = text("ruling IS NULL AND NOT overdue"), text("office = 'staff'")


def bring_up_disputes(site: Site) -> bool:
    """Each is brought up once. Returns whether there may be more."""
    old = select(Dispute.table_id, Dispute.seq).where(
        _NEW, Dispute.opened_at <= clock.now() - OVERDUE_AFTER
    )
    with site.database.reading() as session:
        found = session.exec(old.order_by(col(Dispute.opened_at)).limit(_AT_ONCE)).all()
    for table_id, seq in found:
        with site.database.writing() as session:
            table = lock_table(session, table_id)
            dispute = session.get_one(Dispute, (table_id, seq))
            if dispute.ruling or dispute.overdue:
                continue
            dispute.overdue = True
            age = describe_duration(clock.now() - dispute.opened_at)
            notice = Notice(
                subject=f"Table {table_id}: a dispute still waits",
                text=f"Nobody has ruled on this in {age}. {dispute.seat} disputes entry "
                f"{dispute.entry}: {case_of(session, dispute).complaint}\n\n"
                f'To settle it, reply "rule {seq} because" and your ruling.',
            )
            refer(site, session, table, notice, Trust.ORGANISER, is_overdue=True)
    return len(found) == _AT_ONCE


def retire_former_staff(site: Site) -> bool:
    """Their links stopped with the setting. This keeps them dead if it is ever changed back."""
    listed = select(Address.player_id).where(col(Address.email).in_(site.settings.staff))
    holders = (col(Seat.player_id).is_not(None), col(Seat.player_id).not_in(listed))
    former = select(Seat).where(_STAFF, *holders).limit(_AT_ONCE)
    with site.database.reading() as session:
        if not session.exec(former).first():
            return False
    with site.database.writing() as session:
        for seat in session.exec(former.with_for_update(key_share=True)).all():
            seat.standing, seat.player_id = Standing.RETIRED, None
            new_links(seat)
    return True
