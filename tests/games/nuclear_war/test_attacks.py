"""Carriers, warheads, the dial and interception, from the rule book and the rulings on it."""

import pytest

from tests.support.nuclear_war import asked, country, held, people, position, public, time_out
from tests.support.positions import heard, play, refusal


def attacked(carrier, warhead, south=None, dropped=0, **facts):
    """North has just attacked south, at a table of four."""
    north = country(queue=f"{warhead} 10mt", carrier=carrier, dropped=dropped)
    match = position(north, country(), south or country(), country(), **facts)
    play(match, "north", "place leaflets at south")
    return match


@pytest.mark.parametrize(
    ("carrier", "warhead", "kills"),
    [
        ("dart", "10mt", 2),
        ("lance", "10mt", 2),
        ("lance", "20mt", 5),
        ("condor", "50mt", 10),
        ("colossus", "10mt", 2),
        ("colossus", "100mt", 25),
    ],
)
def test_a_warhead_that_fits_starts_a_war_and_spends_its_carrier(carrier, warhead, kills):
    match = attacked(carrier, warhead, dial="0")
    assert match.view(None).war
    play(match, "south", "pass")
    assert people(match) == [50, 50, 50 - kills, 50]
    assert public(match, "north").carrier is None
    assert asked(match) == ["east place"]


@pytest.mark.parametrize(
    ("carrier", "card"),
    [("dart", "20mt"), ("lance", "50mt"), ("condor", "100mt"), ("", "10mt"), ("dart", "dome")],
)
def test_a_card_that_does_not_fit_is_discarded_with_the_carrier(carrier, card):
    match = position(country(queue=f"{card} 10mt", carrier=carrier), country())
    play(match, "north", "place leaflets")
    assert not match.view(None).war
    assert public(match, "north").carrier is None
    assert asked(match) == ["east place"]


def test_a_second_carrier_replaces_the_first_with_an_empty_load():
    match = position(country(queue="condor 10mt", carrier="condor", dropped=40), country())
    play(match, "north", "place leaflets")
    assert (public(match, "north").carrier, public(match, "north").room) == ("condor", 50)


def test_propaganda_behind_a_carrier_works_and_the_carrier_goes():
    match = position(country(carrier="condor"), country())
    play(match, "north", "place leaflets")
    assert people(match) == [55, 45]
    assert public(match, "north").carrier is None


@pytest.mark.parametrize(
    ("spin", "kills"),
    [
        *[("fails", 0), ("dud", 0), ("-2", 3), ("+1", 6), ("0", 5)],
        *[("+2", 7), ("+5", 10), ("+10", 15), ("double", 10), ("triple", 15)],
    ],
)
def test_the_dial_changes_the_toll_and_the_war_goes_on(spin, kills):
    match = attacked("lance", "20mt", dial=spin)
    play(match, "south", "pass")
    assert people(match)[2] == 50 - kills
    assert match.view(None).war


def test_triple_on_the_biggest_warhead_ends_the_game_with_no_winner():
    match = attacked("colossus", "100mt", country(people=100), dial="triple")
    play(match, "south", "pass")
    assert match.result.winners == []


@pytest.mark.parametrize(
    ("dropped", "spin", "room"), [(0, "0", 30), (20, "dud", 10), (30, "0", 0), (0, "fails", 0)]
)
def test_a_bomber_flies_on_until_it_is_empty_or_its_launch_fails(dropped, spin, room):
    match = attacked("condor", "20mt", dropped=dropped, dial=spin)
    play(match, "south", "pass")
    assert public(match, "north").room == room
    assert public(match, "north").carrier == ("condor" if room else None)


def test_a_bomber_may_attack_another_enemy_on_the_next_turn():
    match = attacked("condor", "20mt", dial="0 0")
    for _ in range(4):
        time_out(match)
    play(match, "north", "place leaflets at west")
    play(match, "west", "pass")
    assert people(match) == [50, 50, 45, 48]


def test_an_overload_discards_the_bomber_and_the_warhead():
    match = position(country(queue="20mt 10mt", carrier="condor", dropped=40), country())
    play(match, "north", "place leaflets")
    assert public(match, "north").carrier is None
    assert asked(match) == ["east place"]


def test_the_target_alone_is_asked_even_with_no_anti_missile():
    match = attacked("dart", "10mt")
    assert asked(match) == ["south intercept"]
    assert "You can't intercept" in refusal(match, "south", "intercept")
    assert "not your turn" in refusal(match, "east", "intercept")


@pytest.mark.parametrize(("card", "stops"), [("net", 1), ("fence", 2), ("wall", 3), ("dome", 4)])
def test_each_anti_missile_stops_one_more_kind_of_carrier(card, stops):
    carriers = ["dart", "lance", "condor", "colossus"]
    for carrier in carriers[:stops]:
        match = attacked(carrier, "10mt", country(card))
        play(match, "south", f"intercept with {card}")
        assert people(match)[2] == 50
        assert public(match, "north").carrier is None
    for carrier in carriers[stops:]:
        assert "stops a" in refusal(attacked(carrier, "10mt", country(card)), "south", "intercept")


def test_an_interceptor_steals_the_turn_and_play_goes_on_from_there():
    match = attacked("lance", "20mt", country("net fence dome"))
    play(match, "south", "intercept")
    assert "with Fence" in heard(match, "east")
    assert (asked(match), held(match, "south")) == (["south place"], 10)
    assert match.view(None).war
    time_out(match)
    assert asked(match) == ["west place"]


def test_an_interceptor_who_owes_a_turn_draws_the_replacement_and_loses_the_stolen_turn():
    match = attacked("dart", "10mt", country("net", lost_turns=1))
    play(match, "south", "intercept")
    assert (asked(match), held(match, "south")) == (["west place"], 9)


def test_an_anti_missile_works_from_the_deterrent_force_but_not_face_down():
    match = attacked("dart", "10mt", country(queue="net dart", deterrent="dome"))
    assert "not face down" in refusal(match, "south", "intercept net")
    play(match, "south", "intercept")
    assert public(match, "south").deterrent == []


def test_a_missed_deadline_does_not_intercept():
    match = attacked("dart", "10mt", country("net"), dial="0")
    time_out(match)
    assert people(match)[2] == 48
    assert "net" in match.view("south").own.hand
