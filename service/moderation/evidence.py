"""What a moderator is shown. While a game is sealed, no filter or search reaches a secret."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from sqlalchemy import ColumnElement
from sqlmodel import Session, col, select

from service.audit.chain import MOVE_CHANNELS
from service.audit.export import AFTERWARDS
from service.audit.rollback import in_force
from service.audit.stored_log import rollbacks
from service.engine import EVERYONE
from service.store.models import (
    Inbox,
    LogEntry,
    Outbox,
    RawMail,
    Seat,
    SentFile,
    Table,
    TableStatus,
    Via,
)
from service.tables.aliases import who_is_who
from service.tables.files import file_for
from service.tables.loading import seats_at

PAGE = 50


@dataclass(frozen=True)
class LogFilter:
    seat: str = ""
    via: str = ""
    # The first word of the move, such as "play" or "extend".
    kind: str = ""
    text: str = ""
    since: date | None = None
    until: date | None = None
    page: int = 1


class Evidence:
    def __init__(self, session: Session, table: Table, moderator: Seat) -> None:
        self.session, self.table, self._moderator = session, table, moderator
        self.seats = {seat.id: seat for seat in seats_at(session, table).values()}
        self.playing = moderator.dealt_in
        # Mail holds private messages, so it stays sealed after the end unless that was announced.
        self.mail_is_open = moderator.unsealed
        self.is_open = self.mail_is_open or table.status == TableStatus.FINISHED
        # A moderator who plays learns no more of an anonymous table's people than the others do.
        self.knows_people = not (self.playing and table.hides_people)
        self.people = who_is_who(self.seats.values()) if self.knows_people else {}

    def _visible(self) -> list[ColumnElement[bool]]:
        ours = col(LogEntry.table_id) == self.table.id
        shown = col(LogEntry.readers) == EVERYONE
        if not self.playing:
            # Everyone has read an unsigned "say", and whoever may mute its sender must know them.
            shown |= col(LogEntry.readers).endswith(AFTERWARDS + EVERYONE)
        return [ours] if self.is_open else [ours, shown]

    def entries(self, log_filter: LogFilter) -> Sequence[LogEntry]:
        """Newest first, with one more than a page if there is another page."""
        move, at = col(LogEntry.move), col(LogEntry.at)
        wanted = [
            (log_filter.seat, col(LogEntry.actor) == log_filter.seat),
            (log_filter.via, col(LogEntry.via) == log_filter.via),
            (log_filter.kind, (move + " ").istartswith(f"{log_filter.kind} ", autoescape=True)),
            (
                log_filter.text,
                (move + " " + col(LogEntry.detail)).icontains(log_filter.text, autoescape=True),
            ),
            (log_filter.since, at >= str(log_filter.since)),
            (log_filter.until, at < f"{log_filter.until}U"),
        ]
        query = select(LogEntry).where(*self._visible(), *(test for given, test in wanted if given))
        newest = query.order_by(col(LogEntry.seq).desc())
        return self.session.exec(newest.offset((log_filter.page - 1) * PAGE).limit(PAGE + 1)).all()

    def entry(self, seq: int) -> LogEntry | None:
        return self.session.exec(
            select(LogEntry).where(*self._visible(), LogEntry.seq == seq)
        ).first()

    def undone(self, entries: Sequence[LogEntry]) -> dict[int, int]:
        """For those of them that no longer count, the entry of the rollback that undid each."""
        play = [e.seq for e in entries if e.via in MOVE_CHANNELS or _is_undoable_act(e)]
        targets = rollbacks(self.session, self.table, min(play, default=self.table.last_seq))
        standing = in_force(targets, self.table.last_seq)
        return {seq: by for seq in play for by in standing if targets[by] < seq < by}

    def attempts(self, page: int = 1, inbox_id: int | None = None) -> Sequence[Inbox]:
        """To a rival even the time of a private act is a secret, so they get public moves only."""
        query = select(Inbox).where(col(Inbox.seat_id).in_(self.seats))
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
        return bool(file_for(self.session, self.table.id, self._moderator, file.commitment))

    def raw_mail(self, row: Inbox) -> bytes | None:
        raw = self.session.get(RawMail, row.id) if self.mail_is_open else None
        return raw.raw if raw else None

    def outgoing(self, page: int = 1) -> Sequence[Outbox]:
        if not self.knows_people:
            # Whose mail bounces, is stopped or is never sent is the same at all their tables.
            return []
        query = select(Outbox).where(col(Outbox.seat_id).in_(self.seats))
        if self.playing and not self.is_open:
            query = query.where(Outbox.kind == "turn", col(Outbox.inbox_id).is_(None))
        newest = query.order_by(col(Outbox.id).desc())
        return self.session.exec(newest.offset((page - 1) * PAGE).limit(PAGE + 1)).all()


def _is_undoable_act(entry: LogEntry) -> bool:
    return entry.via == Via.HOST and entry.move in ("adjust", "rollback")
