"""What is told as a resolution or a loss, what is warned of, and what the bot advises."""

import pytest

from service.engine.match import Match
from service.games.nuclear_war.game import NuclearWar
from tests.support.nuclear_war import country, position
from tests.support.positions import SEATS, play
from tests.support.stakes import warnings, weighty


def attacked(defender, dial="+5"):
    match = position(country("", "20mt radio", carrier="lance"), defender, country(), dial=dial)
    play(match, "north", "place leaflets at east")
    return match


def test_an_attack_is_one_event_and_only_its_victim_learns_what_is_left():
    match = attacked(country(people=43))
    play(match, "east", "pass")
    war, attack = weighty(match, "south", "resolution")
    assert war.startswith("north starts a war.")
    assert attack == "north attacks east with 20Mt on a Lance. The dial: fallout adds 5M. 10M die."
    assert weighty(match, "east", "loss") == [
        "You lose 10 million to north's 20Mt warhead, and have 33 million left."
    ]
    assert not any("33" in text for text in weighty(match, "north", "resolution", "loss", "gain"))


def test_an_interception_names_the_attack_and_the_defense():
    match = attacked(country("fence"))
    play(match, "east", "intercept")
    shot = "east shoots down north's 20Mt on a Lance with Fence. Nobody is hurt."
    assert shot in weighty(match, "south", "resolution")
    assert weighty(match, "north", "loss") == ["Your 20Mt warhead is shot down by east."]


def test_a_country_destroyed_by_a_secret_is_told_what_it_cost():
    match = position(country("blight"), country(people=21), country())
    play(match, "north", "target east")
    assert weighty(match, "east", "loss") == [
        "You lose 21 million to the Top Secret Wheat Blight, and your country has fallen."
    ]
    assert weighty(match, "south", "resolution") == [
        "north plays the Top Secret Wheat Blight, and east loses 21M. "
        "east has no people left, and is out."
    ]


def test_propaganda_is_a_gain_to_one_and_a_loss_to_the_other():
    match = position(country("", "radio radio"), country())
    play(match, "north", "place leaflets")
    assert "gain 10 million" in weighty(match, "north", "gain")[0]
    assert "have 40 million left" in weighty(match, "east", "loss")[0]


@pytest.mark.parametrize(("hand", "is_warned"), [("fence", True), ("net", False), ("", False)])
def test_passing_is_warned_of_only_with_an_anti_missile_that_would_work(hand, is_warned):
    assert ("pass" in warnings(attacked(country(hand)), "east")) == is_warned


@pytest.mark.parametrize(
    ("queue", "war", "card", "word"),
    [
        ("leaflets leaflets", False, "20mt", "no carrier"),
        ("leaflets dart", False, "20mt", "too heavy"),
        ("leaflets lance", False, "20mt", "fits"),
        ("leaflets lance", False, "radio", "no attack"),
        ("leaflets leaflets", True, "radio", "not in war"),
        ("lance 20mt", False, "radio", "not in war"),
        ("leaflets leaflets", False, "dome", "wasted"),
        ("leaflets leaflets", False, "dart", "no warhead"),
        ("condor 50mt", True, "20mt", "no carrier"),
        ("condor 20mt", True, "20mt", "fits"),
        ("leaflets leaflets", False, "radio", None),
        ("leaflets leaflets", False, "lance", None),
    ],
)
def test_a_card_is_marked_with_what_would_become_of_it(queue, war, card, word):
    match = position(country("20mt radio dome dart lance", queue), country(), war=war)
    mark = match.questions[0].ask.commands[0].slots[0].outlook.mark(card)
    assert (mark and mark.word) == word


def test_the_bot_opens_with_propaganda_or_a_loaded_carrier_whenever_it_can():
    carries = {"dart": 10, "lance": 20, "condor": 50, "colossus": 100}
    propaganda = {"leaflets", "radio", "newsreel"}

    def is_sound(first, second):
        loaded = second.endswith("mt") and int(second[:-2]) <= carries.get(first, 0)
        return loaded or first in propaganda

    for number in range(30):
        match = Match.start(NuclearWar(), SEATS[:2], b"opening %d" % number)
        for question in (q for q in match.questions if q.ask.name == "open"):
            hand, move = match.view(question.ask.seat).own.hand, match.bot_move(question, 0)
            could = any(is_sound(first, second) for first in hand for second in hand)
            assert is_sound(move["first"], move["second"]) == could


@pytest.mark.parametrize(("secret", "move"), [("ferry", "target south"), ("dam", "target east")])
def test_the_bot_harms_the_strongest_and_gives_to_the_weakest(secret, move):
    match = position(country(secret), country(change=5), country(change=-5))
    assert match.bot_move(match.questions[0], 0).text == move
