"""When something other than a move holds a seat up, the one button for it is on top."""

import pytest
from freezegun import freeze_time
from playwright.sync_api import expect

from service import clock
from tests.support.browser import faults

pytestmark = pytest.mark.parametrize("page", ["phone"], indirect=True)
NAMES = ("north", "east", "south")


def press(page, label):
    button = page.locator("#move").get_by_role("button", name=label, exact=True)
    expect(button).to_be_in_viewport()
    assert faults(page) == []
    button.click()


def miss_deadlines_until(room, is_enough, answering=()):
    with freeze_time(clock.now()) as time:
        while not is_enough():
            if room.mover in answering:
                room.move(room.mover)
            else:
                time.tick(3 * 86400)
                room.sweep()


def test_a_seat_is_taken_back_from_its_bot_in_one_tap(room, page):
    room.start(timing={"misses": 1})
    silent = room.mover
    miss_deadlines_until(room, lambda: room.look(silent)["minded"], set(NAMES) - {silent})
    page.goto(room.link(silent))
    press(page, "I am back")
    expect(page.locator("h1")).not_to_contain_text("A bot minds")
    assert room.look(silent)["minded"] == []


def test_a_table_that_sleeps_is_woken_in_one_tap(room, page):
    room.start(names=["north"], bots=2, timing={"misses": 1})
    miss_deadlines_until(room, lambda: room.look("north")["pause"] == "dormant")
    page.goto(room.link("north"))
    press(page, "Wake the table")
    expect(page.locator("h1")).not_to_contain_text("asleep")
    assert room.look("north")["status"] == "playing"


def test_a_pause_is_agreed_and_ended_from_the_top_of_the_page(room, page):
    room.start()
    mover, others = room.mover, [name for name in NAMES if name != room.mover]
    room.post(others[0], "pause")
    page.goto(room.link(mover))
    press(page, "Pause")
    expect(page.locator("#move")).to_contain_text(f"That waits for {others[1]}.")
    room.post(others[1], "pause")
    page.goto(room.link(mover))
    expect(page.get_by_role("button", name="Play", exact=True)).to_be_disabled()
    press(page, "Resume")
    expect(page.locator("#move")).to_contain_text("You have agreed to go on")
    for name in others:
        room.post(name, "resume")
    assert room.look(mover)["status"] == "playing"


def test_a_draw_that_another_offers_takes_two_taps(room, page):
    room.start(names=NAMES[:2])
    room.post("east", "draw")
    page.goto(room.link("north"))
    page.locator("#move summary", has_text="Agree to a draw").click()
    assert room.look("north")["status"] == "playing"
    press(page, "Yes, agree to a draw")
    expect(page.locator("#news")).to_contain_text("The players have agreed to a draw.")
