import pytest

from service.engine import Ask, Choice, Command, Many, Vocabulary, ask
from tests.support.pages import Page, words
from tests.support.plugins import Relay, register

pytestmark = pytest.mark.slow

_CITIES = Vocabulary(["ny", "la", "sf"], {"ny": "New York", "la": "Los Angeles"})


class Tour(Relay):
    warning = ""

    def turn(self, state, dealer):
        slots = [Many("cities", ["ny", "la"], _CITIES), Choice("transport", ["bus"], lead="by")]
        visit = Command("visit", "Travel.", slots, warning=self.warning)
        yield from ask(lambda: Ask(dealer.seats[0], "go", "Where?", [visit], "visit ny by bus"))

    def bot(self, view, ask, dice):
        return "visit la ny by bus"


def test_a_hint_is_worded_as_the_form_is_and_its_button_plays_it(room, monkeypatch):
    register(monkeypatch, Tour)
    room.start("relay")
    page = Page(room, "north")
    assert "Visit Cities: Los Angeles and New York Transport: bus" in page.text(".hint")
    assert not Page(room, "east").soup.select(".hint")
    page.press("Play this move")
    assert room.moves() == [("north", "link", "visit la ny by bus")]


def test_a_hint_that_would_lose_something_asks_first(room, monkeypatch):
    monkeypatch.setattr(Tour, "warning", "You lose your ticket.")
    register(monkeypatch, Tour)
    room.start("relay")
    (button,) = Page(room, "north").soup.select(".hint button")
    assert "You lose your ticket." in words(button.find_parent("details", class_="asks-first"))


def test_a_fault_in_the_bot_costs_only_the_hint(room, monkeypatch):
    monkeypatch.setattr(Tour, "bot", lambda *_: "fly to the moon")
    register(monkeypatch, Tour)
    room.start("relay")
    page = Page(room, "north")
    assert ("Where?" in page.text("#move"), page.soup.select(".hint")) == (True, [])


def test_a_hint_by_mail_or_json_is_a_legal_move_and_is_neither_logged_nor_told(room):
    room.start()
    mover, log, mails = room.mover, room.export(), len(room.mails)
    move = room.post(mover, "hint").json["answer"].split('"')[1]
    assert f'would send "{move}"' in " ".join(room.reply(mover, "hint").text.split())
    assert (room.export(), len(room.mails)) == (log, mails + 1)
    assert "would wait" in room.post(room.bystander, "hint").json["answer"]
    assert room.move(mover, move).json["result"] == "applied"


@pytest.mark.parametrize("chat", ["Hint: I have no sevens", "That was a big hint, wasn't it"])
def test_chat_about_hints_is_not_taken_for_the_command(room, chat):
    room.start()
    assert "A bot" not in room.reply(room.mover, chat).text


def test_pookers_market_has_a_hint_though_nothing_is_owed(room):
    room.start("pooker")
    assert not room.match.awaited()
    assert Page(room, "north").soup.select(".hint button")


@pytest.mark.parametrize("game", ["nomic", "freeform"])
def test_there_is_no_hint_where_no_bot_knows_the_rules(room, game):
    room.start(game)
    assert not Page(room, "north").soup.select(".hint")
    assert room.post("north", "hint").json.get("answer") is None
