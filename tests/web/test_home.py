import pytest
from bs4 import BeautifulSoup

from service.engine import counted
from service.web.rules_html import rules_html
from tests.support.pages import words
from tests.support.plugins import Relay, register


def tile(room, title, path="/"):
    page = BeautifulSoup(room.browser.get(path).text, "html.parser")
    return page.find("h3", string=title).find_parent("article")


def test_a_plug_in_that_declares_nothing_gets_a_whole_tile(room, monkeypatch):
    register(monkeypatch, Relay)
    relay = tile(room, "Relay")
    assert words(relay) == (
        'Relay 2 to 4 players Its length varies Each in turn says "go", and scores a point. '
        "The game ends after six turns. Practise Rules"
    )
    assert room.browser.get(relay.img["src"]).mimetype == "image/svg+xml"
    assert room.browser.get("/rules/relay").text.count("scores a point") == 1


def test_a_plug_in_may_bring_its_own_words_and_picture(room, monkeypatch, tmp_path):
    class Painted(Relay):
        name, title, templates = "painted", "Painted", tmp_path
        tagline, usual_length = "Run <fast>.", "Three moves each"

    (tmp_path / "picture.svg").write_text("<svg>own</svg>")
    register(monkeypatch, Painted)
    assert "Three moves each Run <fast>." in words(tile(room, "Painted"))
    assert room.browser.get("/pictures/painted.svg").text == "<svg>own</svg>"


def test_only_someone_who_may_organise_is_offered_a_new_table(room):
    assert "New table" not in words(tile(room, "MAD"))
    room.sign_in("north")
    for path in ("/", "/new"):
        assert tile(room, "MAD", path).find("a", string="New table")["href"] == "/new/mad"
    room.configure(TURNPOST_ORGANISERS="nobody")
    assert "New table" not in words(tile(room, "MAD"))


@pytest.mark.parametrize("path", ["/rules/chess", "/pictures/chess.svg", "/pictures/default.svg"])
def test_an_unknown_game_is_not_found(room, path):
    assert room.browser.get(path).status_code == 404


def test_the_rules_start_with_practice_and_the_object_of_the_game(room):
    text = words(BeautifulSoup(room.browser.get("/rules/mad").text, "html.parser").main)
    assert text.index("Practise") < text.index("The object is") < text.index("The cards")


def test_each_cell_of_a_wide_table_in_the_rules_names_its_column():
    html = rules_html('| A | B | C | D | "E" |\n|-|-|-|-|-|\n| 1 | 2 | 3 | 4 | 5 |\n| 6 | 7 |')
    cells = BeautifulSoup(html, "html.parser").select(".many-columns td")
    assert [cell["data-column"] for cell in cells] == ["A", "B", "C", "D", '"E"'] * 2


def test_minus_one_is_singular():
    spelt = [counted(count, "point") for count in (-2, -1, 0, 1)]
    assert spelt == ["-2 points", "-1 point", "0 points", "1 point"]
