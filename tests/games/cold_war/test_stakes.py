"""What is warned of before a loss, and what is told after one."""

import pytest

from tests.support.cold_war import plays, position, seat_at, side
from tests.support.stakes import warnings, weighty


def test_ending_a_turn_is_warned_of_only_while_workers_are_unused():
    match = position()
    assert "2 workers" in warnings(match, "north")["end"]
    plays(match, "north", "start summit with 2")
    assert "end" not in warnings(match, "north")


def test_the_last_turn_warns_of_points_that_would_never_be_scored():
    match = position(side(board="summit:1 victory-monument:3"), peace=8)
    plays(match, "north", "deploy 2 on 1", "complete 1")
    assert "#2 Victory Monument" in warnings(match, "north")["end"]


def test_a_discard_is_warned_of_only_while_it_would_end_the_plays():
    match = position(side("overtime " * 6))
    assert "ends this turn's plays" in warnings(match, "north")["discard"]
    plays(match, "north", "end")
    assert warnings(match, "north") == {}


@pytest.mark.parametrize(
    ("board", "verbs"), [("counter-intelligence:1", ["allow"]), ("summit:1", [])]
)
def test_allowing_sabotage_is_warned_of_only_with_a_counter_ready(board, verbs):
    match = position(side(board="sabotage:2"), side(board=f"moon-landing:4 {board}"))
    plays(match, "north", "sabotage 1")
    assert list(warnings(match, "east")) == verbs
    plays(match, "east", "allow")
    assert weighty(match, "east", "loss") == [
        "You lose #1 Moon Landing and its 4 workers to Sabotage."
    ]
    assert weighty(match, "east", "resolution") == [
        "north completes #1 Sabotage: it destroys east's #1 Moon Landing."
    ]


def test_the_last_missile_and_a_pass_in_war_warn_of_an_unscored_project():
    last = position(side(board="bomber-wing:1:up victory-monument:3"), war=True)
    assert "ends the game" in warnings(last, "north")["fire"]
    armed = side(board="bomber-wing:2:up")
    assert "fire" not in warnings(position(armed, war=True), "north")
    unarmed = position(side(board="victory-monument:3"), armed, war=True)
    assert "#1 Victory Monument" in warnings(unarmed, "north")["pass"]


def test_a_war_is_told_from_its_declaration_to_the_reason_for_its_winner():
    match = position(side(board="bomber-wing:1:up", points="22"), side(points="13"))
    assert "no way back" in warnings(match, "north")["declare war"]
    plays(match, "north", "declare war", "fire at points")
    declared, strike, verdict = weighty(match, "east", "resolution")
    assert "declares Nuclear War, with 1 missile against 0" in declared
    assert strike == "north nukes one of east's point cards, leaving 1."
    assert verdict == "north wins with more Victory Points, 4 to 3."
    assert weighty(match, "east", "loss") == [
        "You lose a point card worth 1 to a missile, and have 3 points left."
    ]
    assert weighty(match, "north", "loss") == []


@pytest.mark.parametrize(("turns", "move"), [(4, "no war"), (20, "declare war")])
def test_a_bot_that_is_ahead_starts_no_war_in_the_first_turns(turns, move):
    match = position(side(board="missile-silo:5:up", points="333"), turns=turns)
    assert match.bot_move(match.questions[0], 0).text == move


def test_how_to_write_a_turn_is_in_both_parts_of_the_mail(room, monkeypatch):
    seat_at(room, monkeypatch)
    assert "a command a line" in " ".join(room.latest("north").text.split())
    assert "a command a line" in room.latest("north").html
    assert "a command a line" not in room.latest("east").text
