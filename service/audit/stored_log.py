"""Read a stored table's log and checkpoints."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial

from sqlalchemy import ColumnElement
from sqlmodel import Session, col, or_, select

from service.audit import chain
from service.audit.replay import Entry, Past, Replay
from service.engine.match import Match
from service.games import find_game
from service.right_of_way import giving_way
from service.store.models import LedgerRow, LogEntry, SavedCheckpoint, Table

PAGE = 500
# Before a name among an entry's readers: that seat reads it only once the game is over.
AFTERWARDS = "~"
_IN_THE_GAME = col(LogEntry.via) != chain.DESK
_NOT_TALK = or_(
    col(LogEntry.via) == chain.HOST, col(LogEntry.key).is_not(None), LogEntry.move == "resign"
)


def entries(
    session: Session, table_id: str, after: int = 0, *wanted: ColumnElement[bool]
) -> Iterator[Sequence[LogEntry]]:
    """The log in pages, so that a long one takes no more memory than a short one."""
    query = select(LogEntry).where(LogEntry.table_id == table_id, *wanted)
    query = query.order_by(col(LogEntry.seq))
    while page := session.exec(query.where(LogEntry.seq > after).limit(PAGE)).all():
        yield page
        if len(page) < PAGE:
            return
        after = page[-1].seq


def body_of(entry: LogEntry) -> chain.Body:
    detail = json.loads(entry.detail)
    return chain.Body(entry.seq, entry.at, entry.actor, entry.via, entry.move, entry.key, detail)


def readers_at_the_end(entry: LogEntry) -> list[str]:
    return entry.readers.replace(AFTERWARDS, "").split()


def transfers_of(session: Session, page: Sequence[LogEntry]) -> dict[int, list[list[str | int]]]:
    rows = session.exec(
        select(LedgerRow)
        .where(LedgerRow.table_id == page[0].table_id)
        .where(col(LedgerRow.seq).between(page[0].seq, page[-1].seq))
        .order_by(col(LedgerRow.seq), col(LedgerRow.position))
    )
    found: dict[int, list[list[str | int]]] = defaultdict(list)
    for row in rows:
        found[row.seq].append([row.source, row.target, row.asset, row.amount, row.kind, row.memo])
    return found


def new_replay(
    session: Session, table: Table, match: Match | None = None, *, checkpoints: bool = True
) -> Replay:
    """It has been fed nothing yet. Without `checkpoints` it trusts the log alone."""
    moves = partial(moves_in, session, table)
    past = Past(moves, partial(_nearest, session, table)) if checkpoints else Past(moves)
    return Replay(table.secret, match, past)


def moves_in(session: Session, table: Table, stretches: Sequence[range]) -> Iterator[Entry]:
    """The entries that can change the game. Any number of the others may stand in one turn."""
    talk_counts = find_game(table.game, table.version).capabilities.hears_talk
    wanted = [_IN_THE_GAME] if talk_counts else [_IN_THE_GAME, _NOT_TALK]
    for stretch in filter(None, stretches):
        within = col(LogEntry.seq) < stretch.stop
        for page in entries(session, table.id, stretch.start - 1, within, *wanted):
            yield from ((body_of(entry), entry.note) for entry in giving_way(page))


def resumed(table: Table, checkpoint: str) -> Match:
    game = find_game(table.game, table.version)
    return Match.resume(game, checkpoint, bytes.fromhex(table.seed), json.loads(table.options))


def _nearest(session: Session, table: Table, seq: int) -> tuple[int, Match] | None:
    saved = select(SavedCheckpoint.seq, SavedCheckpoint.checkpoint).where(
        SavedCheckpoint.table_id == table.id, SavedCheckpoint.seq <= seq
    )
    if found := session.exec(saved.order_by(col(SavedCheckpoint.seq).desc()).limit(1)).first():
        try:
            return found[0], resumed(table, found[1])
        except ValueError:
            # The game's state has changed its shape since, so the log must do.
            return None
    return None


def rollbacks(session: Session, table: Table, after: int = 0) -> dict[int, int]:
    """Under each rollback's entry, the entry that it went back to."""
    found = select(LogEntry.seq, LogEntry.detail).where(
        LogEntry.table_id == table.id,
        LogEntry.seq > after,
        LogEntry.via == chain.HOST,
        LogEntry.move == "rollback",
    )
    return {seq: json.loads(detail)["to"] for seq, detail in session.exec(found)}
