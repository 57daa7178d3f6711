import asyncio
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from itertools import pairwise

import pytest
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import SMTP
from sqlmodel import select, update

from service import clock
from service.mail.outbound.send import send_due
from service.notify.queue import Notice, mail_seat, queue
from service.store.models import Outbox, Seat
from tests.support.post import Sink
from tests.support.servers import eventually
from workers.relay_pool import way_out

pytestmark = pytest.mark.slow


class BusyRelay(Sink):
    """It holds each mail until `release` is set, and has room for so many connections."""

    def __init__(self):
        super().__init__()
        self.room, self.open, self.turned_away, self.held = 100, 0, 0, 0
        self.release = threading.Event()

    async def handle_EHLO(self, server, session, envelope, hostname, lines):  # noqa: N802
        session.host_name = hostname
        return [*lines[:-1], "250-PIPELINING", lines[-1]]

    async def handle_DATA(self, server, session, envelope):  # noqa: N802
        self.held += 1
        while not self.release.is_set():
            await asyncio.sleep(0.005)
        self.held -= 1
        return await super().handle_DATA(server, session, envelope)


class Counting(SMTP):
    async def _handle_client(self):
        relay = self.event_handler
        if relay.open >= relay.room:
            relay.turned_away += 1
            await self.push("421 4.7.0 Too many connections")
            self.transport.close()
            return
        relay.open += 1
        try:
            await super()._handle_client()
        finally:
            relay.open -= 1


@pytest.fixture
def relay(room, monkeypatch):
    monkeypatch.setattr(Controller, "factory", lambda self: Counting(self.handler, hostname="x"))
    monkeypatch.setattr("workers.relay_pool.IDLE_SECONDS", 0.3)
    with BusyRelay().listening() as relay:
        eventually(lambda: not relay.open, "the end of the relay's own check")
        point_at(room, relay)
        yield relay
        relay.release.set()


def point_at(room, relay):
    room.workers_are_up = False
    room.configure(
        TURNPOST_RELAY_URL=f"smtp://127.0.0.1:{relay.port}", TURNPOST_RELAY_CONNECTIONS="5"
    )


def owe(room, count, text="News"):
    with room.site.database.writing() as session:
        for n in range(count):
            notice = Notice(subject=str(n), text=text)
            queue(room.site.settings, session, "digest", f"north{n}@example.org", notice)


def fates(room):
    with room.site.database.reading() as session:
        return Counter(map(tuple, session.exec(select(Outbox.status, Outbox.attempts))))


def send_until(room, relay, condition, stopping=lambda: False, then=lambda: None, pool=None):
    with ThreadPoolExecutor() as beside:
        sending = beside.submit(send_due, room.site, pool or way_out(room.site), stopping)
        try:
            eventually(condition, "the relay to be kept busy")
            then()
        finally:
            relay.release.set()
        sending.result()


def test_a_backlog_fills_the_pool_and_its_connections_close_when_idle(room, relay):
    owe(room, 30)
    send_until(room, relay, lambda: relay.held == 5)
    assert (len(relay.mails), len(relay.connections)) == (30, 5)
    assert fates(room) == {("sent", 1): 30}
    eventually(lambda: not relay.open, "idle connections to close")


def test_one_mail_opens_one_connection_and_keeps_its_dots(room, relay):
    owe(room, 1, "First\n.\n..\n.last")
    send_until(room, relay, lambda: relay.held)
    assert "First\n.\n..\n.last" in relay.mails[0].text.replace("\r", "")
    assert relay.open <= 1


def test_a_refused_recipient_costs_no_other_mail_though_commands_are_pipelined(room, relay):
    relay.unknown = ["north1@example.org"]
    owe(room, 4)
    send_until(room, relay, lambda: True)
    assert fates(room) == {("sent", 1): 3, ("failed", 1): 1}


def test_a_relay_that_allows_two_connections_gets_two_and_fails_no_mail(room, relay):
    relay.room = 2
    owe(room, 30)
    send_until(room, relay, lambda: relay.turned_away)
    assert (len(relay.connections), relay.turned_away) == (2, 1)
    assert fates(room) == {("sent", 1): 30}


def test_a_mail_that_comes_beside_too_many_goes_again_on_another_connection(room, relay):
    relay.refusals = ["432 4.3.2 Concurrent connections limit exceeded"] * 2
    owe(room, 10)
    send_until(room, relay, lambda: relay.held == 5)
    assert (len(relay.mails), fates(room)) == (10, {("sent", 1): 10})


@pytest.mark.parametrize(
    ("reply", "left"),
    [("421 4.2.1 That mailbox is busy", 5), ("421 4.7.0 Too many concurrent connections", 4)],
)
def test_a_421_to_a_mail_shrinks_the_pool_only_if_it_is_about_connections(room, relay, reply, left):
    relay.refusals, pool = [reply], way_out(room.site)
    owe(room, 10)
    send_until(room, relay, lambda: relay.held == 5, pool=pool)
    assert pool.room() == 4 * left
    assert len(relay.mails) >= 9


def test_a_worker_that_gets_no_connection_leaves_the_mail_and_at_last_says_why(room, relay):
    relay.room = 0
    owe(room, 3)
    send_due(room.site, pool := way_out(room.site))
    send_due(room.site, pool)
    assert (relay.turned_away, fates(room)) == (1, {("queued", 0): 3})
    with room.site.database.writing() as session:
        session.exec(update(Outbox).values(queued_at=clock.now() - timedelta(minutes=2)))
    send_due(room.site, way_out(room.site))
    with room.site.database.reading() as session:
        (error,) = set(session.exec(select(Outbox.error)))
    assert "away: 421 4.7.0 Too many connections. " in error
    assert "TURNPOST_RELAY_CONNECTIONS" in error


def test_the_log_says_whether_a_refused_mail_will_be_tried_again(room, relay, caplog):
    relay.unknown, relay.refusals = ["north1@example.org"], ["451 4.3.0 Try again later"]
    owe(room, 2)
    send_until(room, relay, lambda: True)
    assert "Mail 1 was refused, and will be tried again" in caplog.text
    assert "Mail 2 was refused, and is given up" in caplog.text


def test_a_relay_that_is_down_is_tried_once_and_its_mail_waits(room):
    point_at(room, Sink())
    owe(room, 3)
    send_due(room.site, way_out(room.site))
    assert fates(room) == {("queued", 1): 3}


def test_a_stop_finishes_the_mail_on_the_wire_and_hands_back_the_rest(room, relay):
    stopping = threading.Event()

    def stop():
        stopping.set()
        eventually(lambda: fates(room)["queued", 0] == 25, "the rest to be handed back")

    owe(room, 30)
    send_until(room, relay, lambda: relay.held == 5, stopping.is_set, stop)
    assert (len(relay.mails), fates(room)) == (5, {("sent", 1): 5, ("queued", 0): 25})


def test_three_workers_with_pools_keep_each_seats_mail_in_order(postgres_room, relay):
    room = postgres_room
    room.start()
    point_at(room, relay)
    with room.site.database.writing() as session:
        for n in range(12):
            for seat in session.exec(select(Seat)):
                mail_seat(room.site, session, "notice", seat, Notice(subject="No", text=f"#{n}#"))
    relay.release.set()

    def work(pool):
        while set(fates(room)) != {("sent", 1)}:
            send_due(room.site, pool)

    with ThreadPoolExecutor() as workers:
        list(workers.map(work, [way_out(room.site) for _ in range(3)]))
    assert len(relay.mails) == 36
    for name in ("north", "east", "south"):
        numbers = [int(m.text.split("#")[1]) for m in relay.mails if m.to.startswith(name)]
        assert all(one < other for one, other in pairwise(numbers))
