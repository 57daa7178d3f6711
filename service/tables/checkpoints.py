"""Checkpoints along a log. A table from release 0.1.0 gets them, and numbered papers, by replay."""

import logging
from dataclasses import dataclass, field
from typing import Any

from sqlmodel import Session, col, delete, select

from service.audit.stored_log import moves_in
from service.site import Site
from service.store.errors import is_outage
from service.store.fast.bulk_writes import write
from service.store.models import CheckpointsOwed, PaperRow, SavedCheckpoint, Table
from service.tables.archive import mark_undone, paper_rows
from service.tables.loading import lock_table, replay_to

# One is saved at the first end of a turn after every so many entries.
EVERY = 100

log = logging.getLogger(__name__)


def is_worth_saving(previous: int, seq: int) -> bool:
    """For the checkpoint after entry `seq`, where the one before it was after `previous`."""
    return seq // EVERY > previous // EVERY


@dataclass
class _Rebuilt:
    """What the log gives, up to entry `seq`."""

    seq: int = 0
    checkpoints: list[dict[str, Any]] = field(default_factory=list)
    papers: list[dict[str, Any]] = field(default_factory=list)

    def read_on(self, session: Session, table: Table) -> None:
        replay, previous = replay_to(session, table, self.seq), self.seq
        for body, note in moves_in(session, table, [range(self.seq + 1, table.last_seq + 1)]):
            replay.feed(body, note)
            if match := replay.match:
                self.papers += paper_rows(match.take_effects().papers, body.seq, body.at)
                if match.since == 0 and is_worth_saving(previous, body.seq):
                    self.checkpoints.append({"seq": body.seq, "checkpoint": match.checkpoint})
                    previous = body.seq
        self.seq = table.last_seq

    def save_checkpoints(self, session: Session, table: Table) -> None:
        if rows := [{"table_id": table.id, **row} for row in self.checkpoints]:
            write(session, "insert if new", SavedCheckpoint, rows)
        self.checkpoints = []

    def finish(self, session: Session, table: Table) -> None:
        """The table is locked."""
        self.read_on(session, table)
        self.save_checkpoints(session, table)
        session.exec(delete(PaperRow).where(col(PaperRow.table_id) == table.id))
        if rows := [{"table_id": table.id, **row} for row in self.papers]:
            write(session, "insert", PaperRow, rows)
        mark_undone(session, table)
        _strike_off(session, table)


def _strike_off(session: Session, table: Table) -> None:
    session.exec(delete(CheckpointsOwed).where(col(CheckpointsOwed.table_id) == table.id))


def number_papers(session: Session, table: Table) -> None:
    """A rollback must know each paper's entry, and can't wait for `save_owed_checkpoints`."""
    unnumbered = select(PaperRow.id).where(
        PaperRow.table_id == table.id, col(PaperRow.seq).is_(None)
    )
    if session.exec(unnumbered.limit(1)).first():
        _Rebuilt().finish(session, table)


def save_owed_checkpoints(site: Site) -> bool:
    """For one table, if any is owed them. Its log is replayed with no lock held."""
    rebuilt = _Rebuilt()
    with site.database.reading() as session:
        table = session.exec(select(Table).join(CheckpointsOwed).limit(1)).first()
    if not table:
        return False
    try:
        with site.database.reading() as session:
            rebuilt.read_on(session, table)
        with site.database.writing() as session:
            table = lock_table(session, table.id)
            # What has been played meanwhile is then read from the last of them.
            rebuilt.save_checkpoints(session, table)
            rebuilt.finish(session, table)
    except Exception as error:
        if is_outage(error):
            raise
        log.exception("The log of table %s can't be replayed, so it gets no checkpoints", table.id)
        with site.database.writing() as session:
            _strike_off(session, table)
    return True
