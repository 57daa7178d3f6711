"""What an organiser who does not play learns of the game."""

import pytest

from tests.support.lobbies import Lobby

pytestmark = pytest.mark.slow


def dealt(room, name="", **fields):
    lobby = Lobby(room, name=name, **{"option-hand": "2"} | fields)
    for guest in ("east", "south"):
        lobby.send(guest, "accept")
    return lobby


def to_organiser(room):
    return [" ".join(m.text.split()) for m in room.mails_to("north") if m.kind == "organiser"]


def test_the_start_and_the_end_are_each_mailed_once(room):
    lobby = dealt(room)
    room.post("east", "resign")
    room.post("south", "say well played")
    start, end = to_organiser(room)
    assert ("The game has started" in start, "The game is over. south wins." in end) == (True, True)
    assert all(lobby.path in mail and "/s/" not in mail for mail in (start, end))


def test_an_organiser_who_plays_hears_only_as_a_player(room):
    dealt(room, name="north")
    room.play_to_the_end()
    assert to_organiser(room) == []


def test_the_page_says_who_is_away_and_who_has_resigned_and_names_the_rematch(room):
    lobby = dealt(room, bots="1")
    mover = room.mover
    assert "is away" not in lobby.text()
    room.post(mover, "away 10d")
    assert all(f"{mover} is away" in lobby.text(path) for path in (lobby.path, "/me"))
    room.post(mover, "back")
    room.post("east", "resign")
    assert ("east resigned" in lobby.text(), "is away" in lobby.text()) == (True, False)
    room.play_to_the_end()
    assert "rematch" not in lobby.text()
    room.browser.post(f"{room.link('south')}/rematch")
    assert "The players have set up a rematch" in lobby.text()


def test_an_accounts_absence_is_not_shown_at_an_anonymous_table(room):
    lobby = dealt(room, anonymous="on")
    for name in ("east", "south"):
        room.sign_in(name)
        assert room.submit("/me/settings", do="away", value="10d").status_code == 200
    room.sign_in("north")
    assert ("Waiting for" in lobby.text(), "is away" in lobby.text()) == (True, False)
