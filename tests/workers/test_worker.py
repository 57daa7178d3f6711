"""A real Celery worker, on each broker."""

import threading
from dataclasses import replace

import pytest
from celery import Celery
from celery.worker import state
from kombu.common import ignore_errors

from service.mail.outbound.transports import LocalMailbox, local_mailbox
from service.notify import delivery
from service.wakeups import ADVANCE, Wakeups, celery_app
from tests.support.ports import free_port
from tests.support.servers import eventually, redis
from tests.support.stored import sql
from workers import worker


@pytest.fixture(autouse=True)
def _let_the_next_worker_start():
    yield
    state.should_stop = None


@pytest.mark.parametrize("broker", [None, "redis_url"])
@pytest.mark.slow
def test_a_wake_up_call_alone_gets_a_move_played_and_mailed(room, broker, request, monkeypatch):
    monkeypatch.setattr(worker, "_sweep", lambda job: None)
    room.start()
    room.site.wakeups = Wakeups(celery_app(request.getfixturevalue(broker)) if broker else None)
    with worker.working(room.site):
        room.move(room.mover)
        eventually(lambda: len(local_mailbox(room.site.settings)), "the next turn's mail")
    assert len(room.moves()) == 1


def test_with_the_broker_down_the_sweep_plays_the_move(room):
    room.start()
    nobody_listens = f"redis://127.0.0.1:{free_port()}/0"
    site = room.site
    room.site = replace(site, wakeups=Wakeups(celery_app(nobody_listens)))
    turn = room.latest(room.mover)
    room.deliver(turn.answer(turn.example), turn.reply_to)
    assert room.moves() == []
    room.sweep()
    assert len(room.moves()) == 1


def make_overdue(room):
    past = "'2020-01-01 00:00:00.000000'"
    sql(room, f"UPDATE question SET due = {past}, wake_at = {past} WHERE due IS NOT NULL")


def test_celerys_own_tools_show_the_tasks_doing_the_work(room, redis_url, monkeypatch):
    monkeypatch.setattr(worker, "_sweep", lambda job: None)
    room.start()
    room.site.wakeups = Wakeups(celery_app(redis_url))
    tools = Celery(broker=redis_url, set_as_current=False).control.inspect(limit=1)
    with worker.working(room.site):
        room.move(room.mover)
        make_overdue(room)
        eventually(lambda: len(room.moves()) == 2, "the default")
        eventually(lambda: len(local_mailbox(room.site.settings)), "the mail")
        (stats,) = eventually(tools.stats, "an answer to `celery inspect stats`").values()
    assert set(stats["total"]) == {"turnpost.advance", "turnpost.deadlines", "turnpost.send"}


@pytest.mark.slow
def test_with_the_broker_down_a_worker_still_enforces_deadlines_and_mails(room):
    room.start()
    make_overdue(room)
    room.site.wakeups = Wakeups(celery_app(f"redis://127.0.0.1:{free_port()}/0"))
    with worker.working(room.site):
        eventually(lambda: len(local_mailbox(room.site.settings)), "the next turn's mail")
    assert [via for _, via, _ in room.moves()] == ["clock"]


@pytest.mark.slow
def test_a_call_that_is_in_hand_when_redis_dies_does_not_end_the_worker():
    with redis() as url:
        app = celery_app(url)
        app.send_task(ADVANCE)
        connection = app.connection_for_read()
        call = connection.default_channel.basic_get("turnpost")
        # A worker has a second channel, for Celery's own commands.
        for channel in (connection.default_channel, connection.channel()):
            app.amqp.TaskConsumer(channel).consume()
        with pytest.raises(TimeoutError):
            connection.drain_events(timeout=0.01)
    # What Celery does next. It survives only the errors of a connection.
    ignore_errors(connection, call.ack)
    connection.collect()
    ignore_errors(connection, connection.close)
    assert call.acknowledged


@pytest.mark.slow
def test_a_worker_renews_the_lease_on_a_mail_that_the_relay_is_slow_to_take(room, monkeypatch):
    leased_until = set()

    def look():
        leased_until.update(sql(room, "SELECT due FROM outbox WHERE status = 'sending'"))
        return len(leased_until) > 1

    room.workers_are_up = False
    room.start(names=["north"], bots=1)
    room.site.wakeups, answered = Wakeups(None), threading.Event()
    monkeypatch.setattr(delivery, "RENEWED_EVERY", 0.1)
    monkeypatch.setattr(LocalMailbox, "send", lambda *_: answered.wait(60))
    with worker.working(room.site):
        eventually(look, "a longer lease")
        answered.set()
    assert sql(room, "SELECT status, attempts FROM outbox") == [("sent", 1)]
