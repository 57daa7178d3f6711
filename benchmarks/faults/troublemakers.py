"""Tables of the run's own, which try to stop the site. No player of the run answers their mail."""

import itertools
import time
from contextlib import suppress
from urllib.parse import urlsplit

from sqlalchemy.exc import SQLAlchemyError
from sqlmodel import col, func, select

from benchmarks.faults.record import Turn
from benchmarks.faults.supervisor import wait_until
from service import clock
from service.audit.replay import Timing
from service.engine import EVERYONE
from service.lobby.create import Entrant, start_table
from service.store.models import Inbox, Outbox, Table, TableEvent
from service.tables.loading import seats_at
from service.tables.tokens import reply_address, seat_link

NAMES = ("maker", "other")
# One more than a worker takes in a batch.
_REFUSED_AT_ONCE = 17
_RULESET = "\n\n".join(f"{n}. {'Every member shall be kind. ' * 16}" for n in range(1, 2001))


class Troublemakers:
    def __init__(self, stack, ways_in, record):
        self._site, self._ways_in, self._record = stack.site, ways_in, record
        self._numbers = itertools.count()
        self._nomic = None

    def _persist(self, attempt, what):
        """Another fault may have the database down just now."""

        def once():
            with suppress(SQLAlchemyError):
                return attempt()

        return wait_until(once, what)

    def _open(self, game, **options):
        """Gives the table, and its first seat."""
        number = next(self._numbers)
        people = [Entrant(name, f"{name}.{number}@example.org") for name in NAMES]
        table_id = start_table(self._site, game, people, timing=Timing(deadline="none"), **options)
        self._record.troublemakers.add(table_id)
        with self._site.database.reading() as session:
            table = session.get_one(Table, table_id)
            return table, seats_at(session, table)[NAMES[0]], people[0].address

    def _doomed_link(self):
        """Its next event's number is taken, so the database refuses whatever is said there."""
        table, seat, _ = self._open("mad")
        with self._site.database.writing() as session:
            taken = {"number": table.last_event + 1, "seq": 0, "at": clock.now(), "text": ""}
            session.add(TableEvent(table_id=table.id, audience=EVERYONE, **taken))
            return table.id, urlsplit(seat_link(self._site, session, seat)).path

    def refused_tables(self, _seconds):
        doomed = dict(self._persist(self._doomed_link, "a table") for _ in range(_REFUSED_AT_ONCE))
        for table_id, path in doomed.items():
            self._ways_in.say(Turn(table_id, NAMES[0], time.time(), False), path)
        running = select(func.count()).where(col(Table.id).in_(doomed), Table.status != "halted")
        self._persist(lambda: self._count(running) == 0, "the refused tables to halt")

    def oversized_answer(self, _seconds):
        options = {"ruleset": _RULESET}
        self._nomic = self._nomic or self._persist(
            lambda: self._open("nomic", options=options), "a nomic"
        )
        table, seat, sender = self._nomic
        mails = select(func.min(Outbox.message_id)).where(Outbox.seat_id == seat.id)
        answered = self._persist(lambda: self._count(mails), "a mail to answer")
        recipient = reply_address(self._site.settings, seat, answered, 0)
        number = next(self._numbers)
        head = f"From: {sender}\r\nTo: {recipient}\r\nMessage-ID: <t{number}@example.org>\r\n\r\n"
        raw = (head + "ruleset\r\n" * 150).encode()
        self._ways_in.send(Turn(table.id, seat.name, time.time(), False), sender, recipient, raw)
        waiting = select(func.count()).where(Inbox.table_id == table.id, Inbox.status == "waiting")
        self._persist(lambda: self._count(waiting) == 0, "the oversized answer")

    def _count(self, query):
        with self._site.database.reading() as session:
            return session.exec(query).one()
