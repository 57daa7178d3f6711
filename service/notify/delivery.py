"""Send what the outbox owes by any channel, at least once: claim with a lease, send, then mark."""

import logging
import time
from collections.abc import Callable, Sequence
from datetime import timedelta
from functools import cache
from typing import Any

from sqlalchemy import bindparam
from sqlmodel import Session, col, select, update

from service import clock
from service.engine.durations import describe_duration
from service.inputs.plain_text import plain_text
from service.notify.carriers import Outgoing
from service.notify.channel import Channel, Crowded, Deferred, Refused, Unreachable
from service.site import Site
from service.store.dialects import among
from service.store.fast.bulk_writes import flush_and_release
from service.store.fast.statements import constant, fetch
from service.store.models import IS_MAIL, Outbox, OutboxStatus

# A sender holds the rows that it has claimed for this long, after which another may take them.
LEASE = timedelta(minutes=1)
RENEWED_EVERY = 10.0
_LONGEST_PAUSE = timedelta(minutes=5)
# Rows are marked as sent several at a time. What a crash finds unmarked goes again.
_UNMARKED_SECONDS = 0.2
# While messages are on their way, new ones are looked for this often: less so once nothing moves.
_SOONEST_LOOK, _LATEST_LOOK = 0.025, 0.25
# Past this, a want of connections counts as a failure, so that the operator sees it.
_CROWDED_OUT_FOR = timedelta(minutes=1)
# SQLite may give a deleted row's id to a new one, so a row in hand goes by its message id.
IN_HAND = (among(Outbox.message_id, "ids"), col(Outbox.status) == constant(OutboxStatus.SENDING))
_STILL_SENDING = select(Outbox.message_id).where(*IN_HAND)

# What this process is sending: the rows of each round, by their message ids.
_in_hand: dict[object, dict[str, Outbox]] = {}

log = logging.getLogger(__name__)


def deliver_due(
    site: Site, channel: Channel[Any], stopping: Callable[[], bool] = lambda: False
) -> None:
    deliver(site, channel, [], stopping)


@cache
def due_rows(channel: str | None) -> Any:
    """Those that are due by the parameter `now`, the most overdue first."""
    its = col(Outbox.channel) == constant(channel) if channel else IS_MAIL
    is_due = col(Outbox.due) <= bindparam("now")
    return select(Outbox).where(its, is_due).order_by(col(Outbox.due))


@cache
def _any_due(channel: str | None) -> Any:
    return due_rows(channel).with_only_columns(Outbox.id).limit(1)


def claim(site: Site, channel: Channel[Any]) -> list[Outbox] | None:
    """The rows to send now. None if nothing is due, or the channel can take no more."""
    now = clock.now()
    with site.database.reading(snapshot=False) as session:
        # An idle site takes no lock, and on SQLite waits for none.
        if not fetch(session, _any_due(channel.name), now=now):
            return None
    with site.database.writing() as session:
        rows = channel.choose(session, now)
        for row in rows or ():
            row.status, row.due, row.attempts = OutboxStatus.SENDING, now + LEASE, row.attempts + 1
        flush_and_release(session, [Outbox])
    return rows


def deliver(
    site: Site, channel: Channel[Any], rows: Sequence[Outbox], stopping: Callable[[], bool]
) -> None:
    """Send rows that have been claimed, and then any that are due."""
    _Round(site, channel, stopping).run(rows)


def renew_leases(site: Site) -> None:
    """A relay may take ten minutes over a mail, but a dead sender's mail can't wait so long."""
    for held in _in_hand.copy().values():
        mark(site, list(held.copy().values()), due=clock.now() + LEASE)


class _Round:
    """It keeps a carrier supplied, and records what becomes of each message."""

    def __init__(self, site: Site, channel: Channel[Any], stopping: Callable[[], bool]) -> None:
        self._site, self._channel, self._stopping = site, channel, stopping
        self._carrier = channel.carrier()
        # A row is held until its fate is stored. Those that are `sent` only wait for that.
        self._held: dict[str, Outbox] = {}
        self._sent: list[Outbox] = []
        # Claimed, and then refused or never tried. The others may count at a provider.
        self._unused = 0
        self._is_in_reach = True
        self._checked_at = self._moved_at = time.monotonic()

    def run(self, claimed: Sequence[Outbox]) -> None:
        _in_hand[self] = self._held
        try:
            self._supply(claimed)
            while True:
                looked_at, rows = time.monotonic(), self._claim()
                self._supply(rows or ())
                if len(self._held) > len(self._sent):
                    pause = min(max(_SOONEST_LOOK, (looked_at - self._moved_at) / 4), _LATEST_LOOK)
                    self._settle(self._carrier.tried(max(looked_at + pause - time.monotonic(), 0)))
                elif rows is None:
                    break
        finally:
            try:
                # After an error of our own, what has not gone waits for its lease to end.
                self._unused += len(self._carrier.withdraw())
                self._sent += [tried.row for tried in self._carrier.tried(None) if not tried.error]
                self._record()
            finally:
                del _in_hand[self]

    def _claim(self) -> list[Outbox] | None:
        if self._stopping() or not self._is_in_reach or not self._carrier.room():
            return None
        # A seat's next mail waits for that.
        self._record()
        return claim(self._site, self._channel)

    def _supply(self, rows: Sequence[Outbox]) -> None:
        """Give the carrier these too, and take from it whatever should not go after all."""
        # After a stall, it may have claimed a row of its own whose lease had run out.
        rows = [row for row in rows if row.message_id not in self._held]
        messages = self._render(rows) if rows else []
        waiting = self._carrier.withdraw() + messages
        if time.monotonic() - self._checked_at > _UNMARKED_SECONDS:
            self._record()
            gone = _called_off(self._site, [outgoing.row for outgoing in waiting])
            self._let_go([self._held[message_id] for message_id in gone])
            self._checked_at = time.monotonic()
        # If the other side is slow, let go of the rest, for any sender that is free.
        soon, stops = clock.now() + LEASE / 2, self._stopping() or not self._is_in_reach
        rest = [outgoing.row for outgoing in waiting if outgoing.row.message_id in self._held]
        if untried := [row for row in rest if stops or (row.due and row.due < soon)]:
            self._let_go(untried)
            hand_back(self._site, untried)
        self._carrier.add([one for one in waiting if one.row.message_id in self._held])

    def _render(self, rows: Sequence[Outbox]) -> list[Outgoing[Any]]:
        self._moved_at = time.monotonic()
        if not self._held:
            self._checked_at = self._moved_at
        self._held.update({row.message_id: row for row in rows})
        messages = [Outgoing(*rendered) for rendered in self._channel.render(rows)]
        made = {outgoing.row.message_id for outgoing in messages}
        self._let_go([row for row in rows if row.message_id not in made])
        return messages

    def _settle(self, tried: Sequence[Outgoing[Any]]) -> None:
        self._moved_at = time.monotonic() if tried else self._moved_at
        self._sent += [outgoing.row for outgoing in tried if not outgoing.error]
        cut_off = [outgoing for outgoing in tried if isinstance(outgoing.error, Unreachable)]
        for outgoing in (outgoing for outgoing in tried if outgoing not in cut_off):
            if isinstance(outgoing.error, Refused):
                self._let_go([outgoing.row])
                self._channel.take_refusal(outgoing.row, outgoing.message, outgoing.error)
            elif outgoing.error:
                del self._held[outgoing.row.message_id]
                postpone(self._site, [outgoing.row], outgoing.error)
        if cut_off and (error := cut_off[0].error):
            self._is_in_reach = False
            self._let_go(rows := [outgoing.row for outgoing in cut_off + self._carrier.withdraw()])
            if isinstance(error, Crowded) and clock.now() - rows[0].queued_at < _CROWDED_OUT_FOR:
                hand_back(self._site, rows)
            else:
                postpone(self._site, rows, error)

    def _let_go(self, unused: Sequence[Outbox]) -> None:
        self._unused += len(unused)
        for row in unused:
            del self._held[row.message_id]

    def _record(self) -> None:
        self._channel.mark_sent(self._sent)
        while self._sent:
            del self._held[self._sent.pop().message_id]
        if unused := self._unused:
            self._unused = 0
            self._channel.give_back(unused)


def _called_off(site: Site, rows: Sequence[Outbox]) -> set[str]:
    """Since they were claimed, their account may have been deleted, or their link revoked."""
    if not (ids := [row.message_id for row in rows]):
        return set()
    with site.database.reading(snapshot=False) as session:
        return set(ids) - {found[0] for found in fetch(session, _STILL_SENDING, ids=ids)}


def still_sending(session: Session, row: Outbox) -> Outbox | None:
    """The row, locked, unless it has been called off."""
    found = select(Outbox).where(*IN_HAND).with_for_update()
    return session.exec(found, params={"ids": [row.message_id]}).first()


def mark(site: Site, rows: Sequence[Outbox], **values: object) -> None:
    """Change those of the rows that are still being sent."""
    if not rows:
        return
    ids = [row.message_id for row in rows]
    with site.database.writing() as session:
        session.exec(update(Outbox).where(*IN_HAND).values(values), params={"ids": ids})


def hand_back(site: Site, rows: Sequence[Outbox]) -> None:
    """They were not tried, and are first in line for the next batch."""
    untried = Outbox.attempts - 1
    mark(site, rows, status=OutboxStatus.QUEUED, due=Outbox.queued_at, attempts=untried)


def postpone(site: Site, rows: Sequence[Outbox], error: Exception, preface: str = "") -> None:
    pause = pause_after(rows[0].attempts)
    log.warning(
        "%s %s waits %s: %s",
        "Bulletin" if rows[0].channel else "Mail",
        rows[0].id,
        describe_duration(pause),
        error,
        exc_info=None if isinstance(error, Deferred) else error,
    )
    # Any other error's words may name a hidden card, and a moderator sees these.
    reason = as_error(str(error)) if isinstance(error, Deferred) else type(error).__name__
    mark(site, rows, status=OutboxStatus.QUEUED, due=clock.now() + pause, error=preface + reason)


def pause_after(attempts: int, longest: timedelta = _LONGEST_PAUSE) -> timedelta:
    return min(timedelta(seconds=2 ** min(attempts - 1, 20)), longest)


def as_error(reason: str) -> str:
    return plain_text(reason[:300])
