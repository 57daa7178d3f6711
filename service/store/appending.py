"""Rows of history wait in their session, so that a batch's go out together."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from sqlalchemy import event
from sqlalchemy.orm import ORMExecuteState
from sqlmodel import Session, SQLModel

from service.store.bulk import write


class AppendingSession(Session):
    """It writes what has been appended at the commit, or before an ORM query."""


def append(session: Session, model: type[SQLModel], rows: Iterable[Mapping[str, Any]]) -> None:
    session.info.setdefault("appended", {}).setdefault(model, []).extend(rows)


def appended(session: Session, model: type[SQLModel]) -> Sequence[Mapping[str, Any]]:
    """The rows that still wait."""
    return session.info.get("appended", {}).get(model, ())  # type: ignore[no-any-return]


@event.listens_for(AppendingSession, "before_commit")
def _write_appended(session: Session) -> None:
    for model, rows in session.info.pop("appended", {}).items():
        if rows:
            write(session, "insert", model, rows)


@event.listens_for(AppendingSession, "do_orm_execute")
def _before_a_query(state: ORMExecuteState) -> None:
    _write_appended(state.session)
