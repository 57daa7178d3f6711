"""Old mail loses its words, and nothing that comes after it needs them."""

from datetime import timedelta

import pytest
from sqlmodel import select

from service.mail import retention, stopped_addresses
from service.store.models import Outbox
from tests.support.reports import bounce
from tests.support.stored import sql

pytestmark = pytest.mark.usefixtures("time")


def grow_old(room, time, days=91):
    time.tick(timedelta(days=days))
    while retention.forget_old_mail(room.site):
        pass


def kept(room):
    with room.site.database.reading() as session:
        return [row.status for row in session.exec(select(Outbox).order_by("id")) if row.letter]


def test_sent_mail_is_blanked_a_few_at_a_time_and_only_when_old(any_room, time, monkeypatch):
    room = any_room
    monkeypatch.setattr(retention, "_FORGOTTEN_AT_ONCE", 2)
    room.start(timing={"deadline": "none"})
    grow_old(room, time, days=89)
    room.reply("north", "status")
    time.tick(timedelta(days=2))
    assert retention.forget_old_mail(room.site)
    assert len(kept(room)) == 2
    grow_old(room, time, days=0)
    assert len(kept(room)) == 1


def test_a_blanked_mail_can_be_answered_without_its_plus_part(room, time):
    room.start(timing={"deadline": "none"})
    turn = room.latest(room.mover)
    grow_old(room, time)
    assert kept(room) == []
    room.deliver(turn.answer(turn.example, To="play@localhost"), "play@localhost")
    assert len(room.moves()) == 1


@pytest.mark.parametrize("status", ["failed", "withheld", "bounced", "queued"])
def test_mail_that_never_arrived_is_blanked_too(room, time, status):
    room.start(timing={"deadline": "none"}, moderators=["referee@example.org"])
    sql(room, f"UPDATE outbox SET status = '{status}'")
    grow_old(room, time)
    room.sweep()
    assert (kept(room), len(room.mails)) == ([], 3)


def test_resuming_still_tells_what_was_missed_in_mail_that_is_blank(room, time):
    room.start(timing={"deadline": "none"})
    first = room.latest("north")
    room.browser.post(first.link_to("unsubscribe"))
    room.post("east", "tell north are you there")
    grow_old(room, time)
    assert kept(room) == []
    room.deliver(bounce(first.to, first), "play@localhost")
    stopped_addresses.resume(room.site, first.to)
    assert "are you there" in room.latest("north").text


def test_a_yes_to_a_forgotten_request_for_a_table_sets_up_none(room, time):
    room.sign_in("north")
    raw = b"From: north@example.org\r\n\r\nnew mad with 2 bots\r\n"
    (question,) = room.deliver(raw, "play@localhost")
    assert question.kind == "confirm"
    grow_old(room, time)
    (answer,) = room.deliver(question.answer("yes", To="play@localhost"), "play@localhost")
    assert answer.kind == "links"
