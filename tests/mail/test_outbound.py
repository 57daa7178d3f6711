from dataclasses import replace
from datetime import timedelta
from urllib.parse import urlsplit

import pytest
from aiosmtpd.smtp import AuthResult
from freezegun import freeze_time
from sqlmodel import select

from service.mail.outbound import LEASE, send_due
from service.store.models import Outbox
from tests.support.post import Sink


@pytest.fixture
def time():
    with freeze_time("2027-01-01", ignore=["aiosmtpd", "asyncio"], real_asyncio=True) as frozen:
        yield frozen


@pytest.fixture
def relay(room, time):
    """A relay that is not listening yet, and one mail owed."""
    sink = Sink()
    room.site.settings = replace(
        room.site.settings, relay=urlsplit(f"smtp://127.0.0.1:{sink.port}")
    )
    room.workers_are_up = False
    room.start(names=["north"], bots=1)
    return sink


def outbox(room):
    with room.site.database.reading() as session:
        return session.exec(select(Outbox)).one()


def test_a_turn_mail_has_both_parts_and_all_that_a_player_needs(room):
    room.start()
    mail = room.latest(room.mover)
    assert mail.message.get_content_type() == "multipart/alternative"
    for part in (mail.text, mail.html):
        for needed in ("what happened", "your hand", "the core", "play card space", "deadline"):
            assert needed in part.lower()
        assert mail.link in part
    assert len(mail.reply_to.partition("@")[0]) <= 64
    assert mail.message["Auto-Submitted"] == "auto-generated"
    assert max(map(len, mail.raw.splitlines())) <= 998


def test_mail_waits_for_a_relay_that_is_down(room, relay, time):
    send_due(room.site)
    assert "can't be used" in outbox(room).error
    with relay.listening():
        send_due(room.site)
        assert relay.mails == []
        time.tick(2)
        send_due(room.site)
    assert len(relay.mails) == 1
    assert outbox(room).status == "sent"


def test_a_retry_goes_out_under_the_same_message_id(room, relay, time):
    relay.refusals = ["451 Try later"] * 2
    with relay.listening():
        for _ in range(4):
            send_due(room.site)
            time.tick(60)
    attempts = relay.refused + relay.mails
    assert [mail.message["Message-ID"] for mail in attempts] == [outbox(room).message_id] * 3


def test_a_permanent_refusal_is_recorded_and_not_retried(room, relay, time):
    relay.refusals = ["550 No such user"]
    with relay.listening():
        send_due(room.site)
        time.tick(timedelta(days=1))
        send_due(room.site)
    assert relay.mails == []
    assert (outbox(room).status, outbox(room).error) == (
        "failed",
        "The relay answered 550 No such user",
    )


def test_mail_claimed_by_a_sender_that_died_is_sent_when_the_lease_ends(room, relay, time):
    class Dying:
        def carry(self, recipient, message):
            raise SystemExit

        def close(self):
            """It holds nothing open."""

    with pytest.raises(SystemExit):
        send_due(room.site, Dying())
    send_due(room.site, room)
    assert room.mails == []
    time.tick(LEASE)
    send_due(room.site, room)
    assert len(room.mails) == 1


@pytest.mark.filterwarnings("ignore:Session.login_data")
def test_the_relays_password_may_be_percent_encoded(room, relay):
    def check(server, session, envelope, mechanism, given):
        return AuthResult(success=tuple(given) == (b"me@example.org", b"p/w"), handled=False)

    url = urlsplit(f"smtp://me%40example.org:p%2Fw@127.0.0.1:{relay.port}")
    room.site.settings = replace(room.site.settings, relay=url)
    with relay.listening(authenticator=check, auth_require_tls=False):
        send_due(room.site)
    assert len(relay.mails) == 1
