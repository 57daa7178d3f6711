"""What is told when something is decided, and the deadlines that the rulings give a Showdown."""

from datetime import timedelta

import pytest
from freezegun import freeze_time

from service.engine import CLOCK
from service.engine.match import Match
from service.games import find_game
from service.notify.summaries import summary_of
from tests.support.pooker import TEN, plays, showdown, table
from tests.support.positions import SEATS


def weighty(match, seat):
    events = [e for e in match.dealer.effects.events if {seat, "*"} & set(e.audience)]
    return [(event.weight, event.text) for event in events if event.weight]


@pytest.mark.parametrize(
    ("votes", "told"),
    [
        ("east vote for; south vote for", "passes, with 3 of 4 players for it,"),
        ("east vote no; south vote no", "fails, with 1 of 4 players for it and 2 against."),
    ],
)
def test_a_motion_is_decided_with_its_count(votes, told):
    match = table()
    plays(match, f"north motion; {votes}")
    ((weight, text),) = weighty(match, "west")
    assert weight == "resolution"
    assert told in text


def test_a_showdown_names_its_winner_the_hands_every_score_and_each_cost():
    match = showdown(north=TEN)
    match.take_effects()
    plays(match, "north show AS AH AD 9C 9C; east show KH KD; south pass; west pass")
    result = (
        "The Showdown is over. north wins 50 points with Full House. "
        "Scores: north 50, east 5. The rest showed nothing."
    )
    assert weighty(match, "south") == [("resolution", result)]
    assert weighty(match, "north")[1:] == [
        ("gain", "You win 50 points, and have 60. You give up the 5 cards that you showed.")
    ]
    assert weighty(match, "east")[1:] == [
        ("loss", "You lose the 2 cards that you showed, and have 1 left.")
    ]


def test_a_trade_tells_each_side_its_cards_and_its_fee():
    match = table(points=2)
    plays(match, "north offer east AS for KH; east accept 1")
    told = "You give north KH, and get AS. The fee leaves you 1 point."
    assert weighty(match, "east") == [("gain", told)]
    assert weighty(match, "south") == []


def test_an_ending_gives_everyones_points():
    match = showdown(points=195)
    plays(match, "north pass; east show KH KD; south pass; west pass")
    told = "Final points: east 200, north 195, south 195, west 195."
    assert weighty(match, "west")[-1] == ("resolution", told)


def test_keeping_cards_that_could_win_the_last_showdown_is_warned_of():
    def warning(match, seat):
        return match.questions_for(seat)[0].ask.commands[1].warning

    last = table(rounds="1")
    plays(last, "north ready; east ready; south ready; west ready")
    assert "Your cards score 5 now" in warning(last, "east")
    assert not warning(last, "north")
    assert not warning(showdown(), "east")


def test_the_first_words_give_the_object_and_every_score():
    summary = summary_of(find_game("pooker"))
    assert "first to 200 wins" in summary
    for score in ("pair scores 5", "two pair 15", "three of a kind 25", "straight 35", "flush 40"):
        assert score in summary
    for score in ("full house 50", "four of a kind 60", "straight flush 70", "five of a kind 80"):
        assert score in summary


@pytest.mark.slow
@pytest.mark.parametrize("hours_in_showdown", [1, 30])
def test_a_round_ends_at_its_deadline_or_else_with_the_showdown(room, hours_in_showdown):
    def wait(hours):
        time.tick(timedelta(hours=hours))
        room.sweep()

    with freeze_time("2027-01-01") as time:
        room.start("pooker", names=["north", "east"], options={"cards": "10", "target": "off"})
        wait(24)
        room.move("north", "declare")
        assert room.look("east")["asks"][0]["due"] == "2027-01-04T00:00:00Z"
        wait(hours_in_showdown)
        room.move("north", "show best")
        assert room.match.state.round == 1
        room.move("east", "show nothing")
        if hours_in_showdown < 24:
            wait(22)
            assert room.match.state.round == 1
            wait(1.5)
        assert room.match.state.round == 2


def test_version_1_still_times_the_round_afresh_after_a_showdown():
    match = Match.start(find_game("pooker", 1), SEATS[:2], b"seed", options={"cards": "10"})
    (before,) = match.questions_for(CLOCK)
    plays(match, "north declare")
    assert not match.questions_for(CLOCK)
    plays(match, "north show best; east show nothing")
    assert match.questions_for(CLOCK)[0].key != before.key
