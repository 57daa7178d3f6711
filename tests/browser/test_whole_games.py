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
