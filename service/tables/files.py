"""The files at a table: which came with what, and who may fetch each."""

from collections.abc import Sequence

from sqlmodel import Session, col, select, update

from service.engine import EVERYONE, File, Refusal
from service.inputs.files import LARGEST_ATTACHED
from service.store.models import Seat, SentFile, Standing, TableEvent
from service.tables.unsealing import has_opened

_MOST_COMPARED = 20


def sent_with(session: Session, inbox_id: int) -> Sequence[SentFile]:
    """In their order."""
    sent = select(SentFile).where(SentFile.inbox_id == inbox_id).order_by(col(SentFile.position))
    return session.exec(sent).all()


def has_files(session: Session, table_id: str) -> bool:
    carried = select(SentFile).where(SentFile.table_id == table_id, col(SentFile.seq).is_not(None))
    return session.exec(carried.limit(1)).first() is not None


def as_file(sent: SentFile) -> File:
    return File(sent.name, sent.size, sent.commitment)


def hold_files(session: Session, files: Sequence[File]) -> None:
    """Refuses unless all are still stored. They then stay so until the transaction ends."""
    wanted = col(SentFile.commitment).in_([file.commitment for file in files])
    held = select(SentFile.commitment, SentFile.removed).where(wanted).with_for_update()
    removed = dict(session.exec(held).all())
    for file in files:
        if why := removed.get(file.commitment, "Its sender's account has been deleted."):
            raise Refusal(f'"{file.name}" is no longer here. {why} Please send it again.')


def keep_files(session: Session, files: Sequence[File], seq: int) -> None:
    """This entry carries them, so they last as long as the table."""
    carried = col(SentFile.commitment).in_([file.commitment for file in files])
    session.exec(update(SentFile).where(carried, col(SentFile.seq).is_(None)).values(seq=seq))


def file_for(
    session: Session, table_id: str, seat: Seat | None, commitment: str
) -> SentFile | None:
    """If a move has carried it from this seat or to it. With no seat, it must be public."""
    sent = session.get(SentFile, commitment)
    if not sent or sent.table_id != table_id:
        return None
    moderator = seat if seat and seat.standing == Standing.MODERATOR else None
    # Nobody can say which kind of secret a file is until a move has carried it.
    if moderator and (moderator.unsealed_both or has_opened(session, moderator, sent.seq or 0)):
        return sent
    if sent.seq is None:
        return None
    if seat and seat.id == sent.seat_id:
        return sent
    audiences = [EVERYONE, *([seat.name] if seat and seat.standing == Standing.SEATED else [])]
    told = select(TableEvent.number).where(
        TableEvent.table_id == table_id,
        col(TableEvent.audience).in_(audiences),
        col(TableEvent.files).is_not(None),
        # With its key, since a sender could give another file this for a name.
        col(TableEvent.files).contains(f'"commitment": "{sent.commitment}"'),
    )
    return sent if session.exec(told.limit(1)).first() is not None else None


def was_attached(session: Session, seat: Seat, sent: SentFile) -> bool:
    """Whether our mail to this seat may have held the very file that it now sends."""
    if sent.size > LARGEST_ATTACHED:
        return False
    alike = select(SentFile.commitment).where(
        SentFile.sha256 == sent.sha256,
        SentFile.name == sent.name,
        SentFile.table_id == seat.table_id,
        SentFile.seat_id != seat.id,
        col(SentFile.seq).is_not(None),
    )
    latest = session.exec(alike.order_by(col(SentFile.seq).desc()).limit(_MOST_COMPARED)).all()
    return any(file_for(session, seat.table_id, seat, commitment) for commitment in latest)
