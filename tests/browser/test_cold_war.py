from tests.support.browser import faults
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
        form.get_by_role("button").click()
        page.get_by_text(f'Done: "{move}"').wait_for()
        assert room.moves()[-1] == ("north", "link", move)

    room.move("north", "no war")
    page.goto(room.link("north"))
    tap("start", "start united-nations with 1", slot0="united-nations", slot1=1)
    page.eval_on_selector_all(".asks details", "all => all.forEach(d => d.open = true)")
    assert faults(page) == []
    tap("deploy", "deploy 1 on 1", slot1=1)
    tap("complete", "complete 1", slot0=1)
