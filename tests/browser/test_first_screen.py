"""Every game's page, at every kind of question, on two phones, with a full table of long names."""

import pytest

from service.engine import Dice
from service.games import all_games, find_game
from service.lobby.create import Entrant, start_table
from tests.support import plugins
from tests.support.browser import PHONE, SMALL_PHONE, first_screen

# As long as a name and a title may be, and with no place to break.
NAMES = [f"{letter}{'woolloomooloo' * 2}"[:24] for letter in "ABCDEFGHJK"]
TITLE = "Woolloomooloo" * 4
PLUG_INS = {game.name: game for game in (plugins.Relay, plugins.Auction)}
MOST_MOVES = 60

_UNSEEN = """() => [...document.querySelectorAll("#news .ending, #news .loss:not(.folded)")]
  .filter((item, index) => index < 2)
  .filter(item => item.getBoundingClientRect().top + 20 > news.getBoundingClientRect().bottom)
  .map(item => "out of sight: " + item.textContent)"""


def sit(room, game):
    """One person, and bots. Where no bot plays by itself, a second person keeps the game going."""
    names = NAMES[: min(game.max_players, len(NAMES))]
    people = 2 if game.capabilities.bot_gives_no_advice or game.capabilities.acts_any_time else 1
    entrants = [
        Entrant(name, f"{name.lower()}@example.org" if index < people else None)
        for index, name in enumerate(names)
    ]
    room.table = start_table(room.site, game.name, entrants, title=TITLE)
    return names[:people]


def play_one(room, people, step):
    """Whether any of them had a move to make."""
    match = room.match
    for question in (question for name in people for question in match.questions_for(name)):
        seat, ask = question.ask.seat, question.ask
        if move := match.game.bot(match.view(seat), ask, Dice(b"test", str(step))) or ask.default:
            assert room.post(seat, move, question.key).status_code == 200
            return True
    return False


def moment(seen):
    """What makes one screen unlike another."""
    asks = tuple(ask["key"].rstrip("-0123456789") for ask in seen["asks"])
    return seen["status"], asks, frozenset(event["weight"] for event in seen["events"][-8:])


@pytest.mark.parametrize("page", ["phone"], indirect=True)
@pytest.mark.parametrize("name", [*(game.name for game in all_games()), *PLUG_INS])
def test_the_news_and_the_move_are_on_the_first_screen(room, page, monkeypatch, name):
    if name in PLUG_INS:
        plugins.register(monkeypatch, PLUG_INS[name])
    people = sit(room, find_game(name))
    found = {}

    def look():
        seen = room.look(people[0])
        if (now := moment(seen)) not in found:
            found[now] = []
            for size in (PHONE, SMALL_PHONE):
                page.set_viewport_size(size)
                page.goto(room.link(people[0]))
                wrong = first_screen(page) + page.evaluate(_UNSEEN)
                found[now] += [f"{size['width']}: {fault}" for fault in wrong]
                assert page.locator("#news").is_visible()
                assert page.locator("#move form").count() or not seen["asks"]

    for step in range(MOST_MOVES):
        look()
        if room.match.result or not play_one(room, people, step):
            break
    for person in people:
        room.post(person, "resign")
    look()
    assert {now[0] for now in found} == {"playing", "finished"}
    assert {now: wrong for now, wrong in found.items() if wrong} == {}
