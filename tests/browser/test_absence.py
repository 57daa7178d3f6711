"""Going away and passing a seat on, by tapping."""

from datetime import timedelta

import pytest
from playwright.sync_api import expect

from service import clock
from tests.support.browser import SMALL_PHONE, faults, first_screen
from tests.support.reports import bounce

pytestmark = pytest.mark.parametrize("page", ["phone"], indirect=True)


def form_for(page, verb):
    page.locator(".aside summary", has_text="More").click()
    page.locator(".aside summary", has_text=verb.capitalize()).last.click()
    return page.locator(f".aside form[data-verb={verb}]")


def press(scope, label):
    scope.get_by_role("button", name=label, exact=True).click()


def in_days(count):
    return clock.now().date() + timedelta(days=count)


def test_away_says_what_is_done_and_what_waits_until_it_is_confirmed(room, page):
    room.start(names=["north"], bots=1)
    room.start(names=["north"], bots=1)
    page.goto(room.link("north"))
    form = form_for(page, "away")
    expect(form.get_by_label("last day")).to_have_attribute("min", str(in_days(0)))
    form.get_by_label("last day").fill(str(in_days(4)))
    press(form, "Away")
    expect(page.locator("#away")).to_contain_text(clock.day_name(in_days(4)))
    expect(page.locator("#unconfirmed")).to_be_in_viewport()
    assert faults(page) == []
    page.goto(room.latest("north").link_to("held"))
    press(page, "Yes, at all my tables")
    page.goto(room.link("north"))
    expect(page.locator("#unconfirmed")).to_have_count(0)
    press(page.locator("#away"), "Back")
    expect(page.locator("#away")).to_have_count(0)


def test_a_doubtful_day_comes_back_in_its_box_and_a_zone_is_chosen(room, page):
    room.start(names=["north"], bots=1)
    page.goto(room.link("north"))
    form = form_for(page, "away")
    form.get_by_label("How long").fill("3/1")
    press(form, "Away")
    expect(form).to_contain_text("Do you mean")
    expect(form.get_by_label("How long")).to_have_value("3/1")
    page.goto(room.link("north"))
    form = form_for(page, "zone")
    form.get_by_label("Time zone").select_option("Asia/Tokyo")
    press(form, "Zone")
    expect(page.get_by_role("status")).to_contain_text("Asia/Tokyo")


def test_settings_show_what_each_table_grants(room, page):
    room.start(names=["north"], bots=1, timing={"away_seconds": 0})
    room.start(names=["north"], bots=1)
    room.submit("/signin", email="north@example.org")
    page.set_viewport_size(SMALL_PHONE)
    page.goto(room.latest("north").link_to("signin"))
    page.locator("main").get_by_role("button").click()
    page.goto("/me/settings")
    page.get_by_label("How long").fill("90 days")
    press(page, "Save: Going away")
    expect(page.locator(".grants li")).to_contain_text(
        [clock.day_name(in_days(30)), "no time away left"]
    )
    assert faults(page) == []
    press(page, "I am back")
    expect(page.locator(".grants")).to_have_count(0)


def test_a_mistyped_substitute_is_corrected_and_accepts_on_their_page(room, page):
    room.start()
    own = room.link("north")
    page.set_viewport_size(SMALL_PHONE)
    page.goto(own)
    form = form_for(page, "substitute")
    form.get_by_label("Their email address").fill("nwe@example.org")
    press(form, "Substitute")
    offer = page.locator("#offer")
    expect(offer).to_contain_text("Waiting for nwe@example.org")
    room.deliver(bounce("nwe@example.org", room.latest("nwe")), "play@localhost")
    page.goto(own)
    expect(offer).to_contain_text("could not be delivered")
    offer.locator("summary").click()
    assert faults(page) == []
    offer.get_by_label("Their email address").fill("new@example.org")
    press(offer, "Substitute")
    expect(offer).to_contain_text("Waiting for new@example.org")

    page.goto(room.latest("new").link_to("s"))
    expect(page.locator("main")).to_contain_text("north asks you to take over their seat")
    assert faults(page) == []
    press(page, "Accept")
    expect(page.locator("#news")).to_contain_text("A substitute takes the seat of north")
    page.goto(own)
    expect(page.get_by_role("heading")).to_have_text("Your seat has passed on")


def test_an_absence_and_what_waits_leave_the_move_on_the_first_screen(room, page):
    room.start(names=["north"], bots=1)
    room.start(names=["north"], bots=1)
    room.post("north", "away 5 days")
    page.goto(room.link("north"))
    expect(page.locator("#unconfirmed")).to_be_in_viewport()
    assert first_screen(page) == []
    page.set_viewport_size(SMALL_PHONE)
    expect(page.locator("#move")).to_be_in_viewport()
