"""Run a statement that SQLAlchemy has compiled once, straight on the driver's connection.

For a small query, going through a Session and a Connection costs five times what the driver does.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache, lru_cache
from typing import Any, TypeVar

from sqlalchemy import (
    Column,
    ColumnElement,
    Dialect,
    Engine,
    Executable,
    PoolProxiedConnection,
    Table,
    literal_column,
)
from sqlalchemy.exc import DBAPIError
from sqlmodel import Session, SQLModel

from service.store.fast.shared_queries import run_shared


class _Compiled:
    def __init__(self, statement: Any, dialect: Dialect) -> None:
        self._compiled = statement.compile(dialect=dialect)
        types = [column.type.dialect_impl(dialect) for column in statement.exported_columns]
        self.gives_rows = bool(types)
        readers = [kind.result_processor(dialect, None) for kind in types]
        self._readers = [(index, reader) for index, reader in enumerate(readers) if reader]
        self._writers = {
            name: writer
            for name, bind in self._compiled.binds.items()
            if (writer := bind.type.dialect_impl(dialect).bind_processor(dialect))
        }
        self._varying = {name for name, bind in self._compiled.binds.items() if bind.required}
        self._state = self._compiled.construct_expanded_state(dict.fromkeys(self._varying))

    def bound(self, values: Mapping[str, Any]) -> tuple[str, Any]:
        """The SQL and its parameters."""
        if values.keys() != self._varying:
            raise TypeError(f"The statement takes {sorted(self._varying)}, not {sorted(values)}")
        state = self._state
        given = {**state.parameters, **values}
        written = {n: self._writers[n](v) if n in self._writers else v for n, v in given.items()}
        order = state.positiontup
        return state.statement, written if order is None else [written[name] for name in order]

    def read(self, rows: list[Any]) -> Sequence[Any]:
        for at, row in enumerate(rows if self._readers else ()):
            rows[at] = values = list(row)
            for index, reader in self._readers:
                values[index] = reader(values[index])
        return rows


_compiled = lru_cache(maxsize=256)(_Compiled)


def run(
    connection: PoolProxiedConnection, dialect: Dialect, statement: Any, values: Mapping[str, Any]
) -> Sequence[Any]:
    """`values` must name every parameter that varies, and no other. A list is for `among`."""
    compiled = _compiled(statement, dialect)
    sql, parameters = compiled.bound(values)
    failure = dialect.loaded_dbapi.Error
    try:
        cursor = connection.cursor()
        cursor.execute(sql, parameters)
        return compiled.read(list(cursor.fetchall())) if compiled.gives_rows else ()
    except failure as error:
        cut_off = dialect.is_disconnect(error, connection, None)
        raise DBAPIError.instance(
            sql, None, error, failure, connection_invalidated=cut_off, dialect=dialect
        ) from error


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
        return run_shared(session.get_bind().engine, statement, rows_for, key)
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
