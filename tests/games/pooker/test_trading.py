"""Trading, from the Pooker proposal and the rulings on it."""

import pytest

from service.engine import DEALER
from service.engine.match import Match
from service.games.pooker.game import Pooker
from tests.support.pooker import hand, plays, points, table
from tests.support.positions import SEATS, heard, play, refusal, understand


def test_players_start_with_five_cards_and_ten_points_from_four_packs():
    view = Match.start(Pooker(), SEATS[:3], b"seed").view("north")
    assert {(player.cards, player.points) for player in view.players.values()} == {(5, 10)}
    assert view.deck == 4 * 52 - 15


@pytest.mark.parametrize(
    "typed",
    [
        "offer east AS 10H for KH KD",
        "offer East as, th for kh, kd",
        "Offer east A♠ 10♥ for K♥️ K♦",
        "I offer east my ace of spades and ten of hearts for your king of hearts and KD.",
        "trade AS,10h for KH,KD with east",
        "offer east ♠A ♥10 for ♥K ♦K",
    ],
)
def test_cards_are_read_as_typed(typed):
    assert understand(table("AS 10H"), "north", typed).text == "offer east AS 10H for KH KD"


@pytest.mark.parametrize("answer", ["accept 1", "accept offer #1", "offer north KH for AS"])
def test_a_trade_swaps_the_cards_and_costs_each_side_a_point(answer):
    match = table()
    play(match, "north", "offer east AS for KH")
    assert points(match) == [10] * 4
    play(match, "east", answer)
    assert (hand(match, "north"), hand(match, "east")) == ("KH 3D 2C", "AS KD 4S")
    assert points(match, "north", "east", DEALER) == [9, 9, 2]
    assert heard(match, "south") == "north and east trade, and each pay the fee."


def test_offers_that_differ_make_no_trade():
    match = table()
    plays(match, "north offer east AS for KH; east offer north KD for AS")
    assert match.state.trades == 0


def test_a_counter_offer_replaces_the_offer():
    match = table()
    plays(match, "north offer east AS for KH; east counter 1 4S for AS")
    assert "has the number 1" in refusal(match, "north", "accept 1")
    play(match, "north", "accept 2")
    assert hand(match, "north") == "4S 3D 2C"


@pytest.mark.parametrize(
    ("move", "reason"),
    [
        ("offer east AS 2C for KH", "equal numbers"),
        ("offer east AH for KH", "You don't hold AH."),
        ("offer east AS AS for KH KD", "You name AS 2 times"),
        ("offer north AS for KH", "can't trade with you"),
        ("offer east AS for AS", "change nothing"),
        ("offer east AS", "leaves out"),
        ("accept 1", "No offer to you is open."),
        ("declare", "Declaring takes 10 cards, and you hold 3."),
    ],
)
def test_a_wrong_move_is_refused(move, reason):
    assert reason in refusal(table(), "north", move)


def test_an_offer_cannot_probe_a_hand():
    holder, bluffer = table(), table(east="2H 2D 4S")
    for match in (holder, bluffer):
        play(match, "north", "offer east AS for KH")
    assert holder.view("north") == bluffer.view("north")
    assert "which you lack" in refusal(bluffer, "east", "accept 1")


def test_an_offers_number_tells_nothing_of_other_peoples():
    match = table()
    plays(
        match, "south offer west QC for 5H; north offer south AS for QC; north offer east AS for KH"
    )
    assert [offer.number for offer in match.view("east").offers] == [1]


@pytest.mark.parametrize(("points", "second"), [(10, "AS"), (1, "2C")], ids=["card", "last point"])
def test_the_first_acceptance_wins_and_the_other_offer_lapses(points, second):
    match = table(points=points)
    plays(match, f"north offer east AS for KH; north offer south {second} for QC; east accept 1")
    assert "Offer 1 lapses." in heard(match, "south")
    assert "No offer to you" in refusal(match, "south", "accept 1")


def test_nobody_trades_without_a_point_for_the_fee():
    match = table(points=1)
    plays(match, "south offer east QC for KD; north offer east AS for KH; east accept 2")
    assert "no point" in refusal(match, "east", "accept 1")
    assert "no point" in refusal(match, "east", "offer south KD for QC")


@pytest.mark.parametrize("move", ["north withdraw 1", "east decline 1"])
def test_an_offer_can_be_ended_by_either_side(move):
    match = table()
    plays(match, f"north offer east AS for KH; {move}")
    assert match.view("east").offers == []


def test_a_member_dealer_holds_no_cards_and_collects_the_fees():
    match = Match.start(Pooker(), SEATS[:3], b"seed", options={"dealer": "South"})
    assert match.view("south").hand is None
    assert match.questions_for("south") == []
    mine = match.view("north").hand
    theirs = next(card for card in match.view("east").hand if card != mine[0])
    plays(match, f"north offer east {mine[0]} for {theirs}; east accept 1")
    assert points(match, "south", DEALER) == [2, 0]
    assert match.view("south").offers == []
