"""Two taps where one was meant, in a real browser."""

import threading
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from service.web import repeats
from tests.support.browser import faults
from tests.support.stored import sql

pytestmark = pytest.mark.parametrize("page", ["phone"], indirect=True)


def centre(button):
    button.scroll_into_view_if_needed()
    box = button.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def sign_in_link(room):
    room.submit("/signin", email="north@example.org")
    return room.latest("north").link_to("signin")


def sign_in(page, room):
    page.goto(sign_in_link(room))
    page.get_by_role("button", name="Sign in as").click()
    page.wait_for_url("/me")


@contextmanager
def slow_first_answer(monkeypatch):
    """The first post is carried out, and its answer held up. Gives the list of posts."""
    posts, done, go_on = [], threading.Event(), threading.Event()
    answer_once = repeats.answer_once

    def held_up(dispatch):
        response = answer_once(dispatch)
        if repeats.request.method == "POST":
            posts.append(response.status_code)
            if len(posts) == 1:
                done.set()
                go_on.wait(20)
        return response

    with monkeypatch.context() as patch:
        patch.setattr(repeats, "answer_once", held_up)
        try:
            yield posts, done
        finally:
            go_on.set()


def double_tap_with_no_script(page, monkeypatch, name):
    """The browser gives up on the first request, and so never gets its cookie."""
    spot = centre(page.get_by_role("button", name=name))
    with slow_first_answer(monkeypatch) as (posts, done), page.expect_event("load"):
        page.mouse.click(*spot)
        assert done.wait(20)
        page.mouse.click(*spot)
    assert posts == [303, 303]


def test_with_no_script_double_taps_sign_in_make_one_table_and_replace_once(
    page, room, monkeypatch
):
    page.route("/site.js", lambda route: route.abort())
    page.goto("/new/mad")
    page.get_by_label("Your mail address").fill("north@example.org")
    page.get_by_role("button", name="Mail me a link").click()
    expect(page.locator("h1")).to_have_text("Look in your mail")
    page.reload()
    expect(page.locator("h1")).to_have_text("Look in your mail")
    (mail,) = room.mails
    page.goto(mail.link_to("signin"))
    double_tap_with_no_script(page, monkeypatch, "Sign in as")

    expect(page).to_have_url("/new/mad")
    page.locator("[name=guests]").fill("east@example.org")
    double_tap_with_no_script(page, monkeypatch, "Create the table")
    assert (len(sql(room, "SELECT id FROM game_table")), len(room.mails_to("east"))) == (1, 1)

    page.goto("/me/settings")
    page.locator("summary", has_text="Replace my links").click()
    assert faults(page) == []
    before = len(room.mails)
    double_tap_with_no_script(page, monkeypatch, "replace my links")
    expect(page.get_by_role("status")).to_contain_text("Your old links")
    assert len(room.mails) == before + 1


def test_a_pressed_button_is_busy_ignores_a_second_tap_and_sends_its_value(page, room):
    sign_in(page, room)
    page.goto("/me/settings")
    posts = []
    # With this answer the page stays, as it does while a slow one is awaited.
    page.route(
        "/me/settings",
        lambda route: (posts.append(route.request.post_data), route.fulfill(status=204)),
    )
    button = page.locator("button[value=notify]")
    button.click()
    expect(button).to_have_attribute("aria-busy", "true")
    button.click()
    page.locator("[value=digest]").check()
    expect(button).not_to_have_attribute("aria-busy", "true")
    with page.expect_response("/me/settings"):
        button.click()
    assert [post.split("&")[-2:] for post in posts] == [
        ["value=turn", "do=notify"],
        ["value=digest", "do=notify"],
    ]


def test_after_the_back_button_a_form_can_be_sent_again(page, room):
    page.goto("/signin")
    for name in ("north", "east"):
        page.get_by_label("Your mail address").fill(f"{name}@example.org")
        page.get_by_role("button", name="Mail me a link").click()
        expect(page.locator("h1")).to_have_text("Look in your mail")
        page.go_back()
        expect(page.locator("[aria-busy]")).to_have_count(0)
    assert [mail.to for mail in room.mails] == ["north@example.org", "east@example.org"]


def test_a_second_tap_that_lands_on_the_next_page_presses_nothing(page, room):
    page.goto(sign_in_link(room))
    button = page.get_by_role("button", name="Sign in as")
    page.mouse.move(*centre(button))
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    expect(button).not_to_have_attribute("aria-busy", "true")
    assert sql(room, "SELECT id FROM sign_in") == []
    button.click()
    expect(page).to_have_url("/me")


def test_removing_an_address_and_deleting_the_account_ask_first_and_end_signed_out(page, room):
    sign_in(page, room)
    page.goto("/me/settings")
    page.locator("[type=email]").fill("work@example.org")
    page.keyboard.press("Enter")
    expect(page.get_by_role("status")).to_be_visible()
    page.goto(room.latest("work").link_to("signin"))
    page.get_by_role("button", name="Add work@example.org").click()
    page.locator("main").get_by_role("link", name="Settings").click()
    page.locator("summary", has_text="Remove").click()
    assert len(sql(room, "SELECT email FROM address")) == 2
    page.get_by_role("button", name="Yes, remove it").click()
    expect(page.locator("main")).not_to_contain_text("work@example.org")

    page.get_by_text("Delete my account").click()
    page.get_by_label("Type your address").fill("north@example.org")
    page.get_by_role("button", name="Delete for good").click()
    expect(page.locator("h1")).to_have_text("Your account is deleted")
    page.reload()
    expect(page.locator("h1")).to_have_text("Your account is deleted")
    expect(page.get_by_role("link", name="Settings")).to_have_count(0)
