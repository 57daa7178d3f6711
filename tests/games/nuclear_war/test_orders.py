"""Standing orders, at a table whose position is set up by hand."""

from datetime import timedelta

import pytest

from tests.support.nuclear_war import asked, country, seat_at
from tests.support.room import run

LOADED = {"queue": "10mt radio", "carrier": "dart"}


def ordered(room, seat):
    return [move for actor, via, move in room.moves() if actor == seat and via != "link"]


@pytest.mark.parametrize(
    ("order", "hand", "answer"),
    [
        ("always", "dome", "intercept"),
        ("always", "", "pass"),
        ("never", "dome", "pass"),
        ("never", "", "pass"),
    ],
)
@pytest.mark.slow
def test_an_order_answers_an_attack_at_once_holder_or_not(room, monkeypatch, order, hand, answer):
    seat_at(room, monkeypatch, country(**LOADED), country(hand), country())
    room.post("east", f"{order} intercept")
    room.move("north", "place leaflets at east")
    assert ordered(room, "east") == [answer]
    assert asked(room.match) == ["east place"]


@pytest.mark.slow
def test_targets_aim_a_secret_and_a_card_that_is_turned_up(room, monkeypatch):
    seat_at(room, monkeypatch, country(), country(), country(), deck="dam", discards="radio " * 60)
    room.post("north", "targets south east")
    room.move("north", "place leaflets")
    assert ordered(room, "north") == ["target south", "target south"]
    assert room.look("south")["view"]["own"]["population"] == 50 - 10 - 5


def test_targets_fire_a_retaliation_down_the_list(room, monkeypatch):
    east = country("dart dart 10mt 10mt", people=1)
    table = country(**LOADED), east, country(), country(people=1)
    seat_at(room, monkeypatch, *table, dial="0 0 0")
    room.post("east", "targets west south")
    room.move("north", "place leaflets at east")
    room.move("east", "pass")
    room.move("west", "pass")
    assert ordered(room, "east") == ["retaliate at west", "concentrate south"]
    assert asked(room.match) == ["south intercept"]


def test_targets_retire_a_country_with_nothing_to_fire(room, monkeypatch):
    seat_at(room, monkeypatch, country(**LOADED), country(people=1), country(), dial="0")
    room.post("east", "targets south")
    room.move("north", "place leaflets at east")
    room.move("east", "pass")
    assert asked(room.match) == ["north replace", "south replace"]


def test_a_turn_that_times_out_aims_where_the_player_has_ordered(room, monkeypatch, time):
    seat_at(room, monkeypatch, country(**LOADED), country(), country())
    assert room.look("north")["asks"][0]["default"].endswith("at east")
    assert ' at south" is played for you' in room.reply("north", "targets south east").text
    time.tick(timedelta(days=2))
    room.sweep()
    assert asked(room.match) == ["south intercept"]
    assert run("audit").exit_code == 0
