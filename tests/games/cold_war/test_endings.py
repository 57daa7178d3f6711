"""Nuclear War, World Peace and the final count, from the Cold War rule book and its rulings."""

import pytest

from tests.support.cold_war import board, miss_deadline, own, plays, position, side
from tests.support.positions import heard, play, refusal

BOMBER = "bomber-wing:1:up"
SILO = "missile-silo:3:up"


def test_war_needs_a_face_up_missile_and_comes_before_the_draw():
    match = position(side(board="bomber-wing:3"))
    play(match, "north", "complete 1")
    assert "before the draw" in refusal(match, "north", "declare war")
    play(match, "north", "end")
    play(match, "east", "end")
    assert own(match, "north").hand_size == 2
    assert "Begin with" in refusal(match, "north", "start summit")
    play(match, "north", "no war")
    assert own(match, "north").hand_size == 4


def test_the_declarer_may_complete_one_project_and_must_fire():
    match = position(side(board=f"{SILO} victory-monument:2 victory-monument:2"))
    play(match, "north", "declare war")
    assert "still have a missile" in refusal(match, "north", "pass")
    play(match, "north", "complete 2")
    assert "must fire" in refusal(match, "north", "complete 3")
    play(match, "north", "fire at points")
    assert (own(match, "north").points, own(match, "east").points) == ([1, 1, 2], [1])


@pytest.mark.parametrize("move", ["start summit", "deploy 1 on 2", "scrap 2"])
def test_in_war_nobody_draws_hires_or_builds(move):
    match = position(side("summit", f"{SILO} overtime:0"), war=True)
    assert (own(match, "north").hand_size, own(match, "north").new_workers) == (1, 0)
    assert "In war" in refusal(match, "north", move)


@pytest.mark.parametrize("move", ["complete 2", "fire at points"])
def test_a_later_turn_of_war_is_one_completion_or_one_missile(move):
    match = position(side(board=f"{SILO} bomber-wing:3"), side(board=BOMBER), war=True)
    play(match, "north", move)
    assert match.awaited() == ["east"]


def test_a_player_without_missiles_may_pass_or_arm():
    match = position(side(board="bomber-wing:3"), side(board=SILO), war=True)
    assert "no missile" in refusal(match, "north", "fire at points")
    play(match, "north", "pass")
    play(match, "east", "fire at points")
    play(match, "north", "complete 1")
    assert own(match, "north").missiles == 2


def test_a_player_with_no_missile_and_no_worker_is_skipped():
    match = position(side(board="summit:0"), side(board=SILO), war=True)
    assert match.awaited() == ["east"]


@pytest.mark.parametrize("target", ["moon-landing:5", "nuclear-power:0:up"])
def test_a_missile_destroys_a_face_down_project_or_nuclear_power(target):
    match = position(side(board=SILO), side(board=f"{target} {BOMBER}"), war=True)
    assert "no #2" in refusal(match, "north", "fire at 2")
    play(match, "north", "nuke 1")
    assert (list(board(match, "east")), own(match, "north").missiles) == ([2], 2)


def test_a_nuked_shelter_turns_up_keeps_its_workers_and_still_scores():
    match = position(side(board="bomber-wing:2:up"), side(board="fallout-shelter:4"), war=True)
    play(match, "north", "fire at 1")
    assert board(match, "east", viewer="north") == {1: ("fallout-shelter", 4)}
    assert "no #1" in refusal(match, "north", "fire at 1")
    play(match, "north", "fire at points")
    assert own(match, "east").points == [1, 2, 2]


def test_a_missile_takes_the_lowest_point_card_unseen_by_default():
    match = position(side(board=SILO), side(board="summit:0", points="323"), war=True)
    miss_deadline(match)
    assert own(match, "east").points == [3, 3]
    assert "worth 2" in heard(match, "east")
    assert "worth" not in heard(match, "north")


def test_a_victim_who_asked_to_choose_does():
    match = position(side(board=SILO, points="123"), side(board=SILO), war=True)
    plays(match, "north", "losses choose", "fire at points")
    play(match, "east", "fire at points")
    play(match, "north", "lose 3")
    assert own(match, "north").points == [1, 2]
    plays(match, "north", "losses lowest", "fire at points")
    play(match, "east", "fire at points")
    assert own(match, "north").points == [2]


def test_a_missile_is_spent_on_nothing_only_when_there_is_no_target():
    match = position(side(board="bomber-wing:2:up"), side(points="1"), war=True)
    assert "leaves out the target" in refusal(match, "north", "fire")
    plays(match, "north", "fire at points", "fire")
    assert match.result.winners == ["north"]
    assert own(match, "north").discards == {"bomber-wing": 1}


def test_the_war_ends_with_the_last_face_up_missile():
    match = position(side(board=BOMBER), side(board="missile-silo:7", points="13"), war=True)
    play(match, "north", "fire at points")
    assert match.result.winners == ["east"]


def test_counter_intelligence_works_in_war_and_uses_no_turn():
    east = side(board=f"counter-intelligence:1 {BOMBER}")
    match = position(side(board="sabotage:2"), east, war=True)
    play(match, "north", "sabotage 1")
    play(match, "east", "counter")
    assert [question.ask.name for question in match.questions_for("east")] == ["war"]


@pytest.mark.parametrize("card", ["united-nations", "overtime"])
def test_peace_cards_and_new_workers_do_nothing_in_war(card):
    match = position(side(board=f"{card}:6"), side(board=SILO), war=True, peace=9)
    play(match, "north", "complete 1")
    assert (match.result, match.view(None).peace, own(match, "north").new_workers) == (None, 9, 0)


def test_world_peace_ends_the_game_when_the_turn_is_over():
    match = position(side(board="summit:2 victory-monument:2"), side(points="3"), peace=9)
    plays(match, "north", "complete 1", "complete 2")
    assert not match.result
    play(match, "north", "end")
    assert match.result.winners == ["north"]
    assert "north has 4 Victory Points, and east has 3" in match.result.reason


def test_peace_at_nine_ends_nothing():
    match = position(side(board="summit:2"), peace=8)
    plays(match, "north", "complete 1", "end")
    assert match.awaited() == ["east"]


def at_peace(north, east, **facts):
    match = position(north, east, peace=10, **facts)
    play(match, "north", "end")
    return match


def test_only_a_shelter_scores_at_the_end_and_only_up_to_its_limit():
    match = at_peace(side(board="moon-landing:8"), side(board="fallout-shelter:7"))
    assert (own(match, "north").points, own(match, "east").points) == ([1, 1], [1, 1, 2, 2, 2])


def test_the_last_player_scores_shelters_first():
    shelter = side(board="fallout-shelter:3")
    assert at_peace(shelter, shelter, point_deck="1").result.winners == ["north"]


@pytest.mark.parametrize(
    ("north", "east", "winners"),
    [
        (side(board="summit:1"), side(board="bomber-wing:2:up"), ["east"]),
        (side(board="summit:1"), side(board="fallout-shelter:3", points=""), ["north"]),
        (side(), side(board="fallout-shelter:1"), ["east"]),
        (side(board="summit:2"), side(board="overtime:2"), ["north", "east"]),
    ],
)
def test_a_tie_goes_to_the_workers_left_after_shelters_and_then_is_a_draw(north, east, winners):
    assert at_peace(north, east).result.winners == winners


def test_a_resignation_gives_the_other_side_the_game():
    match = position(side(points="333"))
    play(match, "north", "resign")
    assert match.result.winners == ["east"]
