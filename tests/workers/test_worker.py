"""A real Celery worker, on each broker."""

from dataclasses import replace

import pytest
from celery.worker import state

from service.mail.outbound.transports import local_mailbox
from service.wakeups import Wakeups, celery_app
from tests.support.ports import free_port
from tests.support.servers import eventually
from workers import periodic, worker


@pytest.fixture(autouse=True)
def _let_the_next_worker_start():
    yield
    state.should_stop = None


@pytest.mark.parametrize("broker", [None, "redis_url"])
def test_a_wake_up_call_alone_gets_a_move_played_and_mailed(room, broker, request, monkeypatch):
    monkeypatch.setattr(periodic, "INTERVAL", 3600)
    monkeypatch.setattr(worker, "process_deadlines", lambda site: None)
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
