"""Moves given in advance: the standing order on countering, and a queued turn."""

import pytest

from tests.support.cold_war import board, own, seat_at, side

SPY = side(board="spy-operation:1")
TWO_READY = "counter-intelligence:3 counter-intelligence:1"


@pytest.mark.parametrize(
    ("order", "projects", "answer"),
    [
        ("always", "counter-intelligence:1", "counter"),
        ("always", TWO_READY, "counter"),
        ("always", "summit:1", "allow"),
        ("never", "counter-intelligence:1", "allow"),
        ("never", "summit:1", "allow"),
    ],
)
def test_an_order_answers_at_once_whatever_is_held(room, monkeypatch, order, projects, answer):
    seat_at(room, monkeypatch, SPY, side(board=projects))
    room.reply("east", f"{order} counter")
    room.move("north", "complete 1")
    assert room.moves()[-1] == ("east", "order", answer)
    assert room.mover == "north"
    assert f"{order} counter" not in str(room.look("north"))


def test_of_two_counters_the_one_with_fewer_workers_is_spent(room, monkeypatch):
    seat_at(room, monkeypatch, SPY, side(board=TWO_READY))
    room.move("north", "complete 1")
    room.move("east", "counter")
    assert board(room.match, "east") == {1: ("counter-intelligence", 3)}


@pytest.mark.parametrize(("projects", "opening"), [("", ""), ("bomber-wing:2:up", "no war; ")])
def test_queued_moves_play_a_whole_turn(room, monkeypatch, projects, opening):
    seat_at(room, monkeypatch, east=side("united-nations", projects))
    room.reply("east", f"next {opening}start un; deploy 2 on un; complete un; end")
    room.move("north", "end")
    assert room.moves()[-1] == ("east", "order", "end")
    assert (room.mover, room.match.state.peace) == ("north", 1)


def test_a_queued_turn_waits_through_the_question_of_countering(room, monkeypatch):
    seat_at(room, monkeypatch, SPY, side("united-nations", "summit:1"))
    room.reply("east", "next start un; deploy 2 on un; end")
    room.move("north", "complete 1")
    room.move("east", "allow")
    room.move("north", "end")
    assert board(room.match, "east") == {1: ("summit", 1), 2: ("united-nations", 2)}
    assert room.mover == "north"


def test_a_refused_move_drops_the_rest_and_leaves_the_turn_open(room, monkeypatch):
    seat_at(room, monkeypatch, east=side("united-nations"))
    room.reply("east", "next start un; deploy 3 on un; end")
    room.move("north", "end")
    assert (room.mover, own(room.match, "east").new_workers) == ("east", 2)
    assert "is dropped" in room.latest("east").text
