"""An entry of the log as one seat knows it: by its move, by the events that it caused, or both."""

import json
from dataclasses import dataclass

from sqlmodel import Session, col, or_, select

from service.audit.rollback import undone
from service.audit.stored_log import rollbacks
from service.engine import EVERYONE, excerpt
from service.engine.game import AnyGame
from service.store.models import LogEntry, Seat, Table, TableEvent
from service.tables.events import SeenEvent, events_of_entry
from service.tables.results import who_wins

_LONGEST_QUOTE = 160


@dataclass(frozen=True)
class SeenEntry:
    seq: int
    at: str
    # Who did what, or nothing if that is sealed to the reader.
    move: str
    events: list[SeenEvent]
    is_result: bool

    @property
    def name(self) -> str:
        return f"{'the result, ' if self.is_result else ''}entry {self.seq}"

    @property
    def quote(self) -> str:
        told = " ".join(event.text.replace("\n|", " ") for event in self.events)
        return excerpt(self.move if self.is_result else told or self.move, _LONGEST_QUOTE)


def seen_entry(session: Session, table: Table, seat: Seat | None, seq: int) -> SeenEntry | None:
    """With no seat, it is what everyone may be told. None if the reader knows nothing of it."""
    if not (entry := session.get(LogEntry, (table.id, seq))):
        return None
    if seq == table.closed_seq:
        winners = json.loads(table.corrected_winners or "null")
        winners = json.loads(entry.detail)["winners"] if winners is None else winners
        return SeenEntry(seq, entry.at, who_wins(winners), [], is_result=True)
    readers = entry.readers.split()
    # Once the game is over, each player's export has every move.
    is_open = EVERYONE in readers or bool(seat and (seat.name in readers or table.closed_seq))
    move = f"{entry.actor}: {entry.move}" if is_open else ""
    events = events_of_entry(session, table, seat, seq)
    return SeenEntry(seq, entry.at, move, events, is_result=False) if move or events else None


def last_move(session: Session, table: Table, game: AnyGame, seat: Seat) -> int | None:
    """The latest that still stands, of the moves in the game that the seat has seen or heard of.

    Until there is one, it is the deal.
    """
    heard_of = select(TableEvent.seq).where(
        TableEvent.table_id == table.id, col(TableEvent.audience).in_([EVERYONE, seat.name])
    )
    moves = select(LogEntry.seq).where(
        LogEntry.table_id == table.id,
        or_(col(LogEntry.key).is_not(None), col(LogEntry.move).in_(["start", "resign"])),
        *(~col(LogEntry.move).startswith(verb) for verb in game.talk_verbs),
        or_(col(LogEntry.readers).in_([EVERYONE, seat.name]), col(LogEntry.seq).in_(heard_of)),
        *(
            ~col(LogEntry.seq).between(gap.start, gap.stop)
            for gap in undone(rollbacks(session, table), table.last_seq)
        ),
    )
    return session.exec(moves.order_by(col(LogEntry.seq).desc()).limit(1)).first()
