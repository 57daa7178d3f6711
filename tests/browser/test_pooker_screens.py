"""Pooker's first screen on a phone, and a whole game against bots by tapping."""

import pytest

from tests.support.browser import PHONE, SMALL_PHONE, faults, first_screen
from tests.support.scenes import sit

pytestmark = pytest.mark.parametrize("page", ["phone"], indirect=True)

# As long as a name may be.
NAMES = [f"{letter}olfeschlegelsteinhausen" for letter in "WMBCDGHKNOPR"]


def tap(page, name):
    with page.expect_navigation():
        page.get_by_role("button", name=name, exact=True).first.click()


def test_at_a_full_table_each_stage_starts_with_its_news_and_its_likeliest_button(room, page):
    def look(stage, button):
        page.goto(room.link(me))
        for size in (SMALL_PHONE, PHONE):
            page.set_viewport_size(size)
            assert (stage, first_screen(page)) == (stage, [])
        first = page.locator("#move button:visible").first
        assert first.inner_text() == button
        assert first.bounding_box()["y"] + first.bounding_box()["height"] < PHONE["height"]
        assert page.locator("#move .pk-hand .card:visible").count() == len(hand(me))

    def hand(seat):
        return room.look(seat)["view"]["hand"]

    me, other, *rest = NAMES
    room.start("pooker", names=NAMES, options={"cards": "14"})
    look("market", "Ready")
    unlike = next(card for card in hand(other) if card != hand(me)[0])
    room.move(other, f"offer {me} {unlike} for {hand(me)[0]}")
    room.move(other, f"notice want any 8 have {unlike}")
    look("offered", "Accept")
    room.move(other, "motion")
    look("vote", "Vote for")
    for seat in rest[:6]:
        room.move(seat, "vote for")
    look("showdown", "Show my best")
    assert "7 of 12 players for it" in page.inner_text("#news .resolution")
    for seat in NAMES:
        room.move(seat, "show best")
    look("settled", "Ready")
    assert "The Showdown is over" in page.inner_text("#news .resolution")
    assert "that you showed" in page.inner_text("#news :is(.loss, .gain)")
    assert faults(page) == []


def test_an_arrangement_that_leaves_out_scoring_cards_says_what_it_gives_up(
    room, page, monkeypatch
):
    sit(room, monkeypatch, "showdown")
    page.goto(room.link("north"))
    page.click('[data-card="AS"] > .card')
    page.get_by_text("That is 5 less than your best").wait_for()


def test_a_beaten_hand_is_kept_by_the_first_button_and_shown_only_after_asking(room, page):
    room.start("pooker", names=["north", "east"], options={"packs": "1", "cards": "14"})
    scores = {seat: room.look(seat)["view"]["best"]["score"] for seat in ("north", "east")}
    while len(set(scores.values())) == 1:
        room.start("pooker", names=["north", "east"], options={"packs": "1", "cards": "14"})
        scores = {seat: room.look(seat)["view"]["best"]["score"] for seat in scores}
    loser, winner = sorted(scores, key=scores.get)
    room.move(winner, "declare")
    room.move(winner, "show best")
    page.goto(room.link(loser))
    assert page.locator("#move button:visible").first.inner_text() == "Show nothing"
    page.get_by_text("Show my best").click()
    assert page.get_by_text("You would lose these cards and win nothing.").is_visible()
    tap(page, "Yes, show them")
    assert room.moves()[-1][0] == loser
    assert "You lose the" in page.inner_text("#news .loss")


def test_a_person_taps_to_the_end_against_bots_with_no_deadline_passing(room, page):
    options = {"rounds": "3", "cards": "13", "packs": "2", "target": "off"}
    room.start("pooker", names=["north"], bots=3, options=options)
    page.goto(room.link("north"))
    while room.look("north")["status"] == "playing":
        assert first_screen(page) == []
        first = page.locator("#move button:visible").first
        offer = page.locator("#move [role=group]").first
        if offer.count() and offer.locator("button.button").count():
            first = offer.locator("button.button")
            for choice in offer.locator("[type=radio]").all()[:1]:
                choice.check()
        with page.expect_navigation():
            first.click()
    assert "Final points" in page.inner_text("#news")
    assert {via for _, via, _ in room.moves()} == {"link", "bot"}
