import pytest

from service.games import all_games
from tests.support.browser import faults, first_screen
from tests.support.plugins import Relay, register

PHONE_ONLY = pytest.mark.parametrize("page", ["phone"], indirect=True)


def test_every_game_has_a_tile_with_a_picture_that_loads(page, monkeypatch):
    register(monkeypatch, Relay)
    page.goto("/")
    drawn = page.locator(".game-tile img").evaluate_all("all => all.map(one => one.naturalWidth)")
    assert len(drawn) == len(all_games())
    assert all(drawn)
    assert "2 to 4 players" in page.locator(".game-tile", has_text="Relay").inner_text()
    assert faults(page) == []
    page.get_by_role("link", name="Rules of Nuclear War").click()
    assert faults(page) == []


@PHONE_ONLY
def test_a_newcomer_practises_with_one_tap_takes_a_hint_and_comes_back(room, page):
    page.set_viewport_size({"width": 390, "height": 720})
    page.goto("/")
    page.get_by_role("button", name="Practise MAD").dblclick()
    page.get_by_role("heading", name="Your turn").wait_for()
    assert first_screen(page) == []
    link = page.url
    page.locator("summary", has_text="Hint").click()
    assert faults(page) == []
    page.get_by_role("button", name="Play this move").click()
    page.wait_for_url("**sent=*")
    page.goto("/")
    page.get_by_role("link", name="Go on with your practice game of MAD").click()
    assert page.url == link
    room.table = page.request.get(link, headers={"Accept": "application/json"}).json()["table"]
    assert [via for actor, via, _ in room.moves() if actor == "guest"] == ["link"]
    assert room.mails == []


@PHONE_ONLY
def test_the_rules_lead_back_to_the_game_and_start_no_other(room, page):
    page.goto("/")
    page.get_by_role("button", name="Practise Pooker").click()
    page.locator("#move").wait_for()
    link = page.url
    page.get_by_role("link", name="Rules", exact=True).click()
    page.get_by_role("heading", name="In short").wait_for()
    assert not page.get_by_role("button", name="Practise").count()
    page.get_by_role("link", name="Back to your game").first.click()
    assert page.url == link


@PHONE_ONLY
def test_going_back_does_not_tick_the_last_moves_choices_for_the_next(room, page):
    room.start(names=["north"], bots=1)
    page.goto(room.link("north"))
    _, card, space = room.look("north")["asks"][0]["default"].split()
    page.check(f'[name=slot0][value="{card}"]')
    page.check(f'[name=slot1][value="{space}"]')
    page.get_by_role("button", name="Play", exact=True).click()
    page.wait_for_url("**sent=*")
    page.go_back()
    assert page.locator("#move [name=slot1]:checked").count() == 0
