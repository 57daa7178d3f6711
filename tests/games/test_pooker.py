"""Positions from the Pooker proposal and the rulings on it."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from service.engine import BANK, CLOCK, DEALER, DECK, PACK, Refusal
from service.engine.bots import play_out
from service.engine.examples import examples
from service.engine.match import Match
from service.games.pooker.game import Pooker
from service.games.pooker.state import PookerState
from tests.support.positions import SEATS, arranged, heard, play, refusal, understand

TEN = "AS AH AD 9C 9C 2S 3H 5D 7C JS"


def table(north="AS 2C 3D", east="KH KD 4S", south="QC 9H 9S", west="5H 6H", points=10, **options):
    hands = {"north": north, "east": east, "south": south, "west": west}

    def arrange(dealer):
        for seat, cards in {**hands, DECK: "8D " * int(options.get("packs", 8))}.items():
            for card in cards.split():
                dealer.transfer(BANK, seat, card, 1, "stock")
        for seat in hands:
            dealer.transfer(BANK, seat, "points", points, "deal")
        return PookerState(list(hands), DEALER, dealer.options["sealed"])

    return arranged(Pooker(), arrange, SEATS[:4], **options)


def hand(match, seat):
    return " ".join(match.view(seat).hand)


def points(match, *accounts):
    return [match.dealer.balance(account, "points") for account in accounts or SEATS[:4]]


def plays(match, script):
    for line in script.split(";"):
        play(match, *line.split(maxsplit=1))


def run_out_the_clock(match):
    for question in [q for q in match.questions if q.ask.default]:
        if question.key in [q.key for q in match.questions_for(question.ask.seat)]:
            match.apply(match.default_move(match.questions_for(question.ask.seat)[0]))


def showdown(**position):
    match = table(**position)
    plays(match, "north motion; east vote for; south vote yes")
    return match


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


def test_a_round_ends_when_all_are_ready_and_deals_to_those_under_fifteen():
    match = table(west="2H " * 15)
    plays(match, "north ready; east ready; south ready")
    assert match.state.round == 1
    play(match, "west", "ready")
    assert [player.cards for player in match.view(None).players.values()] == [4, 4, 4, 15]


def test_a_round_ends_at_its_deadline_with_nobody_late():
    match = table()
    assert match.awaited() == []
    match.apply(match.default_move(match.questions_for(CLOCK)[0]))
    assert match.state.round == 2
    assert "missed" not in heard(match, "north")


def test_a_short_deck_deals_to_nobody():
    match = table(packs="3")
    run_out_the_clock(match)
    assert match.view(None).deck == 3


def test_a_motion_needs_more_than_half_of_all_players():
    match = table()
    plays(match, "north motion; east vote for")
    assert not match.state.showdown
    assert "already pending" in refusal(match, "east", "motion")
    plays(match, "south vote against; west vote against")
    assert "The Motion fails." in heard(match, "north")
    assert "for this round" in refusal(match, "north", "motion")


def test_a_motion_closes_once_it_is_decided():
    assert showdown().awaited() == list(SEATS[:4])
    match = table()
    plays(match, "north motion; east vote no; south vote no")
    assert match.awaited() == []


def test_silence_counts_against_a_motion():
    match = table()
    play(match, "north", "motion")
    assert {q.ask.default for q in match.questions if q.ask.name == "motion"} == {"vote against"}


def test_a_declaration_cancels_the_motion_and_every_offer():
    match = table(north=TEN)
    plays(match, "east offer south KH for QC; east motion; north declare a showdown")
    assert (match.state.motion, match.state.offers) == (None, [])
    assert "not what you are being asked" in refusal(match, "east", "offer south KH for QC")
    assert match.questions_for(CLOCK) == []


def test_a_declarer_must_show_two_cards_and_by_default_shows_the_best():
    match = table(north=TEN)
    play(match, "north", "declare")
    for move in ("show nothing", "show AS"):
        assert "two cards or more" in refusal(match, "north", move)
    run_out_the_clock(match)
    assert points(match) == [60, 10, 10, 10]
    assert hand(match, "east") == "KH KD 4S"


def test_the_prize_is_the_highest_total_and_every_shown_card_returns():
    match = showdown(north=TEN)
    plays(match, "north show AS AH AD / 9C 9C; east show KH KD")
    assert "north shows AS AH AD (Three of a Kind, 25); 9C 9C (Pair, 5)" in heard(match, "west")
    plays(match, "south show nothing; west pass")
    assert points(match) == [40, 10, 10, 10]
    assert (hand(match, "east"), hand(match, "south")) == ("4S", "QC 9S 9H")
    assert match.view(None).deck == 8 + 7


@pytest.mark.parametrize(
    "typed", ["AS AH | 9C 9C", "(AS, AH) (9C, 9C)", "AS AH; 9C 9C", "AS AH+9C 9C"]
)
def test_hands_may_be_parted_in_several_ways(typed):
    assert understand(showdown(north=TEN), "north", f"show {typed}").text == "show AS AH / 9C 9C"


@pytest.mark.parametrize(
    ("move", "reason"),
    [("show AS AH AD 9C 9C 2S", 'Put "/"'), ("show AS AH / AS AD", "AS 2 times")],
)
def test_a_hand_has_five_cards_at_most_and_shares_none(move, reason):
    assert reason in refusal(showdown(north=TEN), "north", move)


def test_a_tie_divides_the_prize_rounding_down():
    match = showdown()
    plays(match, "north pass; east show best; south show 9H 9S; west pass")
    assert points(match) == [10, 12, 12, 10]


def test_sealed_hands_are_published_together():
    match = showdown(sealed="on")
    move = understand(match, "east", "show KH KD")
    assert not move.command.public
    match.apply(move)
    assert "KH" not in heard(match, "south") + str(match.view("south"))
    plays(match, "north pass; south pass; west pass")
    assert "east shows KH KD" in heard(match, "south")


def test_best_names_the_arrangement_and_its_score():
    move = understand(table(north=TEN), "north", "best")
    assert "scores 50: AS AH AD 9C 9C (Full House, 50)" in move.command.answer()


def test_the_first_to_the_target_wins():
    match = showdown(points=195)
    plays(match, "north pass; east show best; south pass; west pass")
    assert match.result.winners == ["east"]


def test_the_last_round_ends_in_a_showdown_and_leaders_share_the_win():
    match = table(rounds="1")
    run_out_the_clock(match)
    plays(match, "north pass; east show best; south show best; west pass")
    assert match.result.winners == ["east", "south"]


def test_an_endless_table_goes_on():
    options = {"rounds": "off", "target": "off"}
    match = Match.start(Pooker(), SEATS[:2], b"seed", bots=SEATS[:2], options=options)
    assert len(list(play_out(match, 500))) == 500
    assert match.state.round > 30


def test_a_resignation_returns_the_cards_and_can_decide_a_motion():
    match = table()
    plays(match, "west offer north 5H for AS; north motion; east vote for; west resign")
    assert match.view(None).deck == 10
    assert match.awaited() == ["north", "east", "south"]
    assert match.view("north").offers == []


def test_bots_trade_with_each_other():
    match = Match.start(Pooker(), SEATS[:4], b"seed", bots=SEATS[:4])
    list(play_out(match, 5000))
    assert match.result
    assert match.dealer.balance(DEALER, "points") == 2 * match.state.trades > 0


@pytest.mark.parametrize(
    ("offer", "answer"),
    [("KS for 4S", "accept 1"), ("KS for 8H", "counter 1 4S for KS"), ("2C for KH", "decline 1")],
)
def test_a_bot_takes_a_good_offer_counters_a_near_one_and_declines_a_bad_one(offer, answer):
    match = table(north="KS 2C")
    play(match, "north", f"offer east {offer}")
    assert match.bot_move(match.questions_for("east")[0], 0).text == answer


@given(
    st.lists(st.tuples(st.sampled_from(SEATS[:3]), st.integers(0, 999)), min_size=25, max_size=60)
)
def test_cards_and_points_are_conserved_under_any_commands(steps):
    options = {"packs": "1", "cards": "9", "points": "2"}
    match = Match.start(Pooker(), SEATS[:3], b"seed", options=options)
    dealer = match.dealer
    for seat, pick in steps:
        other = dealer.left_of(seat)
        mine, theirs = (dealer.cards(name, PACK) or ["AS"] for name in (seat, other))
        offer = f"offer {other} {mine[pick % len(mine)]} for {theirs[pick % len(theirs)]}"
        moves = [offer, offer, f"accept {pick % 4}", "ready", "resign" if pick > 950 else offer]
        moves += [m for q in match.questions_for(seat) for m in examples(q.ask.commands, 6)]
        try:
            play(match, seat, moves[pick % len(moves)])
        except Refusal:
            continue
        accounts = [*SEATS[:3], DECK, DEALER]
        assert sorted(card for name in accounts for card in dealer.cards(name, PACK)) == sorted(
            PACK
        )
        assert min(points(match, *accounts)) >= 0
        assert dealer.balance(DEALER, "points") == 2 * match.state.trades
    prizes = sum(t.amount for t in dealer.effects.transfers if t.kind == "prize")
    assert sum(points(match, *SEATS[:3], DEALER)) == 3 * 2 + prizes


def test_a_bot_that_inherits_twenty_open_offers_does_not_counter():
    match = table(north="KS 2C", east="KH KD 4S 7C")
    for card in list(PACK)[:20]:
        play(match, "east", f"offer south 4S for {card}")
    plays(match, "north ready; east ready; south ready; west ready")
    play(match, "north", "offer east KS for KH")
    (question,) = match.questions_for("east")
    assert match.game.bot(match.view("east"), question.ask, None) == "decline 21"


def test_a_view_names_the_best_hands_and_what_an_offer_lacks_for_its_own_seat_only():
    match = table(north="AS AH AD 9C 9C 2S")
    play(match, "east", "offer north KH KD for 2S 2S")
    view = match.view("north")
    assert (view.best.names, view.best.score) == (["Full House"], 50)
    assert view.offers[0].lacking == ["2S"]
    assert match.view("east").offers[0].lacking == []
    assert match.view(None).best is None


@pytest.mark.parametrize("sealed", ["on", "off"])
def test_a_settled_showdown_stays_in_view_until_the_round_ends(sealed):
    match = showdown(sealed=sealed)
    plays(match, "east show KH KD; north show nothing; south show nothing")
    assert match.view(None).settled == {}
    play(match, "west", "show nothing")
    east = match.view(None).settled["east"]
    assert (east.hands, east.names, east.score) == ([["KH", "KD"]], ["Pair"], 5)
    plays(match, "north ready; east ready; south ready; west ready")
    assert match.view(None).settled == {}


def test_a_page_still_opens_when_the_game_ends_with_an_offer_open(room):
    room.start("pooker", names=["north", "east"], options={"packs": "1"})
    mine, theirs = (room.look(seat)["view"]["hand"][0] for seat in ("north", "east"))
    room.move("north", f"offer east {mine} for {theirs}")
    room.post("east", "resign")
    assert room.match.result
    for seat in ("north", "east"):
        page = room.browser.get(room.link(seat))
        assert page.status_code == 200
        assert "Withdraw" not in page.text
