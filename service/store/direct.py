"""SQL for what runs at every move. The ORM costs several times as much for a query or a row.

A statement here is built once, at import, with `bindparam` for what varies.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import Any, TypeVar

from sqlalchemy import Column, ColumnElement, Executable, Insert, event, insert, literal_column
from sqlalchemy.orm import ORMExecuteState
from sqlmodel import Session, SQLModel

Model = TypeVar("Model", bound=SQLModel)


class AppendingSession(Session):
    """Rows of history wait in it, and go out together before the next query or the commit."""


def append(session: Session, model: type[SQLModel], rows: Iterable[Mapping[str, Any]]) -> None:
    session.info.setdefault("appended", {}).setdefault(model, []).extend(rows)


@cache
def _inserting(model: type[SQLModel]) -> Insert:
    return insert(model)


@event.listens_for(AppendingSession, "before_commit")
def _write_appended(session: Session) -> None:
    for model, rows in session.info.pop("appended", {}).items():
        if rows:
            session.connection().execute(_inserting(model), rows)


@event.listens_for(AppendingSession, "do_orm_execute")
def _before_a_query(state: ORMExecuteState) -> None:
    _write_appended(state.session)


def fetch(session: Session, statement: Executable, /, **values: object) -> Sequence[Any]:
    """It sees what has been appended, but not the unflushed changes of the session's objects."""
    _write_appended(session)
    return session.connection().execute(statement, values).all()


def columns(model: type[SQLModel]) -> list[Column[Any]]:
    return list(model.__table__.columns)  # type: ignore[attr-defined]


@cache
def _names(model: type[SQLModel]) -> list[str]:
    return [column.name for column in columns(model)]


def read_only(model: type[Model], values: Iterable[Any]) -> Model:
    """The next values, in the order of `columns`, as an object that belongs to no session."""
    instance = object.__new__(model)
    vars(instance).update(zip(_names(model), values, strict=False))
    return instance


def constant(word: str) -> ColumnElement[str]:
    """Written into the statement, so that a plan that is kept knows how rare the value is."""
    return literal_column(f"'{word}'")
