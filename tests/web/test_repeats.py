"""How a form comes to have one effect. test_every_form.py holds each form to it."""

import io
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from service.engine import Refusal
from service.lobby import plans
from service.store import sent_forms
from service.web.app import create_app
from tests.support.room import Room
from tests.support.sending import Form, twin_of
from tests.support.stored import everything_stored, sql

pytestmark = pytest.mark.slow


class Killed(BaseException):
    """Nothing catches it, as nothing would catch the end of the process."""


def die(*arguments, **options):
    raise Killed


def new_table(room, **typed):
    typed = {"guests": "east@example.org"} | typed
    return Form(room.browser, "/new/mad", "Create the table", **typed)


def tables(room):
    return sql(room, "SELECT count(*) FROM game_table")[0][0]


def sign_in_form(room):
    room.submit("/signin", email="north@example.org")
    link = room.latest("north").link_to("signin")
    return Form(room.browser, link, "Sign in as north@example.org")


def is_signed_in(browser):
    return browser.get("/me").status_code == 200


def test_a_form_sent_twice_makes_one_table_and_leads_to_it_both_times(any_room):
    any_room.sign_in("north")
    form = new_table(any_room)
    assert form.send().location == form.send().location
    assert (tables(any_room), len(any_room.mails_to("east"))) == (1, 1)


def test_a_changed_field_a_fresh_form_and_a_post_with_no_id_each_make_a_table(room):
    room.sign_in("north")
    form = new_table(room)
    form.send()
    form.send(title="Another")
    new_table(room).send()
    assert tables(room) == 3
    del form.fields["form_id"]
    form.send()
    form.send()
    assert tables(room) == 5


def sent_at_one_instant(form):
    """Gives the browsers. Each has a site and connections of its own, as a process would."""
    together = threading.Barrier(4)

    def send(room):
        with room:
            browser = twin_of(form.browser, create_app(room.site))
            together.wait()
            answer = form.send(browser)
        return (answer.status_code, answer.location), twin_of(browser, form.browser.application)

    with ThreadPoolExecutor(4) as threads:
        answers, browsers = zip(*threads.map(send, [Room() for _ in range(4)]), strict=True)
    assert set(answers) == {(303, answers[0][1])}
    return browsers


def test_requests_at_one_instant_make_one_table(any_room):
    any_room.sign_in("north")
    sent_at_one_instant(new_table(any_room))
    assert tables(any_room) == 1


def test_requests_at_one_instant_to_sign_in_or_replace_links_all_end_signed_in(any_room):
    any_room.start(names=["north"], bots=1)
    browsers = sent_at_one_instant(sign_in_form(any_room))
    assert all(map(is_signed_in, browsers))
    assert all(map(is_signed_in, sent_at_one_instant(Form(browsers[0], "/me/settings", "replace"))))
    assert len(sql(any_room, "SELECT id FROM inbox")) == 1


def test_a_form_with_a_file_is_a_repeat_only_if_the_file_is_the_same(room):
    room.sign_in("north")
    form = Form(room.browser, "/new/nomic", "Create the table", guests="east@example.org")
    for word in ("votes", "votes", "speaks"):
        rules = f"101. Every member {word}.\n\n102. Rules can be changed.\n".encode()
        sent = form.send(**{"go-on": "on", "option-ruleset-file": (io.BytesIO(rules), "rules.txt")})
        assert sent.status_code == 303
    first, second = sql(room, "SELECT options FROM game_table ORDER BY created_at")
    assert ("member votes" in first[0], "member speaks" in second[0]) == (True, True)


def test_a_form_whose_request_died_before_its_commit_can_be_sent_again(any_room, monkeypatch):
    any_room.sign_in("north")
    form = new_table(any_room)
    with monkeypatch.context() as patch:
        patch.setattr(plans, "open_table", die)
        with pytest.raises(Killed):
            form.send()
    assert (form.send().status_code, tables(any_room)) == (303, 1)


def test_a_form_whose_request_died_after_its_commit_is_not_done_again(any_room, monkeypatch, time):
    any_room.sign_in("north")
    form = new_table(any_room)
    with monkeypatch.context() as patch:
        patch.setattr(sent_forms, "keep_answer", die)
        with pytest.raises(Killed):
            form.send()
    time.tick(timedelta(seconds=11))
    assert "has been sent already" in form.send().text
    assert tables(any_room) == 1


def test_a_form_that_was_refused_is_a_new_request_the_next_time(room, monkeypatch):
    def refuse_after_a_write(site, *arguments):
        with site.database.writing():
            pass
        raise Refusal("Not now.")

    room.sign_in("north")
    form = new_table(room)
    with monkeypatch.context() as patch:
        patch.setattr(plans, "organise", refuse_after_a_write)
        assert form.send().status_code == 422
    assert (form.send().status_code, tables(room)) == (303, 1)


@pytest.mark.parametrize("first", [Form.send, Form.send_and_abandon])
def test_a_double_tap_on_sign_in_signs_in_whether_or_not_the_first_cookie_came(room, first):
    form = sign_in_form(room)
    first(form)
    assert form.send().location == "/me"
    assert is_signed_in(room.browser)
    assert len(sql(room, "SELECT * FROM sign_in")) == 1


@pytest.mark.parametrize("first", [Form.send, Form.send_and_abandon])
def test_a_double_tap_on_replace_my_links_stays_signed_in_and_mails_once(room, first):
    room.start(names=["north"], bots=1)
    room.sign_in("north")
    form, before = Form(room.browser, "/me/settings", "replace"), len(room.mails)
    old_cookie = twin_of(room.browser)
    first(form)
    assert "Your old links" in form.follow().text
    (mail,) = room.mails[before:]
    assert room.browser.get(mail.link_to("s")).status_code == 200
    assert not is_signed_in(old_cookie)


def test_a_used_sign_in_link_is_useless_to_another_browser_even_with_a_copy_of_the_form(room):
    form, other = sign_in_form(room), room.browser.application.test_client()
    its_own = Form(other, form.path, "Sign in as north@example.org")
    form.send()
    bare = room.browser.application.test_client()
    answers = its_own.send(), form.send(other), form.send(bare)
    assert [answer.status_code for answer in answers] == [404, 409, 409]
    assert not is_signed_in(other)
    assert not is_signed_in(bare)


def test_sending_the_sign_in_form_again_after_signing_out_signs_nobody_in(room):
    form = sign_in_form(room)
    before = twin_of(room.browser)
    form.send()
    Form(room.browser, "/me/settings", "Sign out").send()
    for browser in (room.browser, before):
        form.send(browser)
        assert not is_signed_in(browser)


def test_a_repeat_at_a_secret_address_is_not_given_the_first_senders_cookie(room, turn):
    room.sign_in("north")
    form = Form(room.browser, turn.link_to("unsubscribe"), "Stop my mail")
    assert "Set-Cookie" in form.send().headers
    assert "Set-Cookie" not in form.send(room.browser.application.test_client()).headers


def test_what_is_stored_shows_no_cookie_address_or_form_id(room):
    form = sign_in_form(room)
    form.send()
    stored = str([tuple(row) for row in sql(room, "SELECT * FROM sent_form")])
    assert len(stored) > 500
    secrets = room.browser.get_cookie("turnpost").value, form.fields["form_id"]
    assert not any(secret in everything_stored(room) for secret in secrets)
    assert not any(word in stored for word in ("Location", "example.org", form.path[-20:]))


def test_claims_are_forgotten_after_a_day(room, time):
    room.sign_in("north")
    new_table(room).send()
    time.tick(timedelta(hours=23))
    new_table(room).send()
    time.tick(timedelta(hours=2))
    sent_forms.forget_old_forms(room.site.database)
    assert len(sql(room, "SELECT * FROM sent_form")) == 1


def test_the_page_that_says_an_account_is_deleted_is_signed_out_and_survives_a_reload(room):
    room.sign_in("north")
    form = Form(room.browser, "/me/settings", "Delete for good", value="north@example.org")
    for answer in (form.send(), form.send()):
        assert "Your account is deleted" in answer.text
        assert "Settings" not in answer.text
