import asyncio
import signal
import threading

from sqlmodel import select

from service.store.models import Outbox
from tests.support.post import Sink
from tests.support.processes import BIN, Service
from tests.support.servers import running


class SlowSink(Sink):
    """It holds its answer to each mail until it is let go."""

    def __init__(self):
        super().__init__()
        self.holding, self.let_go = threading.Event(), threading.Event()

    async def handle_DATA(self, server, session, envelope):  # noqa: N802
        self.holding.set()
        await asyncio.to_thread(self.let_go.wait, 60)
        return await super().handle_DATA(server, session, envelope)


def test_a_process_that_is_told_to_stop_finishes_its_mail_and_lets_go_of_the_rest(room):
    room.workers_are_up = False
    room.start()
    relay = SlowSink()
    service = Service(TURNPOST_RELAY_URL=f"smtp://127.0.0.1:{relay.port}")
    with relay.listening(), running([BIN / "turnpost", "serve"], env=service.environment) as serve:
        assert relay.holding.wait(60)
        service.wait_until_up()
        serve.send_signal(signal.SIGTERM)
        threading.Timer(3, relay.let_go.set).start()
        assert serve.wait(60) == 0
    with room.site.database.reading() as session:
        statuses = sorted(session.exec(select(Outbox.status)))
    assert statuses.count("sent") == len(relay.mails) > 0
    assert set(statuses) <= {"queued", "sent"}
