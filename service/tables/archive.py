"""A table's archive: the papers that its rules have filed. The log can rebuild it."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, false
from sqlmodel import Session, col, func, or_, select, update

from service.audit.rollback import undone
from service.audit.stored_log import rollbacks
from service.engine import Paper
from service.store.models import PaperRow, Table

MAX_WORDS = 8


def paper_rows(papers: Iterable[Paper], seq: int, at: str) -> list[dict[str, Any]]:
    """For what was filed at one entry of the log."""
    return [
        {
            "shelf": paper.shelf,
            "name": paper.name,
            "at": at,
            "facts": json.dumps(paper.facts),
            "words": _words(paper.facts.values()),
            "seq": seq,
            "undone": False,
        }
        for paper in papers
    ]


def mark_undone(session: Session, table: Table) -> None:
    """Hide what was filed at entries that a rollback has undone, and show the rest."""
    gaps = undone(rollbacks(session, table), table.last_seq)
    hidden = or_(false(), *(col(PaperRow.seq).between(gap.start, gap.stop - 1) for gap in gaps))
    wrong = (col(PaperRow.table_id) == table.id, col(PaperRow.undone) != hidden)
    session.exec(update(PaperRow).where(*wrong).values(undone=hidden))


def _words(values: Iterable[Any]) -> str:
    # SQLite folds the case of ASCII letters only.
    return " ".join(value for value in values if isinstance(value, str)).casefold()


@dataclass(frozen=True)
class StoredArchive:
    session: Session
    table_id: str

    def _on(self, shelf: str) -> list[ColumnElement[bool]]:
        there = [col(PaperRow.table_id) == self.table_id, col(PaperRow.shelf) == shelf]
        return [*there, col(PaperRow.undone).is_(False)]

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
