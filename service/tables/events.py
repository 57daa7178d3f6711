"""Read back what a seat has been told."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import accumulate
from operator import itemgetter
from typing import Any

from pydantic.json_schema import SkipJsonSchema
from sqlalchemy import ColumnElement, bindparam, exists, or_, select
from sqlmodel import Session, col

from service import clock
from service.engine import EVERYONE, File
from service.engine.match import TIME_RAN_OUT
from service.store.dialects import among, as_json, moment, number_for
from service.store.fast.bulk_writes import appended
from service.store.fast.statements import constant, fetch
from service.store.models import Outbox, OutboxStatus, Post, Seat, Table, TableEvent

# The most characters that it takes to name a file and link to it.
_A_FILE = 800
_MOST_OF_AN_ENTRY = 200
# News of so few events is fetched for many seats at once. More might not fit in memory.
_FEW_EVENTS = 20
_SEEN = (
    *(TableEvent.number, TableEvent.at, TableEvent.text, TableEvent.files, TableEvent.post),
    *(TableEvent.weight, TableEvent.facts, TableEvent.seq),
)


@dataclass(frozen=True)
class SeenEvent:
    """An event as its reader gets it."""

    at: str
    text: str
    private: bool
    files: list[File] = field(default_factory=list)
    # If it shows a post, that post's entry in the log.
    post: int | None = None
    # "resolution", "loss" or "gain", for one that its reader must not miss.
    weight: str | None = None
    # What its game draws it from. Their shape is the game's.
    facts: dict[str, Any] | None = None
    # The entry that caused it. Only a seat is told, and not in JSON.
    entry: SkipJsonSchema[int | None] = None

    @property
    def is_own_default(self) -> bool:
        return self.private and self.text.startswith(TIME_RAN_OUT)


def latest_events(table_id: Any, seat: Any, most: Any, *bounds: Any) -> list[ColumnElement[str]]:
    """Two columns for `as_seen_events`, of up to `most` events each: public, and the seat's own.

    A query for each audience walks the index backwards and stops, however long the game is.
    """
    return [
        as_json(
            select(*map(col, _SEEN))
            .where(TableEvent.table_id == table_id, col(TableEvent.audience) == audience, *bounds)
            .order_by(col(TableEvent.number).desc())
            .limit(most)
            .correlate_except(TableEvent)
        )
        for audience in (constant(EVERYONE), seat)
    ]


_IN_RANGE = col(TableEvent.number).between(bindparam("first"), bindparam("last"))
_EVENTS = select(*latest_events(*map(bindparam, ("table", "seat", "most")), _IN_RANGE))
_HAS_WEIGHT = col(TableEvent.weight).is_not(None)
_WEIGHTY = select(
    *latest_events(*map(bindparam, ("table", "seat", "most")), _IN_RANGE, _HAS_WEIGHT)
)
_IS_ITS = TableEvent.seq == bindparam("entry")
_OF_AN_ENTRY = select(*latest_events(*map(bindparam, ("table", "seat", "most")), _IS_ITS))
_HAS_A_COPY = (
    exists()
    .where(
        col(Outbox.notice_seat_id) == Seat.id,
        col(Outbox.post) == TableEvent.post,
        col(Outbox.status).in_(
            map(constant, (OutboxStatus.QUEUED, OutboxStatus.SENDING, OutboxStatus.SENT))
        ),
    )
    .correlate_except(Outbox)
)
_FROM_THE_LIST = exists().where(
    col(Post.table_id) == TableEvent.table_id, col(Post.seq) == TableEvent.post, col(Post.from_list)
)
_IS_NEW = or_(col(TableEvent.post).is_(None), ~_HAS_A_COPY & ~_FROM_THE_LIST)
_IS_UNTOLD = (
    col(TableEvent.number) > number_for(Seat.id, "after"),
    col(TableEvent.number) <= number_for(Seat.id, "last"),
)
_NEWS = select(
    col(Seat.id), *latest_events(Seat.table_id, Seat.name, bindparam("most"), *_IS_UNTOLD, _IS_NEW)
).where(among(Seat.id, "seats"))


def events_for(
    session: Session, table: Table, seat: Seat | None, limit: int, after: int = 0
) -> list[SeenEvent]:
    """The last `limit` events that the seat may see, oldest first, and none newer than `table`."""
    unwritten = [row for row in appended(session, TableEvent) if row["table_id"] == table.id]
    last = unwritten[0]["number"] - 1 if unwritten else table.last_event
    fresh = [
        SeenEvent(
            clock.stamp(row["at"]),
            row["text"],
            row["audience"] != EVERYONE,
            _files(row["files"]),
            row["post"],
            row["weight"],
            _facts(row["facts"]),
            row["seq"] if seat else None,
        )
        for row in unwritten
        if row["audience"] in (EVERYONE, seat and seat.name) and row["number"] > after
    ]
    return (events_between(session, table.id, seat, limit, after, last) + fresh)[-limit:]


def events_between(
    session: Session, table_id: str, seat: Seat | None, limit: int, after: int, last: int
) -> list[SeenEvent]:
    """Likewise, of the stored events with those numbers."""
    if after >= last:
        return []
    bounds = {"first": after + 1, "last": last, "most": limit}
    found = fetch(session, _EVENTS, table=table_id, seat=seat.name if seat else "", **bounds)[0]
    return as_seen_events(found, limit, seat)


def events_of_entry(session: Session, table: Table, seat: Seat | None, seq: int) -> list[SeenEvent]:
    name, most = seat.name if seat else "", _MOST_OF_AN_ENTRY
    found = fetch(session, _OF_AN_ENTRY, table=table.id, seat=name, most=most, entry=seq)[0]
    return as_seen_events(found, most, seat)


def since_last_move(session: Session, table: Table, seat: Seat, limit: int) -> list[SeenEvent]:
    """The last `limit` events from the seat's own move on, after any older ones with a weight."""
    after = seat.moved_at_event or 0
    latest = events_between(session, table.id, seat, limit, after, table.last_event)
    if len(latest) < limit:
        return latest
    bounds = {"first": after + 1, "last": table.last_event, "most": 2 * limit}
    found = fetch(session, _WEIGHTY, table=table.id, seat=seat.name, **bounds)[0]
    weighty = as_seen_events(found, 2 * limit, seat)
    return weighty[: len(weighty) - sum(bool(event.weight) for event in latest)] + latest


class NewsReader:
    """For mail. It leaves out each post that has reached the seat as a mail of its own."""

    def __init__(
        self, session: Session, limit: int, expected: Iterable[tuple[int, int, int]] = ()
    ) -> None:
        """The first query brings what is `expected` too: seats' ids, with `after` and `last`."""
        self._session, self._limit = session, limit
        self._expected = {
            seat_id: (after, last)
            for seat_id, after, last in expected
            if 0 < last - after <= _FEW_EVENTS
        }
        self._fetched: dict[tuple[int, int, int], list[str]] = {}

    def between(self, seat: Seat, after: int, last: int) -> list[SeenEvent]:
        if after >= last:
            return []
        if (seat.id, after, last) not in self._fetched:
            self._fetch(self._expected | {seat.id: (after, last)})
            self._expected = {}
        return as_seen_events(self._fetched.pop((seat.id, after, last)), self._limit, seat)

    def _fetch(self, ranges: dict[int, tuple[int, int]]) -> None:
        afters = {seat_id: after for seat_id, (after, _) in ranges.items()}
        lasts = {seat_id: last for seat_id, (_, last) in ranges.items()}
        given = {"seats": ranges, "after": afters, "last": lasts, "most": self._limit}
        for seat_id, *found in fetch(self._session, _NEWS, **given):
            self._fetched[seat_id, *ranges[seat_id]] = found


def newest_within(events: Sequence[SeenEvent], characters: int) -> list[SeenEvent]:
    """As many of the last events as fit."""
    sizes = accumulate(len(event.text) + _A_FILE * len(event.files) for event in reversed(events))
    count = sum(size <= characters for size in sizes)
    return list(events[len(events) - count :])


def as_seen_events(columns: Iterable[str], limit: int, seat: Seat | None = None) -> list[SeenEvent]:
    """With the `seat`, it leaves out what was for an earlier player of that seat alone."""
    public, private = map(json.loads, columns)
    if seat and seat.former_events:
        former = set(map(int, seat.former_events.split()))
        private = [event for event in private if event[0] not in former]
    own = {number for number, *_ in private}
    rows = sorted(public + private, key=itemgetter(0))[-limit:]
    return [
        SeenEvent(
            _stamp(at),
            text,
            number in own,
            _files(files),
            post,
            weight,
            _facts(facts),
            seq if seat else None,
        )
        for number, at, text, files, post, weight, facts, seq in rows
    ]


def _facts(stored: str | None) -> dict[str, Any] | None:
    facts: dict[str, Any] | None = json.loads(stored) if stored else None
    return facts


def _files(stored: str | None) -> list[File]:
    return [File(**file) for file in json.loads(stored)] if stored else []


@lru_cache(maxsize=4096)
def _stamp(stored: str) -> str:
    return clock.stamp(moment(stored))
