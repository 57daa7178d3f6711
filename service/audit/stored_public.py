"""The `public` fields of a running table's export, from the rows that its pages show."""

import json
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from sqlmodel import Session, col, select

from service.audit import chain
from service.audit.public import public_field
from service.audit.rollback import undone
from service.audit.stored_log import rollbacks
from service.engine import EVERYONE, Onlooker, Paper, PublicRecord
from service.engine.dealer import Transfer
from service.games import find_game
from service.store.models import LedgerRow, LogEntry, PaperRow, Table, TableEvent, TableStatus


class StoredPublic:
    """It runs no rules, so a table that has halted is exported like any other."""

    def __init__(self, session: Session, table: Table, onlooker: Onlooker[Any]) -> None:
        self._table, self._onlooker = table, onlooker
        # Release 0.1.0 kept no paper's entry. A worker finds them soon after an upgrade.
        unnumbered = select(PaperRow.id).where(
            PaperRow.table_id == table.id, col(PaperRow.seq).is_(None)
        )
        self._has_archive = session.exec(unnumbered.limit(1)).first() is None

    @classmethod
    def of(cls, session: Session, table: Table) -> "StoredPublic | None":
        onlooker = find_game(table.game, table.version).onlooker
        is_owed = table.status != TableStatus.FINISHED
        return cls(session, table, onlooker) if onlooker and is_owed else None

    def add_to(
        self, session: Session, page: Sequence[LogEntry], lines: Sequence[dict[str, Any]]
    ) -> None:
        seqs = range(page[0].seq, page[-1].seq + 1)
        told, transfers = self._told(session, seqs), self._transfers(session, seqs)
        papers = self._papers(session, seqs) if self._has_archive else {}
        for entry, line in zip(page, lines, strict=True):
            seq, sealed = entry.seq, line["salt"] is None
            record = PublicRecord(told[seq], papers.get(seq, ()), transfers[seq])
            field = public_field(self._onlooker, record, sealed=sealed)
            if sealed and (entry.via, entry.move) == (chain.HOST, "join"):
                field["alias"] = json.loads(entry.detail)["seat"]
            if (entry.via, entry.move) == (chain.HOST, "start"):
                field["archive"] = self._has_archive
            if field:
                line["public"] = field

    def _told(self, session: Session, seqs: range) -> dict[int, list[str]]:
        events = select(TableEvent.seq, TableEvent.text).where(
            TableEvent.table_id == self._table.id,
            TableEvent.audience == EVERYONE,
            col(TableEvent.seq).between(seqs[0], seqs[-1]),
        )
        found = defaultdict(list)
        for seq, text in session.exec(events.order_by(col(TableEvent.number))):
            found[seq].append(text)
        return found

    def _transfers(self, session: Session, seqs: range) -> dict[int, list[Transfer]]:
        rows = select(LedgerRow).where(
            LedgerRow.table_id == self._table.id, col(LedgerRow.seq).between(seqs[0], seqs[-1])
        )
        found = defaultdict(list)
        for r in session.exec(rows.order_by(col(LedgerRow.seq), col(LedgerRow.position))):
            found[r.seq].append(Transfer(r.source, r.target, r.asset, r.amount, r.kind, r.memo))
        return found

    def _papers(self, session: Session, seqs: range) -> dict[int, list[Paper]]:
        """One that the pages wrongly hide or show is left out, and so its entry is refused."""
        query = select(PaperRow).where(
            PaperRow.table_id == self._table.id, col(PaperRow.seq).between(seqs[0], seqs[-1])
        )
        query = query.order_by(col(PaperRow.id)).execution_options(populate_existing=True)
        targets, before = rollbacks(session, self._table), None
        # With no snapshot, a rollback may commit between the two queries.
        while targets != before:
            rows = session.exec(query).all()
            targets, before = rollbacks(session, self._table), targets
        gaps, found = undone(targets, max(targets, default=0)), defaultdict(list)
        for row in rows:
            if row.seq and row.undone == any(row.seq in gap for gap in gaps):
                found[row.seq].append(Paper(row.shelf, row.name, json.loads(row.facts)))
        return found
