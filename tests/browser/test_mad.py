from tests.support.browser import faults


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
    page.get_by_text(f'Done: "play {card} {marked[0]}"').wait_for()
    assert ("north", "link", f"play {card} {marked[0]}") in room.moves()
