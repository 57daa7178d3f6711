"""The forms that have had their effect, each with its answer, alike for every process."""

from datetime import timedelta

from sqlmodel import Session, col, delete, select, update

from service import clock
from service.store.database import Database
from service.store.fast.bulk_writes import to_insert, write
from service.store.models import SentForm

KEPT_FOR = timedelta(days=1)


class AlreadySent(Exception):
    """Another request has claimed the form."""


def find(database: Database, name: str) -> SentForm | None:
    with database.reading(snapshot=False) as session:
        return session.get(SentForm, name)


def claim(session: Session, name: str) -> None:
    """It waits for a transaction that is making the same claim, and raises if that commits."""
    if not write(
        session, "insert if new", SentForm, [to_insert(SentForm(name=name, at=clock.now()))]
    ):
        raise AlreadySent


def keep_answer(database: Database, name: str, sealed: str) -> None:
    with database.writing() as session:
        session.exec(update(SentForm).where(col(SentForm.name) == name).values(answer=sealed))


def release(database: Database, name: str) -> None:
    with database.writing() as session:
        session.exec(delete(SentForm).where(col(SentForm.name) == name))


def forget_old_forms(database: Database) -> None:
    is_old = col(SentForm.at) < clock.now() - KEPT_FOR
    with database.reading() as session:
        if not session.exec(select(SentForm.name).where(is_old).limit(1)).first():
            return
    with database.writing() as session:
        session.exec(delete(SentForm).where(is_old))
