"""Disputing by tapping."""

import pytest

from tests.support.browser import SMALL_PHONE, faults, first_screen
from tests.support.disputes import act, disputed, start

pytestmark = pytest.mark.parametrize("page", ["phone"], indirect=True)


def complain(page, words):
    page.get_by_label("What is wrong with it?").fill(words)
    page.get_by_role("button", name="Dispute").click()


def test_an_event_is_disputed_from_its_button_and_the_latest_ruling_is_shown(room, page):
    start(room)
    room.move(room.mover)
    seq = room.export()[-1]["seq"]
    played = [event["text"] for event in room.look("east")["events"] if not event["private"]][-1]
    room.post("south", "say well played")
    page.set_viewport_size(SMALL_PHONE)
    page.goto(room.link("east"))
    assert not faults(page)
    page.get_by_role("link", name=f"Dispute entry {seq}").last.click()
    assert played in page.locator("#disputed").inner_text()
    assert not faults(page)
    complain(page, "3 cards were played\nat once")
    assert f"You dispute entry {seq}" in page.get_by_role("status").first.inner_text()
    assert room.export()[-1]["move"] == f"dispute {seq} 3 cards were played at once"
    assert "No ruling yet" in page.locator("#disputes").inner_text()
    act(room, "rule", "it was one card")
    act(room, f"rule {room.export()[-2]['seq']}", "it was two cards")
    page.goto(room.link("east"))
    shown = page.locator("#disputes").inner_text()
    assert ("two cards" in shown, "one card" in shown) == (True, False)


def test_the_result_is_disputed_from_its_button_and_shown_as_corrected(room, page):
    start(room, "pooker")
    act(room, "end north")
    close = room.export()[-1]["seq"]
    page.goto(room.link("east"))
    page.get_by_role("link", name="Dispute the result").click()
    assert "north wins" in page.locator("#disputed").inner_text()
    complain(page, "I had more points")
    assert disputed(room) == [close]
    act(room, "rule winners east")
    page.goto(room.link("east"))
    assert page.locator("h1").inner_text() == "You win, east! A ruling has corrected the result."
    assert not first_screen(page) + faults(page)


def test_a_complaint_that_is_refused_comes_back_with_its_entry(room, page):
    start(room)
    page.goto(f"{room.link('east')}/dispute/3")
    complain(page, "long " * 500)
    form = page.locator("form[data-verb=dispute]")
    assert form.get_by_label("Entry").input_value() == "3"
    assert form.locator("[aria-invalid=true]").input_value() == "long " * 500


def test_a_post_is_disputed_from_its_thread(room, page):
    start(room, "nomic")
    room.reply("north", "I have always thought that east cheats.")
    seq = room.export()[-1]["seq"]
    page.goto(f"{room.link('east')}/archive/thread/{seq}")
    page.get_by_role("link", name=f"Dispute entry {seq}").click()
    complain(page, "That is an insult")
    assert disputed(room) == [seq]
