"""Connections and transactions, alike on SQLite and PostgreSQL."""

import sqlite3
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from typing import Any

from sqlalchemy import Connection, event
from sqlalchemy.exc import DisconnectionError
from sqlmodel import Session, create_engine

from service.store.fast.bulk_writes import AppendingSession
from service.store.fast.statements import STATEMENT_BY_STATEMENT

# A connection that has rested for longer may have been cut, and is tried before it is used.
_TRUSTED_SECONDS = 1.0

_READ_ONLY = ContextVar("read only", default=False)


@contextmanager
def no_writes() -> Iterator[None]:
    """For work that promises to change nothing. An attempt to write raises."""
    token = _READ_ONLY.set(True)
    try:
        yield
    finally:
        _READ_ONLY.reset(token)


def wake_after_commit(session: Session, task: str) -> None:
    """The transaction leaves work for that task. No call is made if it is undone."""
    session.info.setdefault("wake", set()).add(task)


class Database:
    def __init__(self, url: str) -> None:
        # Makes the calls that `wake_after_commit` has asked for.
        self.wake: Callable[[str], None] = lambda _task: None
        self.is_sqlite = url.startswith("sqlite")
        # Parameters hold hands and private messages, which must stay out of error logs.
        self.engine = create_engine(
            url,
            hide_parameters=True,
            pool_size=8,
            max_overflow=10 if self.is_sqlite else 0,
            pool_use_lifo=True,
            connect_args={"timeout": 30} if self.is_sqlite else {"connect_timeout": 5},
        )
        self._turnstile: AbstractContextManager[Any] = nullcontext()
        # For how long this process's own work has held SQLite's one write lock, in all.
        self.seconds_locked = 0.0
        if self.is_sqlite:
            event.listen(self.engine, "connect", _prepare_sqlite)
            event.listen(self.engine, "begin", _begin_sqlite)
            self._reader = self.engine.execution_options(begin="BEGIN")
            # SQLite's own wait for its lock sleeps and retries. Threads do better to queue.
            self._turnstile = threading.Lock()
        else:
            event.listen(self.engine, "connect", _prepare_postgres)
            event.listen(self.engine, "checkout", self._try_if_rested)
            self._reader = self.engine.execution_options(isolation_level="REPEATABLE READ")

    def _try_if_rested(self, connection: Any, record: Any, _proxy: object) -> None:
        now = time.monotonic()
        rested, record.info["used"] = now - record.info.get("used", now), now
        try:
            if rested > _TRUSTED_SECONDS:
                self.engine.dialect.do_ping(connection)
        except Exception as error:
            raise DisconnectionError from error

    @contextmanager
    def writing(self, *, atomic: bool = True) -> Iterator[Session]:
        """A transaction that is on disk when the block ends, or undone if it raises.

        A lone `bulk_writes.write` need not be `atomic`, which saves two trips to PostgreSQL.
        """
        if _READ_ONLY.get():
            raise RuntimeError("This work was to change nothing, and has tried to write")
        atomic = atomic or self.is_sqlite
        info = {STATEMENT_BY_STATEMENT: not atomic}
        with (
            self._turnstile,
            AppendingSession(self.engine, expire_on_commit=False, info=info) as session,
        ):
            with self._timing_the_lock(session) if self.is_sqlite else nullcontext():
                yield session
            if atomic or session.in_transaction():
                session.commit()
        for task in sorted(session.info.get("wake", ())):
            self.wake(task)

    @contextmanager
    def _timing_the_lock(self, session: Session) -> Iterator[None]:
        # A wait for another process's lock, or for the disk, is left out.
        session.connection()
        began = time.monotonic()
        try:
            yield
        finally:
            self.seconds_locked += time.monotonic() - began

    @contextmanager
    def reading(self, *, snapshot: bool = True) -> Iterator[Session]:
        """It blocks no writer. Without a `snapshot` it is cheaper, and queries may disagree."""
        with Session(
            self._reader, autoflush=False, info={STATEMENT_BY_STATEMENT: not snapshot}
        ) as session:
            yield session
            if session.in_transaction():
                # At a rollback psycopg would forget its prepared statements. Nothing is written.
                session.expunge_all()
                session.commit()


def _prepare_postgres(connection: Any, _record: object) -> None:
    # A plan is kept, and one that was made while a table was small would go on reading all of it.
    # A scan that can't be avoided then looks so dear that it would be compiled.
    connection.execute("SET enable_seqscan = off; SET jit = off")
    connection.commit()


def _prepare_sqlite(connection: sqlite3.Connection, _record: object) -> None:
    connection.isolation_level = None
    for pragma in ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON"):
        connection.execute(f"PRAGMA {pragma}")


def _begin_sqlite(connection: Connection) -> None:
    # A writer takes the lock first. Taking it after a read fails at once if another has written.
    connection.exec_driver_sql(connection.get_execution_options().get("begin", "BEGIN IMMEDIATE"))
