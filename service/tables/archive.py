"""A table's archive: the papers that its rules have filed. The log can rebuild it."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, delete
from sqlmodel import Session, col, func, select

from service.engine import Paper
from service.engine.dealer import Effects
from service.store.appending import append
from service.store.models import PaperRow

MAX_WORDS = 8


def file_papers(session: Session, table_id: str, effects: Effects, at: str) -> None:
    if effects.refiled:
        session.exec(delete(PaperRow).where(col(PaperRow.table_id) == table_id))
    rows = [
        {
            "table_id": table_id,
            "shelf": paper.shelf,
            "name": paper.name,
            "at": paper.at or at,
            "facts": json.dumps(paper.facts),
            "words": _words(paper.facts.values()),
        }
        for paper in effects.papers
    ]
    append(session, PaperRow, rows)


def _words(values: Iterable[Any]) -> str:
    # SQLite folds the case of ASCII letters only.
    return " ".join(value for value in values if isinstance(value, str)).casefold()


@dataclass(frozen=True)
class StoredArchive:
    session: Session
    table_id: str

    def _on(self, shelf: str) -> list[ColumnElement[bool]]:
        return [col(PaperRow.table_id) == self.table_id, col(PaperRow.shelf) == shelf]

    def _read(self, shelf: str, *wanted: ColumnElement[bool]) -> list[Paper]:
        query = select(PaperRow.name, PaperRow.facts, PaperRow.at).where(*self._on(shelf), *wanted)
        rows = self.session.exec(query.order_by(col(PaperRow.id)))
        return [Paper(shelf, name, json.loads(facts), at) for name, facts, at in rows]

    def papers(self, shelf: str, name: str | None = None) -> Sequence[Paper]:
        return self._read(shelf, *([] if name is None else [col(PaperRow.name) == name]))

    def latest(self, shelf: str, words: str, limit: int) -> Sequence[Sequence[Paper]]:
        query = select(PaperRow.name).where(*self._on(shelf)).group_by(col(PaperRow.name))
        for word in words.casefold().split()[:MAX_WORDS]:
            holds = col(PaperRow.words).contains(word.strip('.,"“”'), autoescape=True)
            query = query.having(func.count().filter(holds) > 0)
        names = self.session.exec(query.order_by(func.min(PaperRow.id).desc()).limit(limit)).all()
        papers = self._read(shelf, col(PaperRow.name).in_(names))
        return [[paper for paper in papers if paper.name == name] for name in names]
