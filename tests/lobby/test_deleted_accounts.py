"""Deleting an account leaves no ghost in a lobby."""

import lzma
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.support.lobbies import Lobby, main_text
from tests.support.room import Room, run

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("anonymous", [{}, {"anonymous": "on"}], ids=["named", "anonymous"])
@pytest.mark.parametrize("accepted", [False, True])
def test_a_guests_seat_is_freed_and_the_others_are_told(room, accepted, anonymous):
    lobby = Lobby(room, guests="east@example.org south@example.org west@example.org", **anonymous)
    for name in ("south", "east")[: 1 + accepted]:
        lobby.send(name, "accept")
    lobby.delete_account("east")
    news = f"{'A player' if anonymous else 'east'} has deleted their account"
    assert [news in lobby.last(name) for name in ("north", "south")] == [True, True]
    lobby.send("west", "accept")
    assert (len(lobby.seats), room.match.dealer.books.resigned) == (3, [])
    assert lobby.is_verified_once_ended()


def test_a_lobby_passes_to_a_guest_who_has_accepted(any_room):
    room, lobby = any_room, Lobby(any_room, bots="1")
    lobby.send("south", "accept")
    lobby.delete_account("north")
    assert "you organise the table now" in lobby.last("south")
    assert lobby.path in lobby.last("south")
    room.sign_in("south")
    assert "east@" not in lobby.text()
    lobby.do("start")
    assert lobby.seats == ["bot1", "south"]


def test_a_lobby_with_no_such_guest_is_called_off_and_all_are_told(room):
    lobby = Lobby(room, moderator="referee@example.org")
    lobby.delete_account("north")
    assert all("called off" in lobby.last(name) for name in ("east", "south", "referee"))


def test_the_loss_of_a_moderator_or_a_referee_is_told(room):
    lobby = Lobby(room, "freeform", moderator="west@example.org", **{"option-referee": "east"})
    lobby.send("east", "accept")
    lobby.delete_account("west")
    assert "A moderator has deleted" in lobby.last("east")
    lobby.delete_account("east")
    assert "can't start without a referee" in lobby.last("north")


def test_a_table_that_is_brought_back_has_no_ghost(room):
    lobby = Lobby(room)
    lobby.send("east", "accept")
    lobby.do("cancel")
    lobby.delete_account("east")
    room.sign_in("north")
    lobby.do("reopen")
    lobby.send("south", "accept")
    assert lobby.seats == ["north", "south"]


@pytest.mark.parametrize("organiser_too", [False, True])
def test_a_lobby_in_which_the_first_release_left_a_ghost_is_mended(
    tmp_path, monkeypatch, organiser_too
):
    stored = Path(__file__).parents[1] / "releases" / "0.1.0" / "turnpost.db.xz"
    (path := tmp_path / "old.db").write_bytes(lzma.decompress(stored.read_bytes()))
    with closing(sqlite3.connect(path)) as database, database:
        (table,) = database.execute("SELECT id FROM game_table WHERE status = 'lobby'").fetchone()
        ghost = "UPDATE seat SET player_id = NULL WHERE table_id = ? AND name = 'north'"
        database.execute(ghost, [table])
        if organiser_too:
            database.execute("UPDATE game_table SET organiser_id = NULL WHERE id = ?", [table])
    monkeypatch.setenv("DATABASE_URL", f"sqlite:///{path}")
    assert run("migrate").exit_code == 0
    with Room() as room:
        room.table = table
        room.sweep()
        assert (room.export()[-1]["move"], room.export()[-1]["detail"]) == (
            "leave",
            {"seat": "north"},
        )
        if organiser_too:
            assert "called off" in room.latest("east").text
        else:
            room.sign_in("north")
            page = main_text(room.browser.get(f"/me/tables/{table}"))
            assert ("east@example.org" in page, "west@" in page) == (True, False)
