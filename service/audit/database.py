"""Replay a stored table from its log, and hold its ledger and archive to the result."""

import hashlib
import json
from collections.abc import Iterator
from functools import partial
from itertools import islice

from sqlmodel import Session, col, select

from service.audit import chain
from service.audit.compare import replay_entry
from service.audit.export import body_of, entries, transfers_of
from service.audit.logfile import BadLog
from service.audit.replay import Entry, Replay
from service.engine.match import Match
from service.store.models import LogEntry, PaperRow, Table


def stored_entries(session: Session, table: Table, last: int) -> Iterator[Entry]:
    rows = (entry for page in entries(session, table.id) for entry in page)
    return ((body_of(entry), entry.note) for entry in islice(rows, last))


def new_replay(session: Session, table: Table) -> Replay:
    """It has been fed nothing yet. At a rollback it reads the stored log again."""
    return Replay(table.secret, reread=partial(stored_entries, session, table))


def replay_stored(session: Session, table: Table) -> Match | None:
    """Raises BadLog. None if the game has not started."""
    replay, previous, seq = new_replay(session, table), chain.genesis(table.id), 0
    filed = hashlib.sha256()
    for page in entries(session, table.id):
        stored = transfers_of(session, page)
        for entry in page:
            seq += 1
            _check_link(entry, seq, previous, table)
            previous = entry.hash
            effects = replay_entry(replay, body_of(entry), stored[seq], entry.note, discreet=True)
            filed = hashlib.sha256() if effects.refiled else filed
            for paper in effects.papers:
                filed.update(repr((paper.shelf, paper.name, json.dumps(paper.facts))).encode())
    if (seq, previous) != (table.last_seq, table.last_hash):
        raise BadLog.at(seq + 1, "the table's record of its last entry does not match the log.")
    if filed.digest() != _stored_papers(session, table):
        raise BadLog("Its archive is not what the rules filed.")
    return replay.match


def _stored_papers(session: Session, table: Table) -> bytes:
    papers = select(PaperRow.shelf, PaperRow.name, PaperRow.facts)
    papers = papers.where(PaperRow.table_id == table.id).order_by(col(PaperRow.id))
    digest = hashlib.sha256()
    for row in session.exec(papers.execution_options(yield_per=1000)):
        digest.update(repr(tuple(row)).encode())
    return digest.digest()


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
