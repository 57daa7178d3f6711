"""Hold'em's first screens, at a full table with long names."""

import re

import pytest

from service.engine import Dice
from service.games.holdem.game import Holdem
from tests.support.browser import PHONE, SMALL_PHONE, broken_words, faults, first_screen
from tests.support.bunkers import position

pytestmark = pytest.mark.parametrize("page", ["phone"], indirect=True)

NAMES = [
    f"{side}-observation-post" for side in ("north", "east", "south", "west", "upper", "lower")
]
ME, RIVAL, *OTHERS = NAMES
ROLES = "KS KH KD KC QS QH"


@pytest.fixture
def sit(room, monkeypatch):
    def start(phase, **arrangement):
        match = position(phase, **{"roles": ROLES, "names": NAMES, **arrangement})
        monkeypatch.setattr(Holdem, "setup", type(match.game).setup)
        # The dice now pick the highest card that is left.
        monkeypatch.setattr(Dice, "below", lambda dice, bound: 0)
        room.start("holdem", NAMES)

    return start


def tap(page, verb):
    with page.expect_navigation():
        page.locator(f'#move [data-verb="{verb}"] button').click()


def in_view(locator):
    return locator.evaluate("""element => {
      const box = element.getBoundingClientRect(), news = element.closest("#news");
      const floor = Math.min(innerHeight, news?.getBoundingClientRect().bottom ?? innerHeight);
      return box.height > 0 && box.bottom <= floor + 1;
    }""")


def words_of_the_game(page):
    return re.findall(r"\w+", " ".join(page.locator("#news, #move, .board").all_inner_texts()))


def fits(page, *locators):
    for size in (PHONE, SMALL_PHONE):
        page.set_viewport_size(size)
        assert first_screen(page) == []
        assert set(broken_words(page)).isdisjoint(words_of_the_game(page))
        assert [locator for locator in locators if not in_view(locator)] == [], size


def test_a_showdown_and_what_its_winner_did_outlast_the_next_deal(room, page, sit):
    hands = "10D 2H / AD 2C / 8D 3C / 8S 3D / 6D 2D / 5H 2S"
    sit("showdown", hands=hands, deck="JH 9S 9H 7S 6H 4H 4D 4C")
    page.goto(room.link(ME))
    assert page.locator("#move .card").count() == 7
    fits(page, page.locator('[data-verb="reveal"] button'))
    tap(page, "reveal")
    for seat in (RIVAL, *OTHERS):
        room.move(seat)
    room.move(RIVAL, f"check {ME}")
    while room.mover != ME:
        room.move(room.mover)
    page.goto(room.link(ME))

    news = page.locator("#news")
    fits(
        page,
        news.get_by_text(f"{RIVAL} wins round 1. Two pair, nines and fours, with an ace kicker."),
        news.get_by_text("The kicker decides: ace beats ten."),
        news.get_by_text("Your hand loses: two pair, nines and fours, with a ten kicker."),
        news.get_by_text(f"{RIVAL} runs a Background Check on {ME}."),
    )
    marked = news.locator("mark:visible").all_inner_texts()
    assert [card.strip()[:2] for card in marked] == ["A♦", "9♠", "9♥", "4♥", "4♣"]
    assert faults(page) == []


def test_the_result_stays_on_top_while_the_winners_story_is_awaited(room, page, sit):
    sit("actions", board="JH 9D 9H 7S 4C", winners=RIVAL)
    room.move(RIVAL, "propose launch")
    page.goto(room.link(ME))
    fits(page, page.get_by_role("radio", name="yes"))
    for seat in (*OTHERS[:2], ME):
        room.move(seat, "vote yes")
    for seat in OTHERS[2:]:
        room.move(seat, "vote no")
    result = page.get_by_text("win, each as a Hawk or a Moderate who voted for it.").first
    page.goto(room.link(ME))
    fits(page, page.get_by_text("The vote to launch passes, 4 to 2."), result)

    room.move(ME, "narrate The sky turns white.")
    room.post(OTHERS[-1], "say So it ends.")
    for seat in (ME, OTHERS[-1]):
        page.goto(room.link(seat))
        assert "Waiting for" in page.locator("h1").inner_text()
        fits(page, result)


@pytest.mark.parametrize(
    ("phase", "arrangement", "control"),
    [
        ("discards", {}, '[data-verb="keep"] button'),
        ("discards", {"roles": "joker KH KD KC QS QH", "hands": "joker AH"}, '[value="joker"]'),
        ("actions", {"board": "JH 9D 9H 7S 4C", "winners": ME}, ".holdem-spread"),
    ],
)
def test_a_question_opens_with_the_players_cards(room, page, sit, phase, arrangement, control):
    sit(phase, **arrangement)
    page.goto(room.link(ME))
    fits(page, page.locator(f"#move {control}"))
    assert page.locator('[data-verb="bury joker"]').count() == 0


def test_a_winning_hand_is_folded_only_after_a_warning(room, page, sit):
    sit("showdown")
    page.goto(room.link(ME))
    page.locator('[data-verb="fold"] summary').click()
    assert page.get_by_text("a folded hand can't win").is_visible()
    assert room.mover == ME
    tap(page, "fold")
    assert room.match.view(None).players[ME].folded
