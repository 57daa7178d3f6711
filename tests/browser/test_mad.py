from playwright.sync_api import expect

from service.engine import BANK, DECK
from service.games.mad.game import CORE, Mad, MadState
from tests.support.browser import faults
from tests.support.refusals import done


def test_a_tapped_card_shows_its_spaces_and_is_played_on_one(room, page):
    room.start(names=["north"], bots=1)
    room.move("north")
    card, spaces = next(iter(room.look("north")["view"]["fits"].items()))
    page.goto(room.link("north"))
    page.check(f'[name=slot0][value="{card}"]')
    marked = page.eval_on_selector_all(
        ".mad-space span",
        "all => all.filter(s => /[✓☢]/.test(getComputedStyle(s, '::before').content))"
        ".map(s => s.textContent.toLowerCase())",
    )
    assert marked == list(spaces)
    assert faults(page) == []
    page.check(f'[name=slot1][value="{marked[0]}"]')
    page.get_by_role("button", name="Play", exact=True).click()
    done(page, f"play {card} {marked[0]}")
    assert ("north", "link", f"play {card} {marked[0]}") in room.moves()


def deal(room, monkeypatch, core, north, stockpile="1th 2th 3th 4th"):
    """North is to move. `core` reads like "c3:7pu c4:8pu"."""

    def setup(game, dealer):
        placed = dict(pair.split(":") for pair in core.split())
        piles = {"north": north, "east": "13u 13th 8u", "south": "12u 9th 6u 5u", DECK: stockpile}
        for account, cards in {**piles, CORE: " ".join(placed.values())}.items():
            for card in cards.split():
                dealer.transfer(BANK, account, card, 1, "stock")
        return MadState("north", 3, placed)

    monkeypatch.setattr(Mad, "setup", setup)
    room.start()


def tap(page, card, space):
    page.check(f'[name=slot0][value="{card}"]')
    page.check(f'[name=slot1][value="{space}"]')
    page.get_by_role("button", name="Play", exact=True).click()


def test_a_criticality_shows_its_cause_and_what_it_cost(room, page, monkeypatch):
    deal(room, monkeypatch, "c3:7pu c4:8pu a1:13ra", "9pu 2u")
    page.goto(room.link("north"))
    assert "Criticality" in page.locator("#news").inner_text()
    tap(page, "9pu", "c5")
    expect(page.locator("#news .loss")).to_contain_text("You pick up 3 cards, and now hold 4.")
    expect(page.locator("#news .resolution")).to_contain_text("9Pu joined 3 cards of Plutonium.")
    expect(page.locator("#news .resolution")).to_be_in_viewport(ratio=1)
    assert not page.locator(".good").count()
    assert faults(page) == []
    page.goto(room.link("east"))
    expect(page.locator("#news .loss")).to_contain_text("as Fallout, and now hold 4.")


def test_an_ending_gives_the_reason_for_its_winner(room, page, monkeypatch):
    deal(room, monkeypatch, "c3:7pu c4:8pu a1:13ra", "9pu 2u", stockpile="1th")
    page.goto(room.link("north"))
    tap(page, "9pu", "c5")
    expect(page.locator("h1")).to_contain_text("east wins")
    expect(page.get_by_text("Fewest cards: 3")).to_be_in_viewport()
