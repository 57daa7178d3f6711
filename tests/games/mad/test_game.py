"""Each position comes from a sentence of MAD's rule book, or from a ruling on it."""

import pytest

from service.engine import BANK, DECK, Dice
from service.engine.examples import legal_moves
from service.engine.match import Match
from service.games.mad.cards import CARDS
from service.games.mad.core import SPACES
from service.games.mad.game import CORE, Mad, MadState
from tests.support.positions import SEATS, arranged, heard, play, refusal


def position(core, north, east="13u 13th", south="12u", stockpile="1th 2th 3th 4th", turns=3):
    """North is to move at a table of three. `core` reads like "c3:7pu c4:8pu"."""

    def arrange(dealer):
        placed = dict(pair.split(":") for pair in core.split())
        piles = {"north": north, "east": east, "south": south, DECK: stockpile}
        for account, cards in {**piles, CORE: " ".join(placed.values())}.items():
            for card in cards.split():
                dealer.transfer(BANK, account, card, 1, "stock")
        return MadState("north", turns, placed)

    return arranged(Mad(), arrange, SEATS[:3])


def hand(match, seat):
    return set(match.view(seat).hand)


@pytest.mark.parametrize(("players", "size"), [(2, 7), (3, 6), (4, 5), (5, 5), (6, 4)])
def test_the_deal_depends_on_the_number_of_players(players, size):
    view = Match.start(Mad(), SEATS[:players], b"seed").view("north")
    assert list(view.hand_sizes.values()) == [size] * players
    assert view.stockpile == 52 - players * size


def test_any_seat_may_be_drawn_to_go_first():
    firsts = {Match.start(Mad(), SEATS[:3], bytes([n])).awaited()[0] for n in range(30)}
    assert firsts == set(SEATS[:3])


def test_in_proliferation_a_card_may_share_a_corner_but_no_side():
    match = position("c3:7pu", "8pu 2u", turns=1)
    assert "must touch no other" in refusal(match, "north", "play 8pu c4")
    play(match, "north", "play 8pu d4")
    assert match.awaited() == ["east"]


def test_escalation_begins_once_everyone_has_placed():
    match = position("a1:7pu c3:13ra", "8pu 2u", turns=2)
    play(match, "north", "play 8pu e5")
    assert "Escalation" in refusal(match, "east", "play 13u e1")


@pytest.mark.parametrize("move", ["play 8pu c4", "play 7u b3"])
def test_a_card_goes_beside_its_element_or_its_number(move):
    match = position("c3:7pu", "8pu 7u")
    play(match, "north", move)
    assert len(match.state.core) == 2


def test_one_matching_neighbour_is_enough():
    match = position("c3:7pu c5:2ra", "8pu 7u")
    play(match, "north", "play 8pu c4")
    assert match.state.core["c4"] == "8pu"


@pytest.mark.parametrize(
    ("move", "reason"),
    [
        ("play 2u a2", "2U must touch another 2 or another Uranium, and A2 touches only 7Pu."),
        ("play 8pu b2", "must share a side"),
        ("play 8pu e1", "must share a side"),
        ("play 8pu a1", "A1 already holds 7Pu."),
        ("play 13u a2", "You don't hold 13U."),
        ("pass", "Nobody may pass"),
        ("draw a card", "Nobody may draw"),
    ],
)
def test_an_illegal_placement_is_refused_in_the_games_terms(move, reason):
    assert reason in refusal(position("a1:7pu", "8pu 2u"), "north", move)


@pytest.mark.parametrize(
    ("core", "picked_up"),
    [
        pytest.param("a3:1th b3:2th", "1th 2th", id="a row of one element"),
        pytest.param("c1:8pu c2:8ra", "8pu 8ra", id="a column of one number"),
        pytest.param("b2:1th b3:2th", "1th 2th", id="an L, from its end"),
        pytest.param("c2:1th b3:2th", "1th 2th", id="an L, from its corner"),
        pytest.param("b3:8pu d3:8ra", "8pu 8ra", id="a sandwich"),
        pytest.param("b3:1th d3:2th c4:3th", "1th 2th 3th", id="a T"),
        pytest.param("b3:1th d3:2th c4:3th c2:4th", "1th 2th 3th 4th", id="a cross"),
        pytest.param("a3:1th b3:2th d3:3th d4:4th", "1th 2th 3th 4th", id="two pairs joined"),
        pytest.param("a3:1th b3:2th c2:8pu c4:8u", "1th 2th 8pu 8u", id="two that overlap"),
        pytest.param("a3:1th b3:2th c2:8pu", "1th 2th", id="a pair of the other kind stays"),
    ],
)
def test_a_criticality_is_picked_up_whole(core, picked_up):
    match = position(f"{core} e5:13pu", "8th 11ra", stockpile="1ra 2ra 3ra")
    play(match, "north", "play 8th c3")
    assert hand(match, "north") == {"8th", "11ra", *picked_up.split()}
    assert not set(match.state.core.values()) & hand(match, "north")


@pytest.mark.parametrize(
    "core",
    [
        pytest.param("b3:1th", id="a pair"),
        pytest.param("b3:1th d3:8pu", id="one of its element and one of its number"),
        pytest.param("a3:1pu b3:1th", id="a chain that changes from element to number"),
        pytest.param("b3:1th d2:2th", id="a diagonal"),
    ],
)
def test_these_are_no_criticality(core):
    match = position(f"{core} e5:13pu", "8th 11ra", stockpile="1ra 2ra")
    play(match, "north", "play 8th c3")
    assert hand(match, "north") == {"11ra"}


def test_fallout_gives_every_other_player_a_card_that_only_they_see():
    match = position("a3:1pu b3:2pu e5:13ra", "8pu", stockpile="5th 6th")
    play(match, "north", "play 8pu c3")
    assert match.view(None).hand_sizes == {"north": 3, "east": 3, "south": 2}
    (drawn,) = hand(match, "south") - {"12u"}
    assert CARDS[drawn].label in heard(match, "south")
    assert CARDS[drawn].label not in heard(match, "east")
    assert "picks up 1Pu, 2Pu and 8Pu" in heard(match, "east")


def test_a_player_with_no_move_draws_until_there_is_one_and_must_place_it():
    match = position("c3:7pu", "2u", stockpile="1th 2th 3th 4th 5th 6th 9pu")
    assert "9pu" in hand(match, "north")
    assert f"draws {len(hand(match, 'north')) - 1} card" in heard(match, "east")
    assert "must place that card" in refusal(match, "north", "play 2u c4")
    assert match.view("east").must_place is None


def test_a_drawn_card_is_placed_even_into_a_criticality():
    match = position("a1:7pu a2:8pu", "2u", stockpile="9pu")
    assert not match.result
    play(match, "north", match.questions[0].ask.default)
    assert hand(match, "north") == {"2u", "7pu", "8pu", "9pu"}


def test_the_game_ends_when_the_last_card_is_picked_up_after_fallout():
    match = position("a3:1pu b3:2pu", "8pu")
    play(match, "north", "play 8pu c3")
    assert match.view(None).hand_sizes == {"north": 3, "east": 3, "south": 2}
    assert match.result.winners == ["south"]
    assert "last card has been picked up" in match.result.reason


def full_core_but_e5():
    """Neighbours differ in element, and in number, so nothing on it is critical."""
    piles = [[f"{n}{e}" for e in pair for n in range(1, 8)] for pair in (("pu", "ra"), ("th", "u"))]
    piles[1].reverse()
    return {space: piles[index % 2].pop() for index, space in enumerate(SPACES[:-1])}


def test_the_game_ends_when_the_last_space_is_filled():
    core = full_core_but_e5() | {"d5": "9ra", "e4": "10th"}
    match = position(" ".join(map(":".join, core.items())), "9u 11u 11th", stockpile="")
    play(match, "north", "play 9u e5")
    assert (match.result.reason, match.result.winners) == ("The Core is full.", ["south"])
    assert "Fewest cards: 1, held by south." in heard(match, "east")


def test_a_criticality_on_the_last_space_keeps_the_game_going():
    core = full_core_but_e5() | {"d5": "9ra", "e4": "9th"}
    cards = " ".join(map(":".join, core.items()))
    match = position(cards, "9u 11u", east="13u 13th 13pu 13ra", stockpile="10u 10th")
    play(match, "north", "play 9u e5")
    assert not match.result


def test_the_game_ends_when_a_player_places_their_last_card():
    match = position("c3:7pu", "8pu")
    play(match, "north", "play 8pu c4")
    assert match.result.winners == ["north"]


def test_a_last_card_that_goes_critical_does_not_end_the_game():
    match = position("a3:1pu b3:2pu e5:13ra", "8pu")
    play(match, "north", "play 8pu c3")
    assert not match.result


def test_the_game_ends_when_fallout_cannot_be_paid_and_nobody_draws():
    match = position("a3:1pu b3:2pu e5:13ra", "8pu", stockpile="5th")
    play(match, "north", "play 8pu c3")
    assert match.view(None).hand_sizes == {"north": 3, "east": 2, "south": 1}
    assert match.result.winners == ["south"]


def test_the_game_ends_when_the_stockpile_runs_out_under_a_player_with_no_move():
    match = position("c3:7pu", "2u", east="13u", stockpile="1th 2th")
    assert match.view(None).hand_sizes["north"] == 3
    assert match.result.winners == ["east", "south"]


def test_an_empty_stockpile_ends_nothing_until_someone_must_draw():
    match = position("c3:13pu", "8pu 2u", stockpile="")
    play(match, "north", "play 8pu c4")
    assert match.awaited() == ["east"]


def test_the_default_avoids_a_criticality_if_it_can():
    match = position("a1:1pu b1:2pu e5:5u", "3pu 5ra")
    assert match.questions[0].ask.default.startswith("play 5ra")


def test_a_seat_that_resigned_cannot_win():
    match = position("c3:7pu", "8pu")
    play(match, "north", "resign")
    match.apply(match.bot_move(match.questions[0], 0))
    assert match.result.winners == ["south"]


@pytest.mark.slow
def test_the_bot_beats_random_play():
    wins = 0
    for number in range(40):
        match, dice = Match.start(Mad(), SEATS[:2], bytes([number])), Dice(b"random", str(number))
        while not match.result:
            (question,) = match.questions
            if question.ask.seat == "north":
                match.apply(match.bot_move(question, number))
            else:
                play(match, "east", dice.choice(list(legal_moves(question.ask.commands[0]))))
        wins += match.result.winners == ["north"]
    assert wins >= 30


@pytest.mark.parametrize(
    ("core", "cause"),
    [
        ("c2:7u c1:7ra d3:1pu", "7Pu joined 3 cards numbered 7."),
        ("c2:7u d3:1pu e3:2pu", "7Pu joined 3 cards of Plutonium."),
        ("c2:7u c1:7ra d3:1pu e3:2pu", "3 cards numbered 7 and 3 cards of Plutonium."),
    ],
)
def test_a_criticality_is_told_with_the_group_that_caused_it(core, cause):
    match = position(core, "7pu 2u")
    play(match, "north", "play 7pu c3")
    assert cause in heard(match, "east")
