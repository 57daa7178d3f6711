"""Run a statement that SQLAlchemy has compiled once, straight on the driver's connection.

For a small query, going through a Session and a Connection costs five times what the driver does.
"""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

from sqlalchemy import Dialect, PoolProxiedConnection
from sqlalchemy.exc import DBAPIError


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
