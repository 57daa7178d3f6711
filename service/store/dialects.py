"""SQL that SQLite and PostgreSQL spell differently."""

import json
import zlib
from collections.abc import Callable, Iterable
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import (
    Boolean,
    ColumnElement,
    Dialect,
    Integer,
    Select,
    String,
    TypeDecorator,
    bindparam,
)
from sqlalchemy import column as named_column
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.functions import Function, FunctionElement
from sqlmodel import Session, func, select


class _AsJson(TypeDecorator[Any]):
    impl, cache_ok = String, True

    def __init__(self, shape: Callable[[Any], object]) -> None:
        super().__init__()
        self.shape = shape

    def process_bind_param(self, value: Any, dialect: Dialect) -> str:
        return json.dumps(self.shape(value or ()))


class _Among(FunctionElement[bool]):
    inherit_cache = _is_implicitly_boolean = True
    type = Boolean()


def among(column: Any, parameter: str) -> ColumnElement[bool]:
    """IN, for a list that is given later. Any length makes the same SQL, which is planned once."""
    return _Among(column, bindparam(parameter, type_=_AsJson(list)))


@compiles(_Among)
def _among(element: _Among, compiler: SQLCompiler, **options: Any) -> str:
    column, listed = (compiler.process(clause, **options) for clause in element.clauses)
    if compiler.dialect.name == "sqlite":
        return f"{column} IN (SELECT value FROM json_each({listed}))"
    kind = next(iter(element.clauses)).type.compile(compiler.dialect)
    return f"{column} = ANY(ARRAY(SELECT json_array_elements_text({listed}::json))::{kind}[])"


class _NumberFor(FunctionElement[int]):
    inherit_cache = True
    type = Integer()


def number_for(column: Any, parameter: str) -> ColumnElement[int]:
    """What a dict that is given later has for the column's value. Both are whole numbers."""
    return _NumberFor(column, bindparam(parameter, type_=_AsJson(dict)))


@compiles(_NumberFor)
def _number_for(element: _NumberFor, compiler: SQLCompiler, **options: Any) -> str:
    column, given = (compiler.process(clause, **options) for clause in element.clauses)
    if compiler.dialect.name == "sqlite":
        return f"json_extract({given}, '$.' || {column})"
    return f"({given}::json ->> {column}::text)::int"


class _Each(Function[str]):
    inherit_cache = True


def each(parameter: str) -> ColumnElement[str]:
    """A column to select from, with a row for each text in a list that is given later."""
    rows = _Each("each", bindparam(parameter, type_=_AsJson(list)))
    return rows.table_valued(named_column("value", String)).c.value


@compiles(_Each)
def _each(element: _Each, compiler: SQLCompiler, **options: Any) -> str:
    listed = compiler.process(element.clauses, **options)
    if compiler.dialect.name == "sqlite":
        return f"json_each({listed})"
    return f"json_array_elements_text({listed}::json)"


class _JsonRows(FunctionElement[str]):
    inherit_cache = True
    type = String()


@compiles(_JsonRows)
def _json_rows(element: _JsonRows, compiler: SQLCompiler, **options: Any) -> str:
    columns = compiler.process(element.clauses, **options)
    if compiler.dialect.name == "sqlite":
        return f"json_group_array(json_array({columns}))"
    return f"coalesce(json_agg(json_build_array({columns}))::text, '[]')"


def as_json(query: Any) -> ColumnElement[str]:
    """The query's rows as one value, an array of arrays. It may refer to the outer query."""
    rows = query.subquery()
    return Select[str](_JsonRows(*rows.c)).scalar_subquery()


def lock_names(session: Session, names: Iterable[str]) -> None:
    """Until the transaction ends, no other locks these names. On SQLite every writer is alone."""
    if session.get_bind().dialect.name != "sqlite":
        for key in sorted({zlib.crc32(name.encode()) for name in names}):
            session.exec(select(func.pg_advisory_xact_lock(key)))


def in_utc(stored: datetime) -> datetime:
    """For a time that no model has read. SQLite keeps UTC with no zone."""
    return stored.astimezone(UTC) if stored.tzinfo else stored.replace(tzinfo=UTC)


def moment(text: str) -> datetime:
    """A time from `as_json`."""
    return in_utc(datetime.fromisoformat(text))
