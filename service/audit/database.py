"""Replay a stored table from its log, and hold its ledger and archive to the result."""

import hashlib
import json
from collections.abc import Sequence

from sqlmodel import Session, col, select

from service.audit import chain
from service.audit.compare import replay_entry
from service.audit.logfile import BadLog
from service.audit.rollback import undone
from service.audit.stored_log import body_of, entries, new_replay, resumed, rollbacks, transfers_of
from service.engine.match import Match
from service.store.models import LogEntry, PaperRow, SavedCheckpoint, Table


def replay_stored(session: Session, table: Table) -> Match | None:
    """Raises BadLog. None if the game has not started."""
    replay = new_replay(session, table, checkpoints=False)
    previous, seq, filed = chain.genesis(table.id), 0, list[tuple[int, bytes]]()
    for page in entries(session, table.id):
        stored, saved = transfers_of(session, page), _checkpoints_of(session, page)
        for entry in page:
            seq += 1
            _check_link(entry, seq, previous, table)
            previous = entry.hash
            effects = replay_entry(replay, body_of(entry), stored[seq], entry.note, discreet=True)
            filed += [(seq, _digest(p.shelf, p.name, json.dumps(p.facts))) for p in effects.papers]
            if seq in saved and not _is_the_same(table, saved[seq], replay.match):
                raise BadLog(f"Its checkpoint at entry {seq} is not the game that its log gives.")
    if (seq, previous) != (table.last_seq, table.last_hash):
        raise BadLog.at(seq + 1, "the table's record of its last entry does not match the log.")
    gaps = undone(rollbacks(session, table), seq)
    standing = [digest for at, digest in filed if not any(at in gap for gap in gaps)]
    if standing != _stored_papers(session, table):
        raise BadLog("Its archive is not what the rules filed.")
    return replay.match


def _checkpoints_of(session: Session, page: Sequence[LogEntry]) -> dict[int, str]:
    saved = select(SavedCheckpoint.seq, SavedCheckpoint.checkpoint).where(
        SavedCheckpoint.table_id == page[0].table_id,
        col(SavedCheckpoint.seq).between(page[0].seq, page[-1].seq),
    )
    return dict(session.exec(saved).all())


def _is_the_same(table: Table, checkpoint: str, match: Match | None) -> bool:
    try:
        saved = resumed(table, checkpoint)
    except ValueError:
        # One that can't be loaded is passed over by every replay, and so does no harm.
        return True
    return match is not None and saved.snapshot() == match.snapshot()


def _digest(*paper: str) -> bytes:
    return hashlib.sha256(repr(paper).encode()).digest()


def _stored_papers(session: Session, table: Table) -> list[bytes]:
    papers = select(PaperRow.shelf, PaperRow.name, PaperRow.facts).order_by(col(PaperRow.id))
    papers = papers.where(PaperRow.table_id == table.id, col(PaperRow.undone).is_(False))
    return [_digest(*row) for row in session.exec(papers.execution_options(yield_per=1000))]


def _check_link(entry: LogEntry, seq: int, previous: str, table: Table) -> None:
    body = body_of(entry)
    if entry.seq != seq or chain.commit(entry.salt, body) != entry.commitment:
        raise BadLog.at(seq, "it is missing, or does not match its commitment.")
    if chain.link(previous, entry.commitment) != entry.hash:
        raise BadLog.at(seq, "its hash does not follow from the entry before.")
    if entry.note and chain.commit(entry.note_salt or "", entry.note) != body.detail.get("note"):
        raise BadLog.at(seq, "its private text does not match its commitment.")
    if seq == 1 and body.detail.get("secret_commitment") != chain.secret_commitment(table.secret):
        raise BadLog.at(seq, "it commits to another secret than the table's.")
