import asyncio
import signal
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import psycopg
import pytest
from sqlmodel import select

from service.store.models import Inbox, Outbox
from tests.support.post import Sink
from tests.support.processes import BIN, Service
from tests.support.servers import eventually, running, wait_for_port


class SlowSink(Sink):
    """It holds its answer to each mail until it is let go."""

    def __init__(self):
        super().__init__()
        self.holding, self.let_go = threading.Event(), threading.Event()

    async def handle_DATA(self, server, session, envelope):  # noqa: N802
        self.holding.set()
        await asyncio.to_thread(self.let_go.wait, 60)
        return await super().handle_DATA(server, session, envelope)


@pytest.mark.parametrize("command", ["serve", "worker"])
@pytest.mark.slow
def test_a_process_that_is_told_to_stop_finishes_its_mail_and_lets_go_of_the_rest(
    room, request, command
):
    room.workers_are_up = False
    room.start()
    relay = SlowSink()
    broker = {"REDIS_URL": request.getfixturevalue("redis_url")} if command == "worker" else {}
    service = Service(TURNPOST_RELAY_URL=f"smtp://127.0.0.1:{relay.port}", **broker)
    with (
        relay.listening(),
        running([BIN / "turnpost", command], env=service.environment) as process,
    ):
        assert relay.holding.wait(60)
        process.send_signal(signal.SIGTERM)
        threading.Timer(3, relay.let_go.set).start()
        assert process.wait(60) == 0
    with room.site.database.reading() as session:
        statuses = sorted(session.exec(select(Outbox.status)))
    assert statuses.count("sent") == len(relay.mails) > 0
    assert set(statuses) <= {"queued", "sent"}


def is_shut(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) != 0


@contextmanager
def inbox_locked(url):
    """Gives a function that says whether anything is waiting to be stored."""
    waiting = "SELECT 1 FROM pg_locks WHERE relation = 'inbox'::regclass AND NOT granted"
    with psycopg.connect(url) as connection:
        connection.execute("LOCK TABLE inbox IN SHARE MODE")
        yield lambda: connection.execute(waiting).fetchone()


def by_link(service, room):
    url = f"http://127.0.0.1:{service.http_port}{room.link('north')}"
    assert service.fetch(url, {"move": "status"})["result"] in ("received", "applied")


def by_mail(service, room):
    mail, smtp = room.latest("north"), service.smtp()
    assert smtp.sendmail(mail.to, [mail.reply_to], mail.answer("status")) == {}
    smtp.close()


@pytest.mark.parametrize(
    ("command", "send"),
    [("web", by_link), ("smtp", by_mail), ("serve", by_link), ("serve", by_mail)],
)
@pytest.mark.slow
def test_a_way_in_that_is_told_to_stop_takes_no_more_but_answers_what_it_has_in_hand(
    postgres_room, postgres_url, command, send
):
    postgres_room.start()
    service = Service(DATABASE_URL=postgres_url)
    port = service.http_port if send is by_link else service.smtp_port
    with (
        running([BIN / "turnpost", command], env=service.environment) as process,
        ThreadPoolExecutor() as pool,
    ):
        wait_for_port(port)
        if send is by_link:
            eventually(lambda: service.fetch(f"http://127.0.0.1:{port}/healthz"), "health")
        with inbox_locked(postgres_url) as is_in_hand:
            sent = pool.submit(send, service, postgres_room)
            eventually(is_in_hand, "the post to reach the database")
            process.send_signal(signal.SIGTERM)
            eventually(lambda: is_shut(port), "the port to close", 10)
        sent.result(60)
        assert process.wait(60) == 0
    with postgres_room.site.database.reading() as session:
        assert [text.strip() for text in session.exec(select(Inbox.text))] == ["status"]
