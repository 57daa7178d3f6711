"""Mail as a channel of the outbox: which mail may go now, and what follows when it has or fails."""

import logging
from collections.abc import Callable, Sequence
from datetime import datetime

from sqlalchemy import bindparam, null, update
from sqlmodel import Session, col, func, select

from service import clock
from service.deadlines.extensions import ROUTINE_DELAY, is_late, request_deadline_check
from service.mail import failures, loop_test
from service.mail.invitation_fates import report_invitation
from service.mail.outbound.backlog import consolidate
from service.mail.outbound.compose import compose
from service.mail.outbound.mime import has_files
from service.mail.outbound.order import (
    UNWRITTEN,
    lock_next,
    seat_of,
    seats_behind,
    wait_for_earlier,
)
from service.mail.outbound.posts import load_readers
from service.mail.outbound.transports import Rejected, Transport
from service.mail.outbound.turn_updates import NoLongerTheirs, UpdateWriter
from service.mail.reading.blame import ABOUT_ONE_MAIL, Cause, find_cause
from service.notify.carriers import Carrier, OneByOne
from service.notify.channel import Channel, Refused
from service.notify.delivery import (
    IN_HAND,
    as_error,
    deliver_due,
    hand_back,
    mark,
    postpone,
    still_sending,
)
from service.play.halting import halt
from service.right_of_way import giving_way
from service.site import Site
from service.store import rate_limits
from service.store.dialects import among
from service.store.errors import is_outage
from service.store.fast.statements import constant, fetch, table_of
from service.store.models import (
    OpenQuestion,
    Outbox,
    OutboxStatus,
    SiteValue,
)

# Their reader has just asked for them, and may have no other way back in.
_DESPITE_A_STOP = ("signin", "links", loop_test.KIND)
_WITHOUT_FILES = "It was refused with its files attached, and goes again with only their links"
# Many relays and mailboxes take no more. A batch stops being written once it has this much too.
MAX_BYTES = 10_000_000
_NOW = bindparam("now", type_=table_of(Outbox).c.sent_at.type)
_MARK_SENT = (
    update(Outbox)
    .where(*IN_HAND)
    .values(status=constant(OutboxStatus.SENT), due=null(), error=null(), fault=null())
    # A mail that the recipient's side has put off keeps the time at which it first left.
    .values(sent_at=func.coalesce(Outbox.sent_at, _NOW))
)
_SHORTEST_TIMES = (
    select(OpenQuestion.table_id, func.min(OpenQuestion.seconds))
    .where(among(OpenQuestion.table_id, "tables"))
    .where(col(OpenQuestion.due).is_not(None))
    .group_by(col(OpenQuestion.table_id))
)

log = logging.getLogger(__name__)


def send_due(
    site: Site, transport: Transport | Carrier[bytes], stopping: Callable[[], bool] = lambda: False
) -> None:
    """A transport is used in the calling thread. A carrier may have threads of its own."""
    deliver_due(site, MailChannel(site, transport), stopping)
    transport.close_if_idle()


class MailChannel(Channel[bytes]):
    name = None

    def __init__(self, site: Site, transport: Transport | Carrier[bytes]) -> None:
        self._site = site
        if isinstance(transport, Carrier):
            self._carrier = transport
        else:
            self._carrier = OneByOne[bytes](lambda row, raw: transport.send(row.recipient, raw))

    def carrier(self) -> Carrier[bytes]:
        return self._carrier

    def choose(self, session: Session, now: datetime) -> list[Outbox] | None:
        """None if the send rate is used up, or all that is due waits for other mail."""
        found = lock_next(session, now, _allowance(self._site, session, self._carrier.room()))
        rows, chosen, served = [row for row, _ in found], [], set[tuple[int | None, str]]()
        behind, before = seats_behind(session, rows), [(row.status, row.due) for row in rows]
        for row in rows:
            # A row that is due while "sending" belonged to a sender that died.
            row.status = OutboxStatus.QUEUED
        for row, stop_cause in found:
            if row.status != OutboxStatus.QUEUED or (seat_of(row), row.recipient) in served:
                continue
            if stop_cause and row.kind not in _DESPITE_A_STOP:
                row.status, row.due = OutboxStatus.WITHHELD, None
                report_invitation(self._site, session, row)
                continue
            mail = row
            if seat_of(row) in behind:
                mail = consolidate(session, row) if row.seat_id else row
                if wait_for_earlier(session, mail, now):
                    continue
                served.add((seat_of(row), row.recipient))
            mail.status = OutboxStatus.SENDING
            chosen.append(mail)
            if rate := self._site.settings.send_rate:
                rate_limits.record(session, "sent", rate.period)
        return chosen if chosen or before != [(row.status, row.due) for row in rows] else None

    def render(self, rows: Sequence[Outbox]) -> list[tuple[Outbox, bytes]]:
        """One mail that can't be made must not hold up the others."""
        messages, faults, size = [], list[tuple[Outbox, Exception]](), 0
        with self._site.database.reading() as session:
            writer = UpdateWriter(self._site, session, rows)
            load_readers(session, rows)
            for row in giving_way(rows):
                if size > MAX_BYTES or faults:
                    break
                try:
                    if len(message := compose(self._site, session, row, writer)) > MAX_BYTES:
                        raise Rejected(f"It has {len(message):,} bytes, which is too large to send")
                except Exception as error:
                    faults.append((row, error))
                    session.rollback()
                else:
                    messages.append((row, message))
                    size += len(message)
        if not faults:
            writer.give_back()
        left = rows[len(messages) + len(faults) :]
        for row, fault in faults:
            left = _give_up(self._site, row, fault, left)
        if left:
            hand_back(self._site, left)
        return messages

    def mark_sent(self, rows: Sequence[Outbox]) -> None:
        if not rows:
            return
        with self._site.database.writing(atomic=False) as session:
            # Read before the wait for the lock, it could be from a clock that has since been set
            # back, and so earn the deadline all of that jump.
            now = clock.now()
            fetch(session, _MARK_SENT, ids=[row.message_id for row in rows], now=now)
        asking = [row for row in rows if row.kind in ("turn", "reminder")]
        delays = {
            r.table_id: now - r.queued_at for r in asking[::-1] if now - r.queued_at > ROUTINE_DELAY
        }
        if not delays:
            return
        # A busy site must not make itself busier over a delay that earns no extension.
        with self._site.database.reading(snapshot=False) as session:
            allowed = fetch(session, _SHORTEST_TIMES, tables=list(delays))
        for table_id, seconds in allowed:
            if is_late(delays[table_id], seconds):
                request_deadline_check(self._site, table_id)

    def take_refusal(self, row: Outbox, message: bytes, error: Refused) -> None:
        assert isinstance(error, Rejected)
        cause = find_cause(reason := str(error))
        if cause == Cause.DEAD and error.before_recipient:
            cause = Cause.FROM_ADDRESS
        with self._site.database.writing() as session:
            if not (refused := still_sending(session, row)):
                return
            if row.kind == loop_test.KIND:
                loop_test.note_failure(refused, as_error(reason), bounced=False)
            elif cause in ABOUT_ONE_MAIL and row.fault not in ABOUT_ONE_MAIL and has_files(message):
                # One player's file must not cost another their turn mail.
                refused.status, refused.due = OutboxStatus.QUEUED, clock.now()
                refused.fault, refused.error = cause, _WITHOUT_FILES
            else:
                failures.take_refusal(self._site, session, refused, cause, reason)
        fate = "will be tried again" if refused.due else "is given up"
        log.warning("Mail %s was refused, and %s: %s", row.id, fate, reason)

    def give_back(self, count: int) -> None:
        if self._site.settings.send_rate:
            with self._site.database.writing() as session:
                rate_limits.give_back(session, "sent", count)


def _allowance(site: Site, session: Session, room: int) -> int:
    rate = site.settings.send_rate
    if not rate:
        return room
    # Any one row will do as the lock that makes workers count one at a time.
    session.get_one(SiteValue, "signing_key", with_for_update=True)
    return min(room, rate_limits.left(session, "sent", rate))


def _give_up(site: Site, row: Outbox, fault: Exception, left: Sequence[Outbox]) -> Sequence[Outbox]:
    """Returns the rows of `left` that are still worth trying now."""
    if isinstance(fault, NoLongerTheirs):
        mark(site, [row], status=OutboxStatus.VOID, due=None)
    elif isinstance(fault, Rejected):
        log.error("Mail %s for table %s has failed: %s", row.id, row.table_id, fault)
        with site.database.writing() as session:
            if failed := still_sending(session, row):
                failures.give_up(site, session, failed, str(fault))
    elif row.seat_id and row.table_id and not is_outage(fault):
        # The rules can't show the table. All its mail waits, and its people are told why.
        alike = {
            other.id: other for other in left if other.seat_id and other.table_id == row.table_id
        }
        log.error("Table %s has failed", row.table_id, exc_info=fault)
        postpone(site, [row, *alike.values()], fault, UNWRITTEN)
        halt(site, row.table_id, fault)
        return [other for other in left if other.id not in alike]
    else:
        postpone(site, [row], fault, UNWRITTEN)
    return left
