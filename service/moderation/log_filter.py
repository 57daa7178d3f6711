"""What a moderator can search the log by."""

import json
from dataclasses import dataclass
from datetime import date

from sqlalchemy import ColumnElement
from sqlmodel import Session, col, select

from service.engine import EVERYONE
from service.store.models import LogEntry, Table, TableEvent, Via
from service.tables.undoing import stands

_MOVE, _VIA, _DETAIL = col(LogEntry.move), col(LogEntry.via), col(LogEntry.detail)


def _act(name: str) -> ColumnElement[bool]:
    return (_VIA == Via.HOST) & _DETAIL.contains(f'"act": {json.dumps(name)}', autoescape=True)


# Acts that the log knows by another name. In release 0.1.0, an unsealing opened everything.
_LOGGED_AS = {
    "remove": (_VIA == Via.MODERATOR) & (_MOVE == "resign"),
    "rename table": _act("rename"),
    "retry": _act("resume"),
    "unseal hands": _act("unseal") & ~_DETAIL.contains('"opens": "messages"'),
    "unseal messages": _act("unseal") & ~_DETAIL.contains('"opens": "hands"'),
}


@dataclass(frozen=True)
class LogFilter:
    seat: str = ""
    via: str = ""
    # An act, such as "rule", or the first word of a move, such as "play".
    kind: str = ""
    text: str = ""
    since: date | None = None
    until: date | None = None
    # Whether to leave out what a rollback has undone.
    standing: bool = False
    page: int = 1

    @property
    def is_set(self) -> bool:
        return self != LogFilter(page=self.page)

    def conditions(self, session: Session, table: Table) -> list[ColumnElement[bool]]:
        at = col(LogEntry.at)
        wanted = [
            (self.seat, col(LogEntry.actor) == self.seat),
            (self.via, col(LogEntry.via) == self.via),
            (self.kind, _of_kind(self.kind)),
            (self.text, _saying(table, self.text)),
            (self.since, at >= str(self.since)),
            (self.until, at < f"{self.until}U"),
        ]
        standing = [stands(session, table)] if self.standing else []
        return [*standing, *(test for given, test in wanted if given)]


def _of_kind(kind: str) -> ColumnElement[bool]:
    if kind in _LOGGED_AS:
        return _LOGGED_AS[kind]
    # A move's first word may end at a line break.
    starts = [(_MOVE + " ").istartswith(kind + gap, autoescape=True) for gap in " \n"]
    return starts[0] | starts[1] | _act(kind)


def _saying(table: Table, text: str) -> ColumnElement[bool]:
    announced = select(TableEvent.seq).where(
        TableEvent.table_id == table.id,
        TableEvent.audience == EVERYONE,
        col(TableEvent.text).icontains(text, autoescape=True),
    )
    logged = (_MOVE + " " + _DETAIL).icontains(text, autoescape=True)
    return logged | col(LogEntry.seq).in_(announced)
