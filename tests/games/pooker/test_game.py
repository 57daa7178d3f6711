"""Rounds and Showdowns, from the Pooker proposal and the rulings on it."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from service.engine import CLOCK, DEALER, DECK, PACK, Refusal
from service.engine.bots import play_out
from service.engine.examples import examples
from service.engine.match import Match
from service.games.pooker.game import Pooker
from tests.support.pooker import TEN, hand, plays, points, run_out_the_clock, showdown, table
from tests.support.positions import SEATS, heard, play, refusal, understand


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
    assert "The Motion fails" in heard(match, "north")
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
    assert [question.key for question in match.questions_for(CLOCK)] == ["round1-1"]


def test_a_declarer_must_show_two_cards_and_by_default_shows_the_best():
    match = table(north=TEN)
    play(match, "north", "declare")
    for move in ("show nothing", "show AS"):
        assert "two cards or more" in refusal(match, "north", move)
    run_out_the_clock(match)
    assert points(match) == [60, 10, 10, 10]
    # The round's time has run out too, so a card has been dealt.
    assert {"KH", "KD", "4S"} < set(hand(match, "east").split())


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


@pytest.mark.slow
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
@pytest.mark.slow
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
