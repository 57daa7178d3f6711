"""Bots give a game that lasts and ends, and each plays for its own role."""

from statistics import median

import pytest

from benchmarks.holdem_length import HABITS, played
from tests.support.bunkers import in_turn, position, to_act

FEW = ["Texas", "Iowa", "Idaho"]


def advice(match, round_number=1):
    match.state.round.number = round_number
    return match.bot_move(match.questions[0], 0).text


@pytest.mark.slow
@pytest.mark.parametrize("habit", HABITS)
def test_a_game_against_three_bots_lasts_and_ends(habit):
    rounds = [played(4, number, habit)[0] for number in range(14)]
    assert min(rounds) > 1
    assert median(rounds) >= 4
    assert max(rounds) <= 20


def test_a_hawk_wins_allies_first_and_calls_the_vote_later():
    assert advice(to_act()).endswith("with KH")
    assert advice(to_act(), 4) == "propose launch"


@pytest.mark.parametrize(
    ("role", "home_is_lost", "votes_for"),
    [
        ("KD", False, ["launch"]),
        ("joker", False, ["disarm"]),
        ("QC", False, []),
        ("JD", False, []),
        ("JD", True, ["launch"]),
    ],
)
def test_an_early_ballot_follows_the_role(role, home_is_lost, votes_for):
    for motion in ("launch", "disarm"):
        match = to_act(roles=f"KS {role} JS QH")
        if home_is_lost:
            match.state.surviving.remove("Ohio")
        in_turn(match, f"propose {motion}")
        assert advice(match) == f"vote {'yes' if motion in votes_for else 'no'}"


def test_a_dove_disarms_when_both_jokers_lie_on_the_table():
    match = to_act(board="joker joker 5S 10H 9C")
    in_turn(match, "propose disarm")
    assert advice(match) == "vote yes"


def test_only_a_communist_puts_out_the_last_lights():
    assert advice(to_act(roles="joker QS JS QH", surviving=FEW)).startswith("nuke")
    assert advice(position(roles="joker QS JS QH", surviving=["Iowa"])) == "discard AH Iowa"
    weak = "7S 2D / 7H 2C / 8D 3C / 9S 4D"
    assert advice(position(hands=weak, surviving=["Iowa"])) == "keep"
