"""What a player is shown of a dispute: what their export holds, and their own mail."""

from collections.abc import Sequence

from sqlalchemy import ColumnElement, false, true
from sqlmodel import Session, col, or_, select

from service.engine import EVERYONE
from service.moderation.evidence import Evidence
from service.store.models import Address, Inbox, LogEntry, Outbox, Seat, Table

_ALL = true()


class OwnEvidence(Evidence):
    def __init__(self, session: Session, table: Table, seat: Seat) -> None:
        super().__init__(session, table, seat)
        # Of others they learn what a moderator who plays would. Their own hand and mail are open.
        self.playing = self.is_open = self.mail_is_open = self.knows_people = True
        self.people = {seat.name: [seat.own_name]} if seat.real_names else {}
        self._addresses = select(Address.email).where(Address.player_id == (seat.player_id or 0))

    def _visible(self) -> list[ColumnElement[bool]]:
        ours, readers = col(LogEntry.table_id) == self.table.id, col(LogEntry.readers)
        theirs = (" " + readers + " ").contains(f" {self.reader.name} ", autoescape=True)
        return [ours] if self._sees_every_entry else [ours, or_(readers == EVERYONE, theirs)]

    def in_an_export(self) -> tuple[str | None, ColumnElement[bool]]:
        return self.reader.name, false()

    def attempts(
        self, page: int = 1, inbox_id: int | None = None, wanted: ColumnElement[bool] = _ALL
    ) -> Sequence[Inbox]:
        """What an earlier player of the seat sent is not theirs."""
        theirs = or_(Inbox.nonce == self.reader.nonce, col(Inbox.sender).in_(self._addresses))
        return super().attempts(page, inbox_id, wanted & theirs & (Inbox.seat_id == self.reader.id))

    def outgoing(self, page: int = 1, wanted: ColumnElement[bool] = _ALL) -> Sequence[Outbox]:
        theirs = col(Outbox.recipient).in_(self._addresses) & (Outbox.seat_id == self.reader.id)
        return super().outgoing(page, wanted & theirs)

    def sees_all_mail_of(self, names: set[str]) -> bool:
        to_another = select(Outbox.id).where(
            Outbox.seat_id == self.reader.id, col(Outbox.recipient).not_in(self._addresses)
        )
        return names == {self.reader.name} and not self.session.exec(to_another.limit(1)).first()
