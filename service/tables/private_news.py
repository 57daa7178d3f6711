"""Who has learnt something from the game in private, which no rollback can take back."""

import re
from collections import defaultdict
from typing import NamedTuple

from sqlmodel import Session, and_, col, select

from service.engine import EVERYONE
from service.engine.match import TIME_RAN_OUT
from service.store.models import LogEntry, Table, TableEvent
from service.tables.loading import seats_at
from service.tables.orders import DROPPED


class ToldInPrivate(NamedTuple):
    names: list[str]
    # Whether to name the others could give a secret away, such as who made whom an offer.
    is_partial: bool

    @property
    def nobody(self) -> str:
        return "nobody who can be named" if self.is_partial else "nobody"

    @property
    def others(self) -> str:
        return " Anyone whose part in a move is secret is left out." * self.is_partial


def told_in_private(
    session: Session, table: Table, after: int, *, is_open: bool = False
) -> ToldInPrivate:
    """Talk, settings and the site's own notices hide no card, and so do not count.

    Unless hands are open to the reader, it names a seat only where all saw it take part.
    """
    same_entry = and_(LogEntry.table_id == TableEvent.table_id, LogEntry.seq == TableEvent.seq)
    events = select(TableEvent, LogEntry.actor, LogEntry.readers).join(LogEntry, same_entry)
    of_moves = events.where(
        TableEvent.table_id == table.id,
        TableEvent.seq > after,
        col(LogEntry.key).is_not(None),
        *(~col(TableEvent.text).startswith(notice) for notice in (TIME_RAN_OUT, DROPPED)),
    )
    public, private = defaultdict[int, str](str), defaultdict[int, set[str]](set)
    for event, actor, readers in session.exec(of_moves):
        if event.audience == EVERYONE:
            public[event.seq] += f" {event.text}"
        else:
            private[event.seq].add(event.audience)
            public[event.seq] += f" {actor}" * (readers == EVERYONE)
    seats, named, is_partial = seats_at(session, table), set[str](), False
    for seq, told in private.items():
        is_a_deal = bool(public[seq]) and told >= seats.keys()
        seen = {name for name in told if is_open or is_a_deal or _is_in(public[seq], name)}
        named |= seen
        is_partial |= seen != told
    names = [name for name in seats if name in named]
    return ToldInPrivate(names, is_partial and len(names) < len(seats))


def _is_in(text: str, name: str) -> bool:
    return bool(re.search(rf"(?<![\w-]){re.escape(name)}(?![\w-])", text))
