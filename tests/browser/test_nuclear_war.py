import pytest

from tests.support import nuclear_war
from tests.support.browser import PHONE, SMALL_PHONE, broken_words, faults, first_screen
from tests.support.nuclear_war import country, seat_at


def send(page, verb):
    with page.expect_navigation():
        page.get_by_role("button", name=verb, exact=True).click()


def test_cards_are_shown_placed_and_loaded_by_tapping(room, page, monkeypatch):
    north = country("colossus 100mt 20mt", "10mt lance", carrier="dart")
    east = country("condor 20mt 10mt", people=1)
    seat_at(room, monkeypatch, north, east, country(deterrent="dome"), dial="+5")
    page.goto(room.link("north"))
    page.locator("summary", has_text="Deter").click()
    page.check("[data-verb=deter] [value=colossus]")
    page.check("[data-verb=deter] [value='100mt']")
    send(page, "Deter")
    page.locator("[data-verb=place] label", has_text="fits").get_by_role("radio").check()
    page.check("[data-verb=place] [value=east]")
    send(page, "Place")
    room.move("east", "pass")

    page.goto(room.link("east"))
    assert page.locator(".nw-hit").text_content().strip() == "+5"
    assert "100Mt" in page.locator(".nw-mat", has_text="north").inner_text()
    assert faults(page) == []
    page.get_by_role("combobox", name="Condor").select_option(label="20Mt")
    page.check("[data-verb=retaliate] [value=south]")
    send(page, "Retaliate")
    assert [move for _, _, move in room.moves()] == [
        "deter colossus 100mt",
        "place 20mt at east",
        "pass",
        "retaliate condor 20mt at south",
    ]


on_a_phone = pytest.mark.parametrize("page", ["phone"], indirect=True)

_SPILT = """() => [...document.querySelectorAll(
  ".nw-card, .nw-word, .nw-mat, .nw-now, .nw-now > *")]
  .filter(box => box.scrollWidth > box.clientWidth + 1).map(box => box.textContent)"""


@on_a_phone
def test_every_question_fits_a_phone_at_a_full_table_of_long_names(room, page, monkeypatch):
    names = [f"{letter}{'woolloomooloo' * 2}"[:24] for letter in "ABCDEFGH"]
    monkeypatch.setattr(nuclear_war, "SEATS", names)
    first, second, *_ = names
    hand = "blight newsreel newsreel wall 100mt"
    attacker = country(hand, "50mt newsreel", carrier="colossus", deterrent="colossus newsreel")
    victim = country("condor 20mt dome", people=1)
    others = [country(carrier="colossus", deterrent="newsreel 100mt", lost_turns=2)] * 6
    seat_at(room, monkeypatch, attacker, victim, *others, dial="0 0", player=first)
    for seat, question, move in [
        (first, "target", f"target {names[2]}"),
        (first, "place", f"place newsreel at {second}"),
        (second, "intercept", "pass"),
        (second, "retaliate", "retaliate"),
        (second, "aim", f"target {first}"),
        (first, "intercept", "pass"),
        (first, "replace", "keep"),
    ]:
        assert room.look(seat)["asks"][0]["key"].startswith(question)
        page.goto(room.link(seat))
        for size in (PHONE, SMALL_PHONE):
            page.set_viewport_size(size)
            assert first_screen(page) == [], question
        page.eval_on_selector_all("#move details", "all => all.forEach(d => d.open = true)")
        assert page.evaluate(_SPILT) == [], question
        assert not {"Newsreel", "Colossus", "propaganda"} & set(broken_words(page))
        assert room.move(seat, move).status_code == 200


@on_a_phone
def test_a_fall_to_a_secret_is_the_first_thing_on_the_page(room, page, monkeypatch):
    seat_at(room, monkeypatch, country("blight"), country(people=25), country())
    room.move("north", "target east")
    page.goto(room.link("east"))
    assert (
        page.locator("#news li")
        .first.inner_text()
        .endswith(
            "You lose 25 million to the Top Secret Wheat Blight, and your country has fallen."
        )
    )


@on_a_phone
def test_the_second_card_is_marked_for_the_first_that_is_chosen(room, page, monkeypatch):
    hands = country("dart lance 20mt", ""), country("", "")
    seat_at(room, monkeypatch, *hands, committed=False)
    page.goto(room.link("north"))
    page.check("[name=slot1][value='20mt']")
    reason = page.locator(".nw-second-picks .nw-reason:visible")
    for first, words in [("dart", "only 10Mt"), ("lance", "will attack"), ("leaflets", "is lost")]:
        page.check(f"[name=slot0][value={first}]")
        assert words in reason.inner_text()
    assert faults(page) == []
