import pytest

from tests.support.browser import first_screen
from tests.support.tapping import tap_to_the_end

PRACTISED = ["MAD", "Pooker", "Nuclear War", "Nuclear Annihilation Hold'em", "Cold War, Hot Nukes"]


@pytest.mark.parametrize("page", ["phone"], indirect=True)
@pytest.mark.parametrize("title", PRACTISED)
def test_a_newcomer_can_tap_a_game_to_its_end(room, page, title):
    page.goto("/")
    page.get_by_role("button", name=f"Practise {title}").click()
    page.locator("#move").wait_for()
    for step in tap_to_the_end(page):
        # A refusal opens the page at its form.
        assert "#" in page.url or first_screen(page) == [], step
    assert page.locator("#news .ending").is_visible()


def press(page, name):
    with page.expect_navigation():
        page.get_by_role("button", name=name, exact=True).first.click()
    assert "#" in page.url or first_screen(page) == []


@pytest.mark.parametrize("page", ["phone"], indirect=True)
def test_a_nomic_is_won_by_tapping(room, page):
    room.start("nomic", ["north", "east"])
    page.goto(room.link("north"))
    page.locator("summary", has_text="Propose").click()
    page.get_by_label("Changes").fill("Set winning score to 5")
    press(page, "Preview")
    with page.expect_navigation():
        page.locator("#suggestion button").first.click()
    for name in ("north", "east"):
        page.goto(room.link(name))
        press(page, "For")
    page.locator("summary", has_text="Close").click()
    press(page, "Close")
    assert page.locator("h1").inner_text() == "The game is over. north wins."
    assert "is ADOPTED" in page.locator("#news .resolution").inner_text()


@pytest.mark.parametrize("page", ["phone"], indirect=True)
def test_a_freeform_game_is_played_and_ended_by_tapping(room, page):
    room.start("freeform", options={"referee": "south"})
    page.goto(room.link("south"))
    press(page, "Open round 1 with no reports")
    for name in ("north", "east"):
        page.goto(room.link(name))
        page.get_by_label("Orders or move").fill("Hold")
        press(page, "Submit")
    page.goto(room.link("south"))
    page.get_by_label("Public report").fill("Both hold, and north has the high ground.")
    press(page, "Stage my drafts, and show who gets what")
    page.get_by_text("Finish the game").click()
    page.locator('[name="finish.slot0"][value=north]').check()
    page.get_by_label("Yes, end the game").check()
    press(page, "Send 1 report and end the game")
    page.goto(room.link("north"))
    assert page.locator("h1").inner_text() == "You win, north!"
    assert "the high ground" in page.locator("#news .resolution").inner_text()
