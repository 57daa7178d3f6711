"""Replacing links, signing out and deleting an account end all that they claim to."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from flask import session

from service.mail.inbound import receive, storing
from service.mail.outbound import send
from service.play import advance
from service.web.app import create_app
from tests.support.servers import eventually
from tests.support.stored import everything_stored, sql

pytestmark = pytest.mark.slow

REQUEST = b"From: north@example.org\r\n\r\nnew mad with 2 bots\r\n"


def replace_links(room):
    return room.submit("/me/settings", do="replace")


def delete(room, name="north"):
    return room.submit("/me/delete", "/me/settings", value=f"{name}@example.org")


def browser_with(room, cookie):
    browser = create_app(room.site).test_client()
    browser.set_cookie("turnpost", cookie)
    return browser


def cookie_of(room):
    return room.browser.get_cookie("turnpost").value


@pytest.mark.parametrize("revoke", [replace_links, delete])
def test_unused_links_to_the_account_die_too(any_room, revoke):
    room = any_room
    room.submit("/signin", email="north@example.org")
    links = [room.latest("north").link_to("signin")]
    room.sign_in("north")
    room.submit("/signin", email="north@example.org")
    links += [room.latest("north").link_to("signin")]
    links += [room.deliver(REQUEST, "play@localhost")[0].link_to("confirm")]
    revoke(room)
    room.browser = create_app(room.site).test_client()
    assert [room.submit(link, "/signin").status_code for link in links] == [404] * 3
    assert "My tables" in room.sign_in("north").text


def test_a_copy_of_the_cookie_dies_at_signing_out_and_other_browsers_stay(room):
    room.sign_in("north")
    laptop, room.browser = room.browser, create_app(room.site).test_client()
    room.sign_in("north")
    copy = browser_with(room, cookie_of(room))
    assert copy.get("/me").status_code == 200
    room.submit("/signout", "/me/settings")
    assert (copy.get("/me").status_code, laptop.get("/me").status_code) == (302, 200)


def test_a_cookie_from_the_first_release_works_until_it_is_signed_out(room, turn):
    ((player, nonce),) = sql(room, "SELECT id, nonce FROM player WHERE email = 'north@example.org'")
    app = room.browser.application
    with app.test_request_context():
        session["player"] = [player, nonce]
        cookie = app.session_interface.get_signing_serializer(app).dumps(dict(session))
    room.browser = browser_with(room, cookie)
    assert room.table in room.browser.get("/me").text
    room.submit("/signout", "/me/settings")
    assert browser_with(room, cookie).get("/me").status_code == 302


def test_a_request_under_way_cannot_outlive_the_sign_in_that_made_it(room, turn, monkeypatch):
    from service.web import account_settings

    room.sign_in("north")
    thief, room.browser = room.browser, create_app(room.site).test_client()
    room.sign_in("north")
    owner, change = room.browser, account_settings._change

    def overtaken(*arguments):
        monkeypatch.setattr(account_settings, "_change", change)
        room.browser = owner
        with ThreadPoolExecutor() as other:
            other.submit(replace_links, room).result()
        return change(*arguments)

    monkeypatch.setattr(account_settings, "_change", overtaken)
    room.browser = thief
    replace_links(room)
    assert (thief.get("/me").status_code, owner.get("/me").status_code) == (302, 200)


@pytest.mark.parametrize("way", ["link", "mail"])
def test_what_an_old_link_left_waiting_is_put_to_the_player_and_not_played(
    any_room, no_waiting, way
):
    room = any_room
    room.start()
    mover = room.mover
    room.sign_in(mover)
    turn, room.workers_are_up = room.mails_to(mover)[0], False
    if way == "link":
        room.move(mover, turn.example)
    else:
        room.deliver(turn.answer(turn.example), turn.reply_to)
    replace_links(room)
    room.workers_are_up = True
    room.sweep()
    assert room.moves() == []
    (question,) = [mail for mail in room.mails_to(mover) if mail.kind == "held"]
    assert "was replaced" in question.text
    room.reply(question, "yes")
    assert room.moves() == [(mover, way, turn.example)]


def test_a_reply_that_is_arriving_leaves_nothing_of_a_deleted_account(any_room, monkeypatch):
    room = any_room
    room.start()
    turn, submit = room.latest("north"), storing.submit
    room.sign_in("north")

    def overtaken(*arguments):
        delete(room)
        return submit(*arguments)

    monkeypatch.setattr(storing, "submit", overtaken)
    mails = len(room.mails_to("north"))
    with suppress(receive.Undeliverable):
        room.deliver(turn.answer("say my last words"), turn.reply_to)
    room.sweep()
    assert len(room.mails_to("north")) == mails
    assert "north@" not in everything_stored(room)
    assert "last words" not in everything_stored(room)


def test_a_reply_that_is_waiting_is_erased_with_its_account(room, turn):
    mail = room.latest("north")
    room.sign_in("north")
    room.workers_are_up = False
    room.deliver(mail.answer("tell east my last words"), mail.reply_to)
    delete(room)
    room.sweep()
    assert "last words" not in everything_stored(room)


def someone_waits(room):
    return sql(room, "SELECT 1 FROM pg_locks WHERE NOT granted")


def overlapped(room, monkeypatch, module, name, first, second):
    """`first` stops at that function, inside its transaction, until `second` waits for it."""
    inside, original = threading.Event(), getattr(module, name)

    def pausing(*arguments, **options):
        result = original(*arguments, **options)
        if not inside.is_set():
            inside.set()
            eventually(lambda: later.done() or someone_waits(room), "the second to wait")
        return result

    monkeypatch.setattr(module, name, pausing)
    with ThreadPoolExecutor() as threads:
        later = threads.submit(lambda: inside.wait(60) and second())
        first()
    later.result()
    assert inside.is_set(), f"It never called {name}"


def test_a_worker_that_is_answering_a_reply_mails_no_deleted_account(postgres_room, monkeypatch):
    room = postgres_room
    room.start()
    mail = room.latest("north")
    room.sign_in("north")
    room.workers_are_up, mails = False, len(room.mails_to("north"))
    room.deliver(mail.answer("status"), mail.reply_to)
    overlapped(
        room,
        monkeypatch,
        advance,
        "Log",
        lambda: advance.process_inbox(room.site),
        lambda: delete(room),
    )
    room.sweep()
    assert len(room.mails_to("north")) == mails
    assert "north@" not in everything_stored(room)


def test_a_reply_that_meets_a_deletion_half_way_is_not_stored(postgres_room, monkeypatch):
    from service.accounts import account

    room = postgres_room
    room.start()
    mail = room.latest("north")
    room.sign_in("north")
    room.workers_are_up = False

    def reply():
        with suppress(receive.Undeliverable):
            room.deliver(mail.answer("status"), mail.reply_to)

    overlapped(room, monkeypatch, account, "erase", lambda: delete(room), reply)
    assert "north@" not in everything_stored(room)


def test_mail_that_a_sender_has_claimed_is_dropped_with_its_account(room, monkeypatch):
    room.sign_in("south")
    room.workers_are_up, carry = False, room.send
    room.start()
    room.mails.clear()

    def slow_relay(recipient, message):
        if not room.mails:
            delete(room, "south")
        carry(recipient, message)

    monkeypatch.setattr("service.notify.delivery._UNMARKED_SECONDS", -1)
    monkeypatch.setattr(room, "send", slow_relay)
    send.send_due(room.site, room)
    assert [mail.to for mail in room.mails] == ["north@example.org", "east@example.org"]


def test_a_deleted_address_is_struck_from_other_peoples_mail_and_no_other_is(any_room):
    room = any_room
    room.sign_in("north")
    room.submit("/new/mad", name="north", guests="east@example.org, truenorth@example.org")
    assert "north@example.org invites you" in room.latest("east").text
    room.reply("east", "accept")
    room.start(names=["south", "west"])
    room.reply("south", "substitute North@Example.org")
    delete(room)
    stored = everything_stored(room).lower()
    assert "truenorth@example.org" in stored
    assert "north@" not in stored.replace("truenorth@", "")


def test_mail_that_is_written_after_a_seat_has_changed_hands_shows_its_old_player_nothing(room):
    room.start()
    room.post("north", "substitute new@example.org")
    invitation, room.workers_are_up = room.latest("new"), False
    room.mails.clear()
    sql(room, "UPDATE outbox SET status = 'sending', due = queued_at WHERE seat_id IS NOT NULL")
    room.deliver(invitation.answer("accept"), invitation.reply_to)
    room.sweep()
    assert [mail.text.count("YOUR HAND") for mail in room.mails_to("north")] == [0]
    assert "YOUR HAND" in room.latest("new").text
