"""A draw, a pause or its end happens as soon as nobody holds out."""

from datetime import timedelta

import pytest

from tests.support.room import run


def moderate(room, *act):
    assert run("moderate", room.table, *act, "--reason", "they have gone").exit_code == 0


def agree(room, wish, *, but=None):
    for name in ("north", "east", "south"):
        assert name == but or room.post(name, wish).status_code == 200


@pytest.mark.parametrize(("wish", "status"), [("draw", "finished"), ("pause", "paused")])
def test_removing_the_one_who_holds_out_settles_it(room, turn, wish, status):
    agree(room, wish, but="south")
    moderate(room, "remove", "south")
    assert room.look("north")["status"] == status


def test_a_pause_ends_when_the_one_who_holds_out_is_removed(room, turn):
    agree(room, "pause")
    agree(room, "resume", but="south")
    moderate(room, "remove", "south")
    assert room.look("north")["status"] == "playing"


def test_a_draw_is_settled_when_the_one_who_holds_out_times_out_to_a_bot(room, time):
    room.start(timing={"misses": 1})
    agree(room, "draw", but=room.mover)
    time.tick(timedelta(days=2))
    room.sweep()
    assert room.look("north")["ending"] == "The players have agreed to a draw."
    assert [via for _, via, _ in room.moves()] == ["clock"]


def test_consent_to_resume_does_nothing_once_the_moderator_has_resumed(room, turn):
    agree(room, "pause")
    agree(room, "resume", but="south")
    moderate(room, "resume")
    moderate(room, "remove", "south")
    assert [entry["move"] for entry in room.export()[1:] if entry["via"] == "host"].count(
        "resume"
    ) == 1
