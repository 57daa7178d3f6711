"""SQL for what runs at every move. The ORM costs several times as much for a query or a row.

A statement here is built once, at import, with `bindparam` for what varies.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any, TypeVar

from sqlalchemy import (
    Column,
    ColumnElement,
    Engine,
    Executable,
    PoolProxiedConnection,
    Table,
    literal_column,
)
from sqlalchemy.exc import DBAPIError
from sqlmodel import Session, SQLModel

from service.store.compiled import run
from service.store.trips import share_trip

# In the `info` of a session that needs no transaction.
STATEMENT_BY_STATEMENT = "statement by statement"

Model = TypeVar("Model", bound=SQLModel)


def fetch(session: Session, statement: Executable, /, **values: object) -> Sequence[Any]:
    """Plain rows, if it gives any. It sees nothing that still waits in the session."""
    engine = session.get_bind().engine
    if not _is_loose(session):
        return run(session.connection().connection, engine.dialect, statement, values)
    with _autocommitting(engine) as connection:
        return run(connection, engine.dialect, statement, values)


def look_up(session: Session, statement: Executable, key: object) -> Any:
    """The row that starts with this key, or None. The statement takes a list, named "keys"."""

    def rows_for(keys: list[object]) -> list[Any]:
        found = {row[0]: row for row in fetch(session, statement, keys=keys)}
        return list(map(found.get, keys))

    if _is_loose(session):
        return share_trip(session.get_bind().engine, statement, rows_for, key)
    return rows_for([key])[0]


def _is_loose(session: Session) -> bool:
    return bool(session.info.get(STATEMENT_BY_STATEMENT)) and not session.in_transaction()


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


def table_of(model: type[SQLModel]) -> Table:
    return model.__table__  # type: ignore[attr-defined,no-any-return]


def columns(model: type[SQLModel]) -> list[Column[Any]]:
    return list(table_of(model).columns)


@cache
def names_of(model: type[SQLModel]) -> list[str]:
    return [column.name for column in columns(model)]


def read_only(model: type[Model], values: Iterable[Any]) -> Model:
    """The next values, in the order of `columns`, as an object that belongs to no session."""
    instance = object.__new__(model)
    vars(instance).update(zip(names_of(model), values, strict=False))
    return instance


def constant(word: str) -> ColumnElement[str]:
    """Written into the statement, so that a plan that is kept knows how rare the value is."""
    return literal_column(f"'{word}'")
