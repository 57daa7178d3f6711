"""SQL for what runs at every move. The ORM costs several times as much for a query or a row.

A statement here is built once, at import, with `bindparam` for what varies.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any, TypeVar

from sqlalchemy import (
    Column,
    ColumnElement,
    Engine,
    Executable,
    PoolProxiedConnection,
    event,
    literal_column,
)
from sqlalchemy.exc import DBAPIError
from sqlalchemy.orm import ORMExecuteState
from sqlmodel import Session, SQLModel

from service.store.bulk import table_of, write
from service.store.compiled import run

# In the `info` of a session that needs no transaction.
STATEMENT_BY_STATEMENT = "statement by statement"

Model = TypeVar("Model", bound=SQLModel)


class AppendingSession(Session):
    """Rows of history wait in it, and go out together at the commit or an ORM query."""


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


def fetch(session: Session, statement: Executable, /, **values: object) -> Sequence[Any]:
    """Plain rows. It sees nothing that still waits in the session."""
    engine = session.get_bind().engine
    if session.in_transaction() or not session.info.get(STATEMENT_BY_STATEMENT):
        return run(session.connection().connection, engine.dialect, statement, values)
    with _autocommitting(engine) as connection:
        return run(connection, engine.dialect, statement, values)


@contextmanager
def _autocommitting(engine: Engine) -> Iterator[PoolProxiedConnection]:
    failure = engine.dialect.loaded_dbapi.Error
    try:
        connection = engine.raw_connection()
    except failure as error:
        raise DBAPIError.instance(None, None, error, failure, dialect=engine.dialect) from error
    # SQLite's connections commit each statement as they are, unless they are told to BEGIN.
    driver: Any = None if engine.dialect.name == "sqlite" else connection.driver_connection
    try:
        if driver:
            driver.autocommit = True
        yield connection
    finally:
        if driver and driver.closed:
            connection.invalidate()
        elif driver:
            driver.autocommit = False
        connection.close()


def columns(model: type[SQLModel]) -> list[Column[Any]]:
    return list(table_of(model).columns)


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
