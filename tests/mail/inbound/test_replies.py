"""`receive` is the reference for what is made of a reply."""

from datetime import timedelta

import pytest
from sqlmodel import select

from service import clock
from service.mail.inbound.receive import receive
from service.mail.inbound.replies import Reply, find_all, take_all
from service.store.fast import statements
from service.store.models import Inbox
from service.wakeups import Wakeups
from tests.support.signing import signed
from tests.support.stored import raw_mails, sql

pytestmark = pytest.mark.slow


def reply_to(room, mail, raw):
    (found,) = find_all(room.site, [mail.reply_to])
    return Reply(found, raw, mail.to, clock.now())


def inbox(room):
    with room.site.database.reading() as session:
        return [
            row.model_dump(exclude={"id", "received_at"}) for row in session.exec(select(Inbox))
        ]


@pytest.mark.parametrize("game", ["mad", "nomic"])
@pytest.mark.parametrize("sign", [bytes, signed, lambda raw: signed(raw) + b"more\r\n"])
def test_a_reply_makes_the_row_that_receive_makes(dns, room, game, sign):
    room.start(game)
    room.site.wakeups = Wakeups()
    mail = room.latest("north")
    raw = sign(mail.answer("say hello", Date="Thu, 31 Dec 2026 09:00:00 +0000"))
    receive(room.site, raw, [mail.reply_to], mail.to)
    expected = inbox(room)
    for table in ("raw_mail", "inbox"):
        sql(room, f"DELETE FROM {table}")

    assert take_all(room.site, [reply_to(room, mail, raw)] * 2) == [True, True]
    assert (inbox(room), raw_mails(room)) == (expected, [raw])


def test_a_reply_whose_key_is_not_at_hand_waits_for_no_dns_in_a_batch(dns, room):
    room.start()
    mail = room.latest("north")
    reply = reply_to(room, mail, signed(mail.answer("say hello")))
    assert (take_all(room.site, [reply]), dns.asked) == ([False], [])


def test_whatever_is_unusual_is_left_and_holds_up_no_other(room):
    room.start()
    mail = room.latest("north")
    unusual = [
        mail.answer("yes"),
        mail.answer("say away", **{"Auto-Submitted": "auto-replied"}),
        mail.answer("say listed", **{"List-Id": "<games.example.org>"}),
        mail.answer("say copied", Cc=f"play+{room.table}@localhost"),
        mail.answer("say " + "long " * 20_000),
        mail.answer("say tall") + b"\n" * 30_000,
    ]
    batch = [reply_to(room, mail, raw) for raw in [*unusual, mail.answer("say hello")]]
    batch.append(batch[-1]._replace(at=clock.now() + timedelta(minutes=1)))
    assert take_all(room.site, batch) == [False] * 6 + [True, False]
    assert [row["text"] for row in inbox(room)] == ["say hello"]


def test_a_check_that_is_added_to_receive_holds_for_a_batch_too(room, monkeypatch):
    room.start()
    mail = room.latest("north")
    monkeypatch.setattr("service.mail.loop_test.arrived", lambda *_: True)
    assert take_all(room.site, [reply_to(room, mail, mail.answer("say hello"))]) == [False]
    assert inbox(room) == []


def test_an_address_that_is_revoked_after_it_was_found_stores_nothing(any_room):
    any_room.start()
    mail = any_room.latest("north")
    reply = reply_to(any_room, mail, mail.answer("say hello"))
    sql(any_room, "UPDATE seat SET nonce = 'replaced'")
    assert (take_all(any_room.site, [reply]), inbox(any_room)) == ([False], [])
    assert find_all(any_room.site, [mail.reply_to]) == [None]


@pytest.mark.parametrize(
    "loss",
    ["UPDATE outbox SET message_id = 'x' || message_id", "UPDATE game_table SET restore = '{}'"],
)
def test_an_address_is_not_found_if_a_restore_may_have_lost_its_mail(any_room, loss):
    any_room.start()
    address = any_room.latest("north").reply_to
    found = find_all(any_room.site, ["play@localhost", address, f"play+{'7' * 32}@localhost"])
    assert [one and one.named.seat.name for one in found] == [None, "north", None]
    sql(any_room, loss)
    assert find_all(any_room.site, [address]) == [None]


def test_any_number_of_replies_take_five_statements(postgres_room, monkeypatch):
    room, ran, run = postgres_room, [], statements.run
    room.start()
    mail = room.latest("north")
    raws = [mail.answer(f"say {number}") for number in range(8)]
    room.site.wakeups = Wakeups()
    monkeypatch.setattr(statements, "run", lambda *given: ran.append(1) or run(*given))
    found = find_all(room.site, [mail.reply_to] * 8)
    batch = [Reply(to, raw, mail.to, clock.now()) for to, raw in zip(found, raws, strict=True)]
    assert (take_all(room.site, batch), len(ran)) == ([True] * 8, 5)
    assert raw_mails(room) == raws
