from tests.support.browser import faults
from tests.support.nuclear_war import country, seat_at


def send(page, verb, move):
    page.get_by_role("button", name=verb, exact=True).click()
    page.get_by_text(f'Done: "{move}"').wait_for()


def test_cards_are_shown_placed_and_loaded_by_tapping(room, page, monkeypatch):
    north = country("colossus 100mt 20mt", "10mt lance", carrier="dart")
    east = country("condor 20mt 10mt", people=1)
    seat_at(room, monkeypatch, north, east, country(deterrent="dome"), dial="+5")
    page.goto(room.link("north"))
    page.locator("summary", has_text="Deter").click()
    page.check("[data-verb=deter] [value=colossus]")
    page.check("[data-verb=deter] [value='100mt']")
    send(page, "Deter", "deter colossus 100mt")
    page.locator("[data-verb=place] label", has_text="fits").get_by_role("radio").check()
    page.check("[data-verb=place] [value=east]")
    send(page, "Place", "place 20mt at east")
    room.move("east", "pass")

    page.goto(room.link("east"))
    assert page.locator(".nw-hit").text_content().strip() == "+5"
    assert "100Mt" in page.locator(".nw-mat", has_text="north").inner_text()
    assert faults(page) == []
    page.get_by_role("combobox", name="Condor").select_option(label="20Mt")
    page.check("[data-verb=retaliate] [value=south]")
    send(page, "Retaliate", "retaliate condor 20mt at south")
    assert [move for _, _, move in room.moves()] == [
        "deter colossus 100mt",
        "place 20mt at east",
        "pass",
        "retaliate condor 20mt at south",
    ]
