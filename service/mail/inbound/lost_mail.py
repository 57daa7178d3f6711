"""Find out whether a restore has lost the mail that is being answered."""

from sqlalchemy import bindparam
from sqlmodel import Session, col, or_, select

from service.mail import keys
from service.mail.reading import Incoming
from service.settings import Settings
from service.store.fast.statements import fetch
from service.store.models import Outbox, Source, Table
from service.tables.restores import TableRestore, mail_stamped, restore_in
from service.tables.tokens import Addressee

_RESTORE = select(Table.restore).where(Table.id == bindparam("id"))


def source_of_mail(
    settings: Settings, session: Session, named: Addressee, mail: Incoming
) -> Source | None:
    """It needs no record of the restore to find that a mail is missing."""
    ((stored,),) = fetch(session, _RESTORE, id=named.seat.table_id)
    restore, answered = restore_in(stored), list[int | None]()
    if named.stamp:
        answered.append(mail_stamped(session, named.seat.id, named.stamp))
    parents = [one for one in keys.parent_ids(mail.references) if keys.is_ours(settings, one)]
    if parents and (restore or not answered):
        parent = keys.our_mail(session, parents[:1])
        answered.append(parent.id if parent else None)
    if None in answered:
        return Source.LOST
    if not restore:
        return None
    if answered:
        return Source.KEPT if max(filter(None, answered)) <= restore.last_mail else None
    if named.stamp == "":
        return Source.KEPT if _has_one_like_it(session, named, restore) else Source.LOST
    # It is no reply, but its writer had the lost game before them.
    is_meanwhile = mail.written_at and restore.to < mail.written_at < restore.at
    return Source.LOST if is_meanwhile else None


def _has_one_like_it(session: Session, named: Addressee, restore: TableRestore) -> bool:
    """For an address from release 0.1.0, which names a mark and no mail."""
    seat = named.seat
    alike = select(Outbox.id).where(
        or_(Outbox.seat_id == seat.id, Outbox.notice_seat_id == seat.id),
        Outbox.mark == named.mark,
        col(Outbox.id) <= restore.last_mail,
    )
    return session.exec(alike.limit(1)).first() is not None
