from tests.support.browser import faults
from tests.support.bunkers import FOUR
from tests.support.refusals import done


def tap(page, verb, *values):
    form = page.locator(f'[data-verb="{verb}"]')
    for value in values:
        form.locator(f'[value="{value}"]').check()
    form.get_by_role("button").click()
    done(page, verb)


def answer_until(room, name):
    """Play defaults until north is asked the question of this name."""
    while True:
        ask = next(question.ask for question in room.match.questions if question.ask.default)
        if (ask.seat, ask.name) == ("north", name):
            return
        room.move(ask.seat)


def test_a_home_and_a_discard_are_tapped_on_the_big_board(room, page):
    room.start("holdem", FOUR)
    page.goto(room.link("north"))
    tap(page, "home", "West Virginia")

    answer_until(room, "discard")
    # A second joker, which must go, sorts first.
    card = room.match.view("north").hand[0]
    page.goto(room.link("north"))
    page.get_by_label("West Virginia, your home").check()
    page.get_by_text("Chosen: West Virginia, your home.").wait_for()
    assert faults(page) == []
    tap(page, "discard", card)

    assert page.locator(".holdem-dark", has_text="★").inner_text().split() == ["★", "WV"]
    assert ("north", "link", "home West Virginia") in room.moves()
    assert ("north", "link", f"discard {card} West Virginia") in room.moves()
