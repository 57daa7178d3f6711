"""Final retaliation, the return of peace and the end, from the rule book and the rulings on it."""

import pytest

from service.games.nuclear_war.pairings import describe, most_damaging
from tests.support.nuclear_war import (
    asked,
    country,
    held,
    opening,
    people,
    position,
    public,
    time_out,
)
from tests.support.positions import heard, play, refusal


def east_falls(east, *others, north="", survivors=50, dial="", **east_facts):
    """North's missile has just killed east's last million."""
    attacker = country(north, "10mt radio", carrier="dart", people=survivors)
    match = position(attacker, country(east, people=1, **east_facts), *others, dial=f"0 {dial}")
    play(match, "north", "place leaflets at east")
    play(match, "east", "pass")
    return match


def all_keep(match):
    for seat in match.awaited():
        play(match, seat, "keep")


def test_nobody_loses_more_than_they_have_and_the_fallen_are_always_asked():
    match = east_falls("")
    assert "1M die. east has no people left" in heard(match, "north")
    assert asked(match) == ["east retaliate"]
    assert "no carrier with a warhead" in refusal(match, "east", "retaliate")
    time_out(match)
    assert match.result.winners == ["north"]


def test_a_country_won_by_propaganda_does_not_retaliate():
    match = position(country(), country("lance 20mt", people=3), country())
    play(match, "north", "place leaflets at east")
    assert people(match) == [53, 0, 50]
    assert asked(match) == ["south place"]


@pytest.mark.parametrize(
    ("secret", "fallen"), [("reactor", "north"), ("ferry", "north"), ("wages", "east")]
)
def test_any_secret_that_kills_gives_retaliation_even_in_the_opening(secret, fallen):
    assert asked(opening(secret, "", people=(2, 2))) == [f"{fallen} retaliate"]


def test_the_opening_goes_on_after_a_fall_and_an_interceptor_starts():
    match = opening("reactor dart 10mt", "harvest", "net", people=(5, 50, 50))
    play(match, "north", "retaliate at south")
    play(match, "south", "intercept")
    assert people(match) == [0, 55, 50]
    assert (asked(match), held(match, "south")) == (["east open", "south open"], 8)
    time_out(match)
    time_out(match)
    assert (asked(match), held(match, "south")) == (["south place"], 10)


def test_the_unplayed_secrets_of_the_fallen_are_discarded():
    match = opening("blight", "dam", "", people=(50, 5, 50))
    play(match, "north", "target east")
    play(match, "east", "pass")
    assert people(match) == [50, 0, 50]
    assert asked(match) == ["north open", "south open"]


def test_a_secret_that_kills_ends_its_holders_turn():
    table = [country(), country(), country(people=5)]
    match = position(*table, deck="dam", discards="radio " * 60)
    play(match, "north", "target south")
    play(match, "south", "pass")
    assert asked(match) == ["east place"]


def test_retaliation_uses_the_hand_the_deterrent_the_queue_and_the_face_up_carrier():
    mat = {"queue": "50mt 10mt", "deterrent": "colossus", "carrier": "dart"}
    match = east_falls("lance 20mt", dial="0 0 0", **mat)
    play(match, "east", "retaliate colossus 50mt, lance 20mt, dart 10mt")
    assert "Colossus with 50Mt; Lance with 20Mt; Dart with 10Mt" in heard(match, "north")
    for left in (40, 35, 33):
        play(match, "north", "pass")
        assert people(match)[0] == left
    assert match.result.winners == ["north"]


@pytest.mark.parametrize(
    ("pairings", "reason"),
    [
        ("dart 20mt", "10Mt at most"),
        ("lance 10mt 10mt", "one warhead only"),
        ("lance", "needs a warhead"),
        ("10mt", "Name each carrier"),
        ("lance leaflets", "neither a carrier nor a warhead"),
        ("colossus 10mt", "don't hold Colossus"),
        ("lance 20mt / condor 20mt", "only 1"),
        ("condor 20mt 10mt", "dropped 30Mt already"),
    ],
)
def test_a_wrong_pairing_is_refused_with_the_reason(pairings, reason):
    match = east_falls("dart lance 10mt 10mt 20mt", carrier="condor", dropped=30)
    assert reason in refusal(match, "east", f"retaliate {pairings}")


def test_a_fresh_bomber_takes_a_full_load_beside_one_that_has_flown():
    match = east_falls("condor 50mt 20mt", carrier="condor", dropped=30)
    play(match, "east", "retaliate 50mt on condor, 20mt on condor")
    assert "Condor with 50Mt; Condor with 20Mt" in heard(match, "north")


@pytest.mark.parametrize(
    ("cards", "dropped", "best"),
    [
        ("condor 50mt 20mt 20mt 10mt", 0, ["Condor with 20Mt, 20Mt and 10Mt"]),
        ("colossus lance 20mt 100mt", 0, ["Colossus with 100Mt", "Lance with 20Mt"]),
        ("condor 50mt 20mt 10mt", 40, ["Condor with 10Mt"]),
        ("dart 20mt", 0, []),
    ],
)
def test_the_most_damaging_pairing_is_found(cards, dropped, best):
    assert list(map(describe, most_damaging(cards.split(), dropped))) == best


def test_a_missed_retaliation_fires_everything_at_the_killer():
    match = east_falls("lance 20mt 10mt", country(), dial="0")
    time_out(match)
    play(match, "north", "pass")
    assert people(match) == [45, 0, 50]


def test_targets_are_named_one_at_a_time_or_all_at_once():
    match = east_falls("condor 10mt 10mt 10mt", country(), dial="0 0 0")
    play(match, "east", "retaliate")
    play(match, "east", "target north")
    play(match, "north", "pass")
    play(match, "east", "concentrate on south")
    play(match, "south", "pass all")
    assert people(match) == [48, 0, 46]
    assert asked(match) == ["north replace", "south replace"]


def test_a_bomber_that_is_shot_down_takes_its_load_with_it():
    match = east_falls("condor 20mt 20mt", north="wall")
    play(match, "east", "retaliate")
    play(match, "north", "intercept")
    assert people(match) == [50, 0]
    assert match.result.winners == ["north"]


def test_the_last_interceptor_plays_and_the_others_wait_for_their_cards():
    match = east_falls("dart dart 10mt 10mt", country("net"), country("dome"))
    play(match, "east", "retaliate")
    for seat in ("south", "west"):
        play(match, "east", f"target {seat}")
        play(match, seat, "intercept")
    all_keep(match)
    assert asked(match) == ["west place"]
    assert [held(match, seat) for seat in ("south", "west")] == [8, 10]


def test_an_interceptor_who_then_falls_does_not_get_the_turn():
    others = country("net", people=1), country()
    match = east_falls("dart lance 10mt 20mt", *others, dial="0")
    play(match, "east", "retaliate dart 10mt / lance 20mt at south")
    play(match, "south", "intercept")
    play(match, "south", "pass")
    play(match, "south", "retire")
    all_keep(match)
    assert asked(match) == ["west place"]


def test_a_chain_goes_in_order_of_death_and_peace_waits_for_its_end():
    others = country(people=1), country(people=1), country()
    match = east_falls("dart dart 10mt 10mt", *others, dial="0 0")
    play(match, "east", "retaliate at west")
    play(match, "west", "pass")
    assert "west is not" in refusal(match, "east", "target west")
    play(match, "east", "target south")
    play(match, "south", "pass")
    for seat in ("west", "south"):
        assert asked(match) == [f"{seat} retaliate"]
        assert match.view(None).war
        play(match, seat, "pass")
    assert not match.view(None).war


def test_a_retaliation_that_destroys_the_last_country_leaves_no_winner():
    match = east_falls("lance 20mt", survivors=5, dial="0")
    play(match, "east", "retaliate")
    play(match, "north", "pass")
    assert match.result.winners == []


def test_one_million_is_enough_to_win():
    match = east_falls("lance 20mt", survivors=6, dial="0")
    play(match, "east", "retaliate")
    play(match, "north", "pass")
    assert match.result.winners == ["north"]


def test_at_peace_all_may_replace_their_face_down_cards_but_not_a_carrier():
    match = east_falls("", country("newsreel", "10mt 20mt", carrier="condor"))
    play(match, "east", "pass")
    assert asked(match) == ["north replace", "south replace"]
    play(match, "south", "replace newsreel 10mt")
    time_out(match)
    assert match.view("north").own.queue == ["radio", "leaflets"]
    assert "20mt" in match.view("south").own.hand
    assert public(match, "south").carrier == "condor"
    play(match, "south", "place leaflets")
    assert people(match) == [25, 0, 75]


def test_a_fallen_player_does_not_win_when_the_others_resign():
    match = position(country(), country(people=0, out=True), country())
    play(match, "north", "resign")
    assert match.result.winners == ["south"]


def test_nobody_has_to_outlast_a_country_whose_player_resigned():
    match = east_falls("", country())
    play(match, "south", "resign")
    assert not match.result
    play(match, "east", "pass")
    assert match.result.winners == ["north"]


def test_each_carrier_is_offered_the_loads_that_it_has_room_for():
    match = east_falls("dart 20mt 10mt 10mt 50mt", carrier="condor", dropped=30)
    condor, dart = match.view("east").own.launchers
    assert condor.loads == [["20mt"], ["10mt"], ["10mt", "10mt"]]
    assert (condor.deadliest, dart.loads, dart.deadliest) == (["20mt"], [["10mt"]], ["10mt"])


def test_an_unplayed_secret_is_not_offered_for_a_retaliation():
    match = opening("blight", "dam dart 10mt", people=(50, 5))
    assert "dam" not in match.questions[0].ask.commands[0].slots[0].options


def test_the_dial_shows_everyone_its_latest_result_and_the_real_toll():
    strike = east_falls("").view(None).last_strike
    assert (strike.attack.target, strike.spin, strike.killed) == ("east", "no fallout", 1)
