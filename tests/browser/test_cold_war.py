import re

import pytest

from tests.support.browser import PHONE, SMALL_PHONE, broken_words, faults, first_screen
from tests.support.cold_war import seat_at, side


def test_projects_are_started_staffed_and_completed_by_tapping_cards(room, page, monkeypatch):
    north = side(
        "united-nations overtime", "victory-monument:2 bomber-wing:2:up sabotage:2", "1123"
    )
    east = side(board="missile-silo:0 nuclear-power:0:up summit:0")
    seat_at(room, monkeypatch, north, east, peace=4)

    def tap(verb, move, **slots):
        form = page.locator(f'form[data-verb="{verb}"]')
        if not form.is_visible():
            page.locator("details", has=form).locator("summary").click()
        for name, value in slots.items():
            form.locator(f'[name={name}][value="{value}"]').check()
        with page.expect_navigation():
            form.get_by_role("button").click()
        assert room.moves()[-1] == ("north", "link", move)

    room.move("north", "no war")
    page.goto(room.link("north"))
    tap("start", "start united-nations with 1", slot0="united-nations", slot1=1)
    page.eval_on_selector_all(".asks details", "all => all.forEach(d => d.open = true)")
    assert faults(page) == []
    tap("deploy", "deploy 1 on 1", slot1=1)
    tap("complete", "complete 1", slot0=1)


on_a_phone = pytest.mark.parametrize("page", ["phone"], indirect=True)
SIX_CARDS = "counter-intelligence victory-monument united-nations overtime sabotage missile-silo"


def open_forms(page):
    return page.locator("#move form[data-verb]:visible").evaluate_all(
        "forms => forms.map(form => form.dataset.verb)"
    )


@on_a_phone
def test_with_eight_cards_a_discard_is_folded_away_and_asks_first(room, page, monkeypatch):
    seat_at(room, monkeypatch, side(SIX_CARDS))
    page.goto(room.link("north"))
    assert open_forms(page) == ["start", "end"]
    page.locator("#move summary", has_text="Go down to 6").click()
    form = page.locator("form[data-verb=discard]")
    form.get_by_role("checkbox").first.check()
    form.locator("summary").click()
    assert "ends this turn's plays. You lose the 2 workers" in form.inner_text()
    assert room.moves() == []

    room.move("north", "end")
    page.goto(room.link("north"))
    assert open_forms(page) == ["discard"]


@on_a_phone
def test_with_no_workers_the_page_says_why_and_scrap_is_folded_away(room, page, monkeypatch):
    seat_at(room, monkeypatch, side(board="moon-landing:0 " * 4 + "missile-silo:1"), pool=0)
    page.goto(room.link("north"))
    assert open_forms(page) == ["end"]
    assert "no workers" in page.inner_text("#move")
    assert "nothing can start" in page.inner_text("#move")
    page.locator("#move summary", has_text="to make room").click()
    form = page.locator("form[data-verb=scrap]")
    form.locator("summary").click()
    assert "Loses 1 worker\n" in form.inner_text()
    assert "get nothing back" in form.inner_text()


@on_a_phone
def test_spare_workers_are_pointed_out(room, page, monkeypatch):
    seat_at(room, monkeypatch, side(SIX_CARDS))
    page.goto(room.link("north"))
    for card, is_spare in [("overtime", True), ("sabotage", False)]:
        page.check(f"[data-verb=start] [value={card}]")
        assert page.locator("[data-verb=start] .cw-spare").is_visible() == is_spare


@on_a_phone
def test_every_question_fits_a_phone_and_has_no_words_for_mail(room, page, monkeypatch):
    north = side(SIX_CARDS, "sabotage:2 bomber-wing:1:up counter-intelligence:1 summit:1", "1123")
    east = side(SIX_CARDS, "counter-intelligence:1 missile-silo:2:up victory-monument:3")
    seat_at(room, monkeypatch, north, east, choosers=["north"])
    for seat, move in [
        ("north", "no war"),
        ("north", "sabotage 3"),
        ("east", "counter"),
        ("north", "discard overtime, sabotage"),
        ("north", "end"),
        ("east", "declare war"),
        ("east", "fire at points"),
        ("north", "lose 1"),
        ("north", "fire at points"),
    ]:
        page.goto(room.link(seat))
        for size in (PHONE, SMALL_PHONE):
            page.set_viewport_size(size)
            assert first_screen(page) == [], move
        page.eval_on_selector_all("#move details", "all => all.forEach(d => d.open = true)")
        words = page.inner_text("#move") + page.inner_text(".board")
        assert not re.search(r"(?i)\b(mail|reply|command a line|1 (workers|points))\b", words), move
        assert not {"Intelligence", "Monument", "Production"} & set(broken_words(page))
        assert room.move(seat, move).status_code == 200
