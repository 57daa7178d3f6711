"""What a moderator is shown. While a game is sealed, no filter or search reaches a secret."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import ColumnElement, true
from sqlmodel import Session, col, func, or_, select

from service.audit.rollback import in_force
from service.audit.stored_log import AFTERWARDS, rollbacks
from service.engine import EVERYONE
from service.moderation.log_filter import LogFilter
from service.store.models import (
    Inbox,
    LogEntry,
    Outbox,
    Seat,
    SentFile,
    Table,
    TableEvent,
    TableStatus,
    Via,
)
from service.tables.aliases import who_is_who
from service.tables.files import file_for
from service.tables.loading import seats_at
from service.tables.moderators import Trust, trust_in
from service.tables.undoing import UNDOABLE
from service.tables.unsealing import IS_A_MESSAGE, has_opened, opened_by

PAGE = 50
_SAMPLED = 1000
_ALL = true()


@dataclass(frozen=True)
class Moment:
    """Who an entry was for and when it came, but not what it held."""

    actor: str
    key: str | None
    inbox_id: int | None
    at: datetime
    due: datetime | None


class Evidence:
    def __init__(self, session: Session, table: Table, moderator: Seat) -> None:
        self.session, self.table, self.reader = session, table, moderator
        self.seats = {seat.id: seat for seat in seats_at(session, table).values()}
        self.playing = moderator.dealt_in
        self._is_over = table.status == TableStatus.FINISHED
        # Whether hands, secret moves and dice are open.
        self.is_open = moderator.unsealed or self._is_over
        self.hands_unsealed = moderator.unsealed
        # The end opens no message's text, since no player has been told that it would.
        self.messages_are_open = moderator.unsealed_messages
        # Any mail may both quote a hand and hold a message.
        self.mail_is_open = self.is_open and self.messages_are_open
        self._sees_every_entry = self.mail_is_open or self._is_over
        # Its organiser, or a moderator who plays, learns no more of a table's aliases than others.
        self.knows_people = trust_in(moderator) == Trust.NEUTRAL or not table.hides_people
        self.people = who_is_who(self.seats.values()) if self.knows_people else {}

    def _visible(self) -> list[ColumnElement[bool]]:
        ours = col(LogEntry.table_id) == self.table.id
        shown = col(LogEntry.readers) == EVERYONE
        if trust_in(self.reader) == Trust.NEUTRAL:
            # Everyone has read an unsigned "say", and whoever may mute its sender must know them.
            shown |= col(LogEntry.readers).endswith(AFTERWARDS + EVERYONE)
        return [ours] if self._sees_every_entry else [ours, shown | opened_by(self.reader)]

    def entries(self, log_filter: LogFilter) -> Sequence[LogEntry]:
        wanted = log_filter.conditions(self.session, self.table)
        return self.entries_where(*wanted, page=log_filter.page)

    def entries_where(self, *wanted: ColumnElement[bool], page: int = 1) -> Sequence[LogEntry]:
        """Newest first, with one more than a page if there is another page."""
        newest = (
            select(LogEntry).where(*self._visible(), *wanted).order_by(col(LogEntry.seq).desc())
        )
        return self.session.exec(newest.offset((page - 1) * PAGE).limit(PAGE + 1)).all()

    def entry(self, seq: int) -> LogEntry | None:
        return next(iter(self.entries_where(col(LogEntry.seq) == seq)), None)

    def numbers(self, wanted: ColumnElement[bool]) -> tuple[Sequence[int], int]:
        """The newest page of them, and their count. Only a rival is not told of sealed ones."""
        ours = self._visible() if self.playing else [col(LogEntry.table_id) == self.table.id]
        newest = select(LogEntry.seq).where(*ours, wanted).order_by(col(LogEntry.seq).desc())
        count = self.session.exec(select(func.count()).where(*ours, wanted)).one()
        return self.session.exec(newest.limit(PAGE)).all(), count

    def kinds(self) -> list[str]:
        """The first words of the latest entries."""
        starts = select(func.substr(LogEntry.move, 1, 40)).where(*self._visible())
        latest = self.session.exec(starts.order_by(col(LogEntry.seq).desc()).limit(_SAMPLED))
        return sorted({start.split()[0].lower() for start in latest})

    def announced(self, seqs: Sequence[int]) -> dict[int, list[str]]:
        """What everyone was told at each of those entries."""
        public = select(TableEvent.seq, TableEvent.text).where(
            TableEvent.table_id == self.table.id,
            TableEvent.audience == EVERYONE,
            col(TableEvent.seq).in_(seqs),
        )
        found: dict[int, list[str]] = {}
        for seq, text in self.session.exec(public.order_by(col(TableEvent.number))):
            found.setdefault(seq, []).append(text)
        return found

    def moment(self, seq: int) -> Moment | None:
        """What a default played may be sealed, but everyone saw its deadline pass."""
        entry = self.session.get(LogEntry, (self.table.id, seq))
        if not entry or not (self.entry(seq) or (entry.via == Via.CLOCK and not self.playing)):
            return None
        due = json.loads(entry.detail).get("due")
        times = self.time_of(seq), datetime.fromisoformat(due) if due else None
        return Moment(entry.actor, entry.key, entry.inbox_id, *times)

    def time_of(self, seq: int) -> datetime:
        """For an entry whose time is known to all, such as one that opened a question."""
        return datetime.fromisoformat(self.session.get_one(LogEntry, (self.table.id, seq)).at)

    def undone(self, seqs: Sequence[int]) -> dict[int, int]:
        """For those of them that no longer count, the entry of the rollback that undid each."""
        targets = rollbacks(self.session, self.table, min(seqs, default=self.table.last_seq))
        standing = in_force(targets, self.table.last_seq)
        among = (LogEntry.table_id == self.table.id, col(LogEntry.seq).in_(seqs), UNDOABLE)
        play = self.session.exec(select(LogEntry.seq).where(*among)).all() if standing else ()
        return {seq: by for seq in play for by in standing if targets[by] < seq < by}

    def private_text(self, entry: LogEntry) -> str | None:
        """A message, or what a move hands on whole, such as a freeform game's orders."""
        if not (entry.note and has_opened(self.session, self.reader, entry.seq)):
            return None
        handed_on = select(TableEvent.seq).where(
            TableEvent.table_id == self.table.id, TableEvent.shown == entry.seq
        )
        # Any other text with a move, such as a note on a ballot, is a message too.
        is_open = self.messages_are_open or self.session.exec(handed_on.limit(1)).first()
        return entry.note if is_open else None

    def hands_hide_something(self) -> bool:
        """The end opens hands, but not the text or the files that a move has handed on."""
        if self.hands_unsealed or not self._is_over:
            return not self.hands_unsealed
        handed_on = select(TableEvent.shown).where(TableEvent.table_id == self.table.id)
        has_more = col(LogEntry.seq).in_(handed_on) | col(LogEntry.detail).contains('"files": ')
        is_sealed = (col(LogEntry.readers) != EVERYONE) & col(LogEntry.key).is_not(None)
        return bool(self.numbers(is_sealed & has_more)[1])

    def in_an_export(self) -> tuple[str | None, ColumnElement[bool]]:
        """Whom it is sealed for, and the entries that are open all the same."""
        return None if self._sees_every_entry else self.reader.name, opened_by(self.reader)

    def attempts(
        self, page: int = 1, inbox_id: int | None = None, wanted: ColumnElement[bool] = _ALL
    ) -> Sequence[Inbox]:
        """To a rival even the time of a private act is a secret, so they get public moves only."""
        query = select(Inbox).where(col(Inbox.seat_id).in_(self.seats), wanted)
        if self.playing and not self.is_open:
            query = query.where(
                col(Inbox.id).in_(select(LogEntry.inbox_id).where(*self._visible()))
            )
        query = query.where(Inbox.id == inbox_id) if inbox_id else query
        newest = query.order_by(col(Inbox.id).desc())
        return self.session.exec(newest.offset((page - 1) * PAGE).limit(PAGE + 1)).all()

    def files_of(self, entry: LogEntry) -> list[SentFile]:
        files = json.loads(entry.detail).get("files", ())
        return [self.session.get_one(SentFile, file["commitment"]) for file in files]

    def may_open(self, file: SentFile) -> bool:
        return bool(file_for(self.session, self.table.id, self.reader, file.commitment))

    def outgoing(self, page: int = 1, wanted: ColumnElement[bool] = _ALL) -> Sequence[Outbox]:
        if not self.knows_people:
            # Whose mail bounces, is stopped or is never sent is the same at all their tables.
            return []
        query = select(Outbox).where(col(Outbox.seat_id).in_(self.seats), wanted)
        if self.playing and not self.is_open:
            query = query.where(Outbox.kind == "turn", col(Outbox.inbox_id).is_(None))
        if not (self.messages_are_open or self._is_over):
            # The mail that brings a message would show who it was for.
            messages = select(LogEntry.seq).where(LogEntry.table_id == self.table.id, IS_A_MESSAGE)
            times = select(TableEvent.at).where(
                TableEvent.table_id == self.table.id, col(TableEvent.seq).in_(messages)
            )
            query = query.where(or_(Outbox.kind != "update", col(Outbox.queued_at).not_in(times)))
        newest = query.order_by(col(Outbox.id).desc())
        return self.session.exec(newest.offset((page - 1) * PAGE).limit(PAGE + 1)).all()
