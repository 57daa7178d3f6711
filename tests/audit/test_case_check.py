"""`verify` catches a changed case file, and one in which the site misquotes its own log."""

import io
import random
import re

import pytest

from service.games import all_games
from tests.moderation.test_commands import act
from tests.support.case_files import dispute, download, forged, verified

pytestmark = pytest.mark.slow


@pytest.fixture
def file(room, turn):
    """Of a finished game. Entry 6 is disputed in 7, which is ruled on in 8 and again in 9."""
    room.move(room.mover, turn.example)
    dispute(room, "north", 6, "It cost me 40 points")
    act(room, "rule 7", "the move falls")
    act(room, "rule 7", "the move stands")
    act(room, "end north")
    return download(room, "north", 7)


def test_the_verdict_says_what_is_proved_and_what_is_the_sites_word(room, file):
    status, verdict = verified(file)
    checked, _, unchecked = verdict.partition("Not checked:")
    assert status == 0
    assert "In entry 7, north disputes entry 6: It cost me 40 points" in checked
    assert "The ruling is entry 9: the move stands" in checked
    assert "before and after entry 6 are those that the moves give" in checked
    assert "every move and transfer replays" in checked
    assert "the mail itself, its DKIM verdict" in unchecked
    page = room.browser.post("/verify", data={"log": (io.BytesIO(file.encode()), "case.html")})
    assert "The ruling is entry 9: the move stands" in page.text


def test_a_running_games_positions_are_the_sites_word(room, turn):
    verdict = verified(download(room, "north", dispute(room, "north", 5)))[1]
    assert "The positions before and after entry 5" in verdict.partition("Not checked:")[2]


def test_a_change_to_any_character_is_caught(file):
    places = [found.start() for found in re.finditer(r"\S", file)]
    for at in [places[0], places[-1], *random.Random(1).sample(places, 150)]:
        changed = file[:at] + ("1" if file[at] == "0" else "0") + file[at + 1 :]
        assert verified(changed)[0] == 1, file[at - 30 : at + 30]
    for changed in (f"{file}<p>Overruled</p>", f"<p>Overruled</p>{file}", file[:-400]):
        assert verified(changed)[0] == 1


def test_it_survives_what_mail_and_editors_do_unasked(file):
    windows = file.replace("\n", "\r\n")
    for content in (
        windows.encode("utf-16"),
        windows.encode("utf-8-sig"),
        f"{file}\n\n",
        file[:-1],
    ):
        assert verified(content) == verified(file)


def test_a_site_that_signs_a_misquotation_is_caught(room, file):
    for old, new, fault in [
        ("me 40 points<", "me 4 points<", 'shows a "complaint" for entry 7'),
        (">the move stands<", ">the move is void<", 'shows a "reason" for entry 9'),
        ('"6 move">', '"6 move">not ', 'shows a "move" for entry 6'),
        (' data-log="6 move"', "", 'leaves out the "move" of entry 6'),
        ("ruling&#34;:9", "ruling&#34;:8", "the ruling that stands"),
        ("ruling&#34;:9", "ruling&#34;:null", "the ruling that stands"),
        ("entry&#34;:6", "entry&#34;:5", "no dispute of entry 5"),
        ('"after">YOUR HAND', '"after">YOUR HAND 9U', "not those that the moves give"),
        ('"actor": "north"', '"actor": "south"', "does not match its commitment"),
    ]:
        status, verdict = verified(forged(room, file, old, new))
        assert (status, fault in verdict) == (1, True), verdict


def test_a_rollback_that_upholds_a_dispute_is_its_ruling(room, turn):
    room.move(room.mover, turn.example)
    seq = dispute(room, "north", 6)
    act(room, "rollback 5 confirm", "north is right")
    assert "The ruling is entry 8: north is right" in verified(download(room, "east", seq))[1]


@pytest.mark.parametrize("game", [game.name for game in all_games()])
def test_every_games_case_file_verifies_while_it_runs_and_once_it_is_over(room, game):
    names = ("north", "east", "south", "west")[: 2 if game == "cold-war" else 4]
    room.start(game, names, moderators=["referee@example.org"])
    for seat in room.match.awaited()[:2]:
        room.move(seat)
    room.post("north", "say Hello")
    seq = dispute(room, "north", room.export()[-1]["seq"])
    assert verified(download(room, "north", seq))[0] == 0
    act(room, "end north")
    for reader in ("east", "moderator"):
        assert "are those that the moves give" in verified(download(room, reader, seq))[1]


def test_another_web_page_is_named_for_what_it_is():
    assert "no Turnpost case file" in verified("<!doctype html><p>Sign in</p>")[1]
