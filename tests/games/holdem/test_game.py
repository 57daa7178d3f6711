"""Each position comes from a sentence of Hold'em's rule book, or from a ruling on it."""

import pytest

from service.engine import DECK, Dice
from service.engine.match import Match
from service.games.holdem.cards import CARDS, DISCARDS
from service.games.holdem.game import Holdem
from tests.support.bunkers import FOUR, at_the_showdown, in_turn, position, role_of
from tests.support.positions import heard, play, refusal


def test_homes_are_chosen_at_once_in_secret_and_may_be_shared():
    match = Match.start(Holdem(), FOUR, b"seed")
    assert match.awaited() == list(FOUR)
    assert role_of(match, "north") is None
    in_turn(match, "home Texas", "my home is TX", "home new york", "home random")
    homes = [match.view(seat).me.home for seat in FOUR]
    assert homes[:3] == ["Texas", "Texas", "New York"]
    assert homes[3] in match.view(None).surviving
    assert "Texas" not in heard(match, "south")


def test_roles_are_face_cards_or_jokers_and_only_they_stay_out_of_the_deck():
    roles, dealers = set(), set()
    for number in range(20):
        match = Match.start(Holdem(), FOUR, bytes([number]))
        in_turn(match, *["home random"] * 4)
        assert match.dealer.count(DECK, CARDS) == 54 - 4 - 8
        assert match.awaited() == [match.view(None).button]
        dealers.add(match.view(None).button)
        roles |= {(match.view(seat).me.role_card[0], role_of(match, seat)) for seat in FOUR}
    assert roles == {("K", "Hawk"), ("Q", "Dove"), ("J", "Moderate"), ("j", "Communist")}
    assert dealers == set(FOUR)


def test_introductions_start_with_the_dealer_and_the_first_year_stands():
    match = position("introductions")
    play(match, "west", "introduce saying Call me Colonel. Who's there?")
    play(match, "north", "introduce 1983")
    assert "already 1983" in refusal(match, "east", "introduce 1950")
    in_turn(match, "introduce saying I was born in 1950.", "introduce")
    assert 'west: "Call me Colonel. Who\'s there?"' in heard(match, "south")
    assert (match.view(None).year, len(match.view(None).surviving)) == (1983, 50)
    assert match.awaited() == ["north"]


@pytest.mark.parametrize("year", [1946, 1992])
def test_the_year_is_within_the_cold_war(year):
    assert "from 1947 to 1991" in refusal(position("introductions"), "west", f"introduce {year}")


def test_the_year_is_1962_if_nobody_names_one():
    match = position("introductions")
    in_turn(match, *["introduce"] * 4)
    assert match.view(None).year == 1962


@pytest.mark.parametrize(
    ("moves", "crossed_off"),
    [
        (["introduce 1958"], ["Alaska", "Hawaii"]),
        (["introduce 1959", "cross off Hawaii"], ["Hawaii"]),
        (["introduce 1959", "admit"], []),
        (["introduce 1960"], []),
    ],
)
def test_the_year_decides_on_alaska_and_hawaii(moves, crossed_off):
    match = position("introductions")
    for move in moves:
        play(match, "west", move)
    in_turn(match, *["introduce"] * 3)
    surviving = match.view(None).surviving
    assert [name for name in ("Alaska", "Hawaii") if name not in surviving] == crossed_off
    assert match.awaited() == (list(FOUR) if crossed_off else ["north"])


def test_a_home_that_is_no_state_yet_may_be_revealed_and_changed():
    match = position("introductions", homes=("Alaska", "Hawaii", "Utah", "Maine"))
    in_turn(match, "introduce 1950", *["introduce"] * 3)
    assert "so you keep it" in refusal(match, "south", "home Iowa")
    assert "not a state yet" in refusal(match, "north", "home Hawaii")
    in_turn(match, "home Iowa", "stay", "stay", "stay")
    assert [match.view(seat).me.home for seat in FOUR[:2]] == ["Iowa", "Hawaii"]
    assert "north reveals a home in Alaska" in heard(match, "west")
    assert "Iowa" not in heard(match, "west")
    assert "east reveals" not in heard(match, "west")


def test_a_discard_is_face_down_and_costs_a_state():
    match = position(deck="5C")
    play(match, "north", "discard AH Ohio saying There goes Cleveland.")
    assert match.view("north").hand == ["AS", "5C"]
    assert "Ohio" not in match.view(None).surviving
    assert 'north: "There goes Cleveland."' in heard(match, "south")
    assert "AH" not in heard(match, "south")
    assert "5C" not in heard(match, "south")
    assert "is lost" in heard(match, "east")
    assert "is lost" not in heard(match, "south")
    assert "not on the big board" in refusal(match, "north", "discard AS Ohio")


def test_a_replacement_may_be_the_second_discard_and_there_is_no_third():
    match = position()
    key = match.questions[0].key
    play(match, "north", "discard AH Ohio")
    assert match.questions[0].key == key
    (drawn,) = set(match.view("north").hand) - {"AS"}
    assert "exactly 1" in refusal(match, "north", f"discard AS {drawn} Utah Iowa")
    play(match, "north", f"discard {drawn} Utah")
    assert match.awaited() == ["east"]


def test_both_cards_may_go_at_once_for_two_states():
    match = position(deck="5C 6C")
    assert "Each card costs one state" in refusal(match, "north", "discard AS AH Ohio")
    play(match, "north", "discard AS and AH for Ohio and Utah")
    assert match.view("north").hand == ["6C", "5C"]
    assert (len(match.view(None).surviving), match.awaited()) == (48, ["east"])


def test_a_joker_secretly_becomes_the_role_and_the_old_role_joins_the_hand():
    match = position(deck="joker")
    play(match, "north", "discard AH Ohio")
    assert (role_of(match, "north"), match.view("north").hand) == ("Communist", ["AS", "KS"])
    assert "joker" not in heard(match, "east")


def test_a_communist_must_discard_a_second_joker_and_it_looks_ordinary():
    match = position(roles="joker QS JS QH", hands="joker AH / 7H 2C / 8D 3C / 9S 4D", deck="5C")
    assert "must discard the second joker" in refusal(match, "north", "keep")
    assert "must discard the second joker" in refusal(match, "north", "discard AH Ohio")
    play(match, "north", "discard joker Iowa")
    assert heard(match, "east") == "north discards a card, and Iowa goes dark."


def test_a_second_joker_drawn_between_two_discards_is_the_second_to_go(monkeypatch):
    match = position(roles="joker QS JS QH", deck="joker 5C")
    # The dice now pick the top card, which is the joker.
    monkeypatch.setattr(Dice, "below", lambda dice, bound: 0)
    play(match, "north", "discard AS AH Ohio Utah")
    assert match.view("north").hand == ["AH", "5C"]
    assert match.awaited() == ["east"]


def test_a_second_joker_with_no_discard_left_is_folded_and_never_shown():
    hands = "joker AH / 7H 2C / 8D 3C / 9S 4D"
    match = position("showdown", roles="joker QS JS QH", hands=hands)
    assert match.awaited() == ["north"]
    assert "must fold" in refusal(match, "north", "reveal")
    in_turn(match, *["fold"] * 4)
    assert "discarded unseen" in refusal(match, "north", "show")


def test_three_cards_are_burnt_and_five_dealt_once_all_have_had_their_chance():
    match = position()
    for seat in FOUR:
        assert match.view(None).board == []
        play(match, seat, "keep")
    assert len(match.view(None).board) == 5
    assert match.dealer.count(DISCARDS, CARDS) == 3
    assert (match.awaited(), match.questions[0].ask.default) == (["north"], "reveal")


def test_the_best_hand_revealed_wins_and_a_folded_one_stays_hidden():
    match = at_the_showdown("KH QD 9C 5S 7D")
    in_turn(match, "fold", "reveal", "reveal", "reveal")
    assert match.awaited() == ["west"]
    assert "AS" not in heard(match, "west")


def test_tied_winners_act_from_the_dealer_on():
    match = at_the_showdown("AC KC QC JC 10C")
    in_turn(match, "reveal", "fold", "reveal", "reveal")
    for seat in ("west", "north", "south"):
        assert (match.awaited(), match.questions[0].ask.default) == ([seat], "pass")
        play(match, seat, "pass")
    assert match.view(None).round == 2


def test_a_joker_on_the_board_is_not_wild():
    match = at_the_showdown("joker joker 5S 6S 10D")
    in_turn(match, *["reveal"] * 4)
    assert match.view(None).players["north"].made == "a pair"
    assert match.view(None).players["east"].made == "a high card"


def test_if_all_fold_nobody_acts_and_the_button_moves_left():
    match = position("showdown")
    in_turn(match, *["fold"] * 4)
    view = match.view("east")
    assert (view.round, view.button, view.board, match.awaited()) == (2, "north", [], ["east"])
    assert match.dealer.count(DECK, CARDS) == 54 - 4 - 8


def test_a_folded_hand_may_be_shown_after_the_actions_and_nobody_waits_for_it():
    match = at_the_showdown("KH QD 9C 5S 7D")
    in_turn(match, "reveal", "reveal", "fold", "fold")
    assert not match.questions_for("south")
    play(match, "north", "pass")
    assert match.awaited() == ["east"]
    play(match, "south", "show")
    play(match, "west", "hide")
    assert "south shows last round's hand: 8D and 3C." in heard(match, "north")
    assert "9S and 4D" not in heard(match, "north")
    assert [question.ask.seat for question in match.questions] == ["east"]


def test_a_simultaneous_table_asks_all_seats_for_discards_and_then_for_reveals():
    match = position(simultaneous="on")
    assert match.awaited() == list(FOUR)
    play(match, "west", "discard 9S Iowa")
    assert "not on the big board" in refusal(match, "north", "discard AS Iowa")
    in_turn(match, *["keep"] * 3)
    assert (match.awaited(), match.view(None).board) == (["west"], [])
    play(match, "west", "keep")
    assert [question.ask.name for question in match.questions] == ["reveal"] * 4
    play(match, "south", "reveal")
    in_turn(match, *["fold"] * 3)
    assert (match.awaited(), match.questions[0].ask.name) == (["south"], "act")


def test_the_last_state_ends_a_simultaneous_round_for_those_yet_to_discard():
    match = position(simultaneous="on", surviving=["Iowa"])
    play(match, "south", "discard 3C Iowa")
    assert {question.ask.name for question in match.questions} == {"narrate"}
