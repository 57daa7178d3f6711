"""An organiser, the staff and the players, settling things by pages alone."""

import pytest
from playwright.sync_api import expect

from tests.support.acting import act, bounce, name_staff, organised
from tests.support.browser import SMALL_PHONE, faults
from tests.support.substitutes import accept


@pytest.fixture
def phone(page):
    if page.viewport_size["width"] < 500:
        page.set_viewport_size(SMALL_PHONE)
    return page


def sign_in(page, room, name):
    page.goto("/signin")
    page.locator("[name=email]").fill(f"{name}@example.org")
    page.locator("main button").click()
    page.goto(room.latest(name).link_to("signin"))
    page.locator("main button").click()


def test_an_organiser_who_plays_finds_a_vacant_seat_and_asks_a_substitute(phone, room):
    organised(room)
    room.post("east", "resign")
    bounce(room, "south")
    sign_in(phone, room, "north")
    phone.get_by_role("link", name="My queue: 2 matters").click()
    assert faults(phone) == []
    phone.get_by_text("east has resigned").click()
    form = phone.locator("#seat-east")
    form.get_by_label("Address").fill("north@example.org")
    form.get_by_label("Reason").fill("east has left")
    form.get_by_role("button", name="Offer").click()
    expect(form).to_contain_text("can't take this seat")
    form.get_by_label("Address").fill("friend@example.org")
    form.get_by_role("button", name="Offer").click()
    expect(phone.locator("main")).to_contain_text("The organiser offers the seat of east")
    expect(form).to_contain_text("A substitute has been asked")
    assert faults(phone) == []
    accept(room, "friend")
    phone.get_by_role("link", name="Queue").click()
    expect(phone.locator(".tile")).to_have_count(1)


def test_staff_go_from_their_queue_to_a_dispute_and_rule_on_it(phone, room):
    room.start()
    room.post("east", "dispute entry 5: the deal was odd")
    name_staff(room, "staff")
    sign_in(phone, room, "staff")
    phone.get_by_role("link", name="My queue: 1 matter").click()
    assert faults(phone) == []
    phone.get_by_role("button", name="east disputes entry 5").click()
    form = phone.locator("form[data-verb=rule]")
    form.get_by_label("Reason").fill("the shuffle was committed to")
    form.get_by_role("button", name="Rule").click()
    expect(phone.locator("#ruling")).to_contain_text("the shuffle was committed to")
    assert "The site's staff rules" in room.latest("east").text


def test_the_players_allow_a_playing_moderators_act_on_their_own_pages(phone, room):
    room.start(moderators=["north@example.org"])
    console = room.moderators_mail.link_to("s")
    act(room, console, "end", "we have all lost interest")
    phone.goto(console)
    expect(phone.locator("main")).to_contain_text("You ask to end the game, with no winner")
    expect(phone.locator("form[data-verb^=unseal], form[data-verb=move]")).to_have_count(0)
    assert faults(phone) == []
    for name in ("east", "south"):
        assert not room.match.result
        phone.goto(room.link(name))
        assert faults(phone) == []
        phone.get_by_text("Allow it", exact=True).click()
        phone.get_by_role("button", name="Yes, allow it").click()
        expect(phone.locator("main")).to_contain_text("You have allowed act")
    assert room.match.result


def test_a_neutral_moderator_allows_a_rollback_that_a_playing_one_has_asked_for(phone, room):
    room.start(moderators=["referee@example.org", "north@example.org"])
    room.move(room.mover)
    phone.goto(room.moderators_mail.link_to("s"))
    phone.get_by_text("Put something right").click()
    phone.get_by_text("Go back to just after").click()
    form = phone.locator("form[data-verb=rollback]")
    form.get_by_label("Entry").fill("5")
    form.get_by_label("Reason").fill("it was a slip")
    form.locator("summary").click()
    form.get_by_role("button", name="Yes, rollback").click()
    expect(phone.locator("main")).to_contain_text("It is not done yet")
    sign_in(phone, room, "referee")
    phone.goto("/me/queue")
    phone.locator(".tile").click()
    phone.locator("[id^=act-]").get_by_label("Reason").fill("nobody was harmed")
    phone.get_by_role("button", name="Allow it now").click()
    expect(phone.locator("main")).to_contain_text("All play after entry 5 is undone")


def test_five_requests_are_one_notice_and_leave_the_move_on_the_first_screen(phone, room):
    room.start("mad", moderators=["north@example.org"])
    console = room.moderators_mail.link_to("s")
    room.post("south", "dispute entry 5: the deal was odd")
    for command in ("end north", "pause", "rule", "remove south", "extend all 2d"):
        act(room, console, command)
    phone.goto(room.link("east"))
    expect(phone.locator("#requests > summary")).to_have_text("5 requests wait, 5 for your answer")
    assert phone.locator("#move").bounding_box()["y"] < phone.viewport_size["height"]
    phone.locator("#requests > summary").click()
    expect(phone.locator("#requests")).to_contain_text('complaint of south, "the deal was odd"')
    assert faults(phone) == []
