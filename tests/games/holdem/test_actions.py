"""The five actions and the three endings of Hold'em."""

import pytest

from service.engine import DECK
from service.games.holdem.cards import CARDS
from tests.support.bunkers import FOUR, in_turn, position, role_of, to_act
from tests.support.positions import heard, play, refusal


def vote(match, motion, ballots):
    in_turn(match, f"propose {motion}", *(f"vote {ballot}" for ballot in ballots.split()))


def winners(match):
    while not match.result:
        in_turn(match, "pass")
    return match.result.winners


def test_a_nuke_takes_one_state_for_each_player():
    match = to_act(roles="KS QS JS QH KD")
    assert "exactly 5" in refusal(match, "north", "nuke TX UT IA NY")
    assert "Texas more than once" in refusal(match, "north", "nuke TX Texas UT IA NY")
    play(match, "north", "nuke West Virginia, Virginia, N Dakota, NY and Utah")
    assert len(match.view(None).surviving) == 45
    assert "West Virginia, Virginia, North Dakota, New York and Utah" in heard(match, "east")


def test_intel_shows_the_undealt_cards_sorted_to_the_winner_alone():
    match = to_act(deck="3D KD joker")
    assert match.view("north").deck == []
    play(match, "north", "intel")
    assert (match.view("north").deck, match.view("east").deck) == (["joker", "KD", "3D"], [])
    assert "KD" not in heard(match, "east")
    assert "not in the deck" in refusal(match, "north", "swap AS for 7H")
    assert match.questions[0].ask.default == "swap AH for 3D"


@pytest.mark.parametrize(
    ("card", "role", "hand"), [("joker", "Communist", ["AS", "KS"]), ("QC", "Hawk", ["AS", "QC"])]
)
def test_in_intel_a_joker_converts_and_a_face_card_does_not(card, role, hand):
    match = to_act("north east")
    in_turn(match, "intel", f"swap AH for {card}")
    assert (role_of(match, "north"), match.view("north").hand) == (role, hand)
    assert card not in heard(match, "south")


def test_a_background_check_shows_role_and_home_to_the_winner_alone():
    match = to_act("north east")
    play(match, "north", "background check on south")
    assert "south is a Moderate (JS) from Utah." in heard(match, "north")
    assert heard(match, "east") == "north runs a Background Check on south."
    assert match.view("east").findings == {}


@pytest.mark.parametrize("move", ["check east", "persuade east with KH"])
def test_winners_are_safe_from_each_other(move):
    assert "east won this round, and is safe" in refusal(to_act("north east"), "north", move)
    assert "safe from each other" in refusal(to_act(" ".join(FOUR)), "north", move)


@pytest.mark.parametrize(
    ("old", "card", "role", "hand"),
    [
        ("JS", "KH", "Hawk", ["8D", "3C"]),
        ("joker", "QD", "Dove", ["8D", "3C"]),
        ("JS", "joker", "Communist", ["8D", "3C"]),
        ("joker", "joker", "Communist", ["8D", "3C"]),
        ("JS", "AS", "Moderate", ["AS", "8D"]),
    ],
)
def test_persuade_swaps_a_role_for_a_role_and_any_other_card_into_the_hand(old, card, role, hand):
    match = to_act("north east", "KH QD joker 5S 10H", roles=f"KS QS {old} QH", deck="5C 6C")
    before = match.view("west").board
    play(match, "north", f"persuade south with {card}")
    assert (role_of(match, "south"), match.view("south").hand) == (role, hand)
    assert match.view("north").hand == ["6C", "5C"]
    assert heard(match, "west") == "north persuades south with a card, and draws a new hand."
    assert match.view("west").board == before


def test_a_joker_in_the_persuaders_new_hand_converts_them():
    match = to_act("north east", deck="joker 6C")
    play(match, "north", "persuade south with KH")
    assert role_of(match, "north") == "Communist"


def test_a_later_winner_chooses_from_what_is_left_of_the_board():
    match = to_act("north east")
    play(match, "north", "persuade south with KH")
    assert "KH is neither" in refusal(match, "east", "persuade west with KH")
    play(match, "east", "persuade south with QD")
    assert match.dealer.count(DECK, CARDS) == 54 - 4 - 8
    assert "you are a Dove" in heard(match, "south")


def test_only_the_proposer_sees_ballots_and_notes_and_the_count_waits_for_all():
    match = to_act()
    play(match, "north", "propose a vote to disarm saying Enough is enough.")
    assert [question.ask.default for question in match.questions] == ["vote no"] * 3
    in_turn(match, "vote no with I suspect south", "vote against")
    assert match.awaited() == ["west"]
    assert "Against" not in heard(match, "north")
    play(match, "west", "vote yes")
    assert "For: north and west. Against: east and south." in heard(match, "north")
    assert "east's note to north: I suspect south" in heard(match, "north")
    assert "Enough is enough." in heard(match, "west")
    assert "The vote to disarm fails: fewer than 3 of the 4 voted yes." in heard(match, "west")
    assert "suspect" not in heard(match, "west")
    assert "Against" not in heard(match, "west")


@pytest.mark.parametrize(
    ("motion", "ballots", "passes"),
    [
        ("disarm", "yes yes no", True),
        ("disarm", "yes no no", False),
        ("disarm voting no", "yes yes no", False),
        ("disarm", "yes yes yes no no", False),
        ("launch", "yes yes no", True),
        ("launch", "yes no no", False),
        ("launch", "yes yes no no", False),
        ("launch", "yes yes yes no", True),
        ("launch", "yes yes yes no no", True),
        ("launch", "yes yes no no no", False),
    ],
)
def test_two_against_stop_disarmament_and_a_launch_needs_two_more_for(motion, ballots, passes):
    roles = ["KS", "QS", "JS", "QH", "KD", "KC"][: len(ballots.split()) + 1]
    match = to_act(roles=" ".join(roles))
    vote(match, motion, ballots)
    assert ("passes" in heard(match, "east")) is passes
    assert bool(match.view(None).unmasked) is passes


@pytest.mark.parametrize(
    ("roles", "motion", "ballots", "expected"),
    [
        ("KS QS JS QH", "disarm", "yes yes no", ["east", "south"]),
        ("KS QS JS joker", "disarm", "yes yes no", ["west"]),
        ("joker QS JS joker", "disarm", "yes yes yes", ["north", "west"]),
        ("KS QS JS KD", "launch", "yes yes no", ["north", "south"]),
        ("QC QS joker KD", "launch", "yes yes no", []),
    ],
)
def test_who_wins_a_vote(roles, motion, ballots, expected):
    match = to_act(roles=roles)
    vote(match, motion, ballots)
    assert winners(match) == expected


def test_final_roles_count_and_are_revealed():
    match = to_act("north east", roles="QC QS joker QH")
    play(match, "north", "persuade south with JC")
    vote(match, "disarm", "yes yes yes")
    assert "south was a Moderate from Utah." in heard(match, "west")
    assert winners(match) == list(FOUR)


def test_the_communists_win_when_a_nuke_takes_all_that_remain():
    match = to_act("north east", roles="KS QS joker QH", surviving=["Iowa", "Utah"])
    play(match, "north", "nuke Iowa Utah")
    assert match.awaited() == ["south"]
    play(match, "south", "narrate The red flag flies over Omaha.")
    assert "The red flag flies over Omaha." in heard(match, "north")
    assert (match.result.winners, match.result.reason) == (["south"], "The last state has fallen.")


def test_a_discard_of_the_last_state_ends_it_at_once_and_with_no_communist_all_narrate():
    match = position(surviving=["Iowa"], deck="5C")
    play(match, "north", "discard AS Iowa")
    assert [question.ask.name for question in match.questions] == ["narrate"] * 4
    assert winners(match) == []


def test_a_seat_that_resigned_cannot_win():
    match = to_act()
    in_turn(match, "propose launch", "vote yes", "vote yes")
    play(match, "south", "resign")
    play(match, "west", "vote no")
    assert winners(match) == ["north"]


def test_resignations_during_the_last_word_hand_nobody_the_win():
    match = to_act()
    vote(match, "launch", "yes yes no")
    for seat in ("north", "east", "south"):
        play(match, seat, "resign")
    assert winners(match) == []
