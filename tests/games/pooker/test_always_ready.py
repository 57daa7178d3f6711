"""The standing order `always ready`."""

from datetime import timedelta

import pytest
from freezegun import freeze_time

ENDLESS = {"rounds": "off", "target": "off"}


def readiness(room):
    state = room.match.state
    return state.round, sorted(state.ready)


@pytest.mark.slow
def test_the_order_says_ready_now_and_in_every_round(room):
    room.start("pooker", names=["north", "east"])
    assert '"always ready"' in room.reply("north", "always ready").text
    assert readiness(room) == (1, ["north"])
    room.move("east", "ready")
    assert readiness(room) == (2, ["north"])
    assert room.moves()[-1] == ("north", "order", "ready")
    assert "Round 2 begins" in room.latest("north").text


@pytest.mark.parametrize("command", ["never ready", "forget ready", "forget"])
def test_the_order_can_be_ended(room, command):
    room.start("pooker", names=["north", "east"])
    room.reply("north", "always ready")
    room.reply("north", command)
    room.move("east", "ready")
    assert readiness(room) == (2, [])


@pytest.mark.parametrize(
    ("names", "bots", "dealer"),
    [(["north"], 1, "house"), (["north", "east"], 1, "house"), (["north", "south"], 1, "south")],
)
@pytest.mark.slow
def test_when_everybody_is_always_ready_a_person_or_the_clock_ends_each_round(
    room, names, bots, dealer
):
    with freeze_time("2027-01-01") as time:
        # From one card, four rounds give no bot a hand with which to call for a Showdown.
        options = {**ENDLESS, "dealer": dealer, "cards": "1"}
        room.start("pooker", names=names, bots=bots, options=options)
        for name in (name for name in names if name != dealer):
            room.reply(name, "always ready")
        assert readiness(room) == (2, ["bot1"])
        room.move("north", "ready")
        assert readiness(room) == (3, ["bot1"])
        time.tick(timedelta(days=2, hours=1))
        room.sweep()
        assert room.match.state.round == 4


def test_a_waiting_offer_does_not_show_in_the_order_and_outlasts_the_round(room):
    room.start("pooker", names=["north", "east"], options={"packs": "1"})
    mine, theirs = (room.look(seat)["view"]["hand"][0] for seat in ("north", "east"))
    room.reply("north", "always ready")
    room.move("east", f"offer north {theirs} for {mine}")
    room.move("east", "ready")
    assert readiness(room) == (2, ["north"])
    room.reply("north", "accept 1")
    assert theirs in room.look("north")["view"]["hand"]


def test_the_order_neither_votes_nor_shows(room):
    room.start("pooker", names=["north", "east"])
    room.reply("north", "always ready")
    room.move("east", "motion")
    assert room.match.awaited() == ["north"]
    room.reply("north", "vote for")
    assert room.match.awaited() == ["north", "east"]
