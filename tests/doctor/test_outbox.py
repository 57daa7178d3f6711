from datetime import timedelta

import pytest

from service.doctor.fault import Advice
from service.doctor.outbox import check_outbox
from service.mail.outbound.send import send_due
from service.mail.outbound.transports import transport_for
from service.notify.queue import Notice, queue
from tests.support.ports import free_port

pytestmark = pytest.mark.slow


def owe(room, address):
    with room.site.database.writing() as session:
        queue(room.site.settings, session, "digest", address, Notice(subject="News", text="News"))


def test_overdue_mail_is_named_with_its_age_and_the_last_error(any_room, time):
    room = any_room
    room.workers_are_up = False
    owe(room, "north@example.org")
    time.tick(timedelta(minutes=4))
    assert check_outbox(room.site) == "no mail is overdue."

    owe(room, "east@example.org")
    time.tick(timedelta(minutes=16))
    owe(room, "south@example.org")
    with pytest.raises(Advice, match=r"2 mails, .* waited 20 minutes\. .* that a worker runs"):
        check_outbox(room.site)

    working = transport_for(room.site)
    room.configure(TURNPOST_RELAY_URL=f"smtp://127.0.0.1:{free_port()}")
    send_due(room.site, transport_for(room.site))
    with pytest.raises(Advice, match=r"2 mails, .* last error, for .*The relay at 127.0.0.1"):
        check_outbox(room.site)

    time.tick(timedelta(minutes=1))
    send_due(room.site, working)
    assert check_outbox(room.site) == "no mail is overdue."
