"""What stays at the top of a player's page, whatever the bots do next."""

import pytest

from benchmarks.holdem_length import AgainstBots
from service.engine import EVERYONE
from service.tables.events import SeenEvent
from service.web.news import news_of
from tests.support.bunkers import at_the_showdown, in_turn, position, to_act
from tests.support.positions import heard

DEEDS = ("nukes", "calls for Intel", "runs a Background Check", "persuades", "proposes", "takes no")


def screens(trial):
    """Each time that north is asked, and at the end: all that is new, and what of it is shown."""
    fresh = []
    for _ in trial.moments():
        if trial.log and trial.log[-1].seat == "north":
            fresh = []
        fresh += [
            SeenEvent("", event.text, False, weight=event.weight, facts=event.facts)
            for event in trial.effects.events
            if {EVERYONE, "north"} & set(event.audience)
        ]
        if trial.match.result or trial.match.awaited() == ["north"]:
            yield fresh, [item.event for item in news_of(fresh, fresh).items if not item.folded]


@pytest.mark.slow
@pytest.mark.parametrize("size", [4, 6])
def test_every_showdown_is_on_the_next_screen_with_what_its_winner_did(size):
    showdowns = 0
    for number in range(14):
        for fresh, shown in screens(AgainstBots(size, number, ("bot", "default")[number % 2])):
            for event in fresh:
                showdowns += bool(event.facts)
                is_deed = event.text.partition(" ")[2].startswith(DEEDS)
                if event.facts or is_deed or event.text.startswith(("The vote", "Your home, ")):
                    assert event in shown, (number, event.text, [each.text for each in shown])
    assert showdowns >= 50


def test_a_vote_that_passes_has_its_count_and_the_ending_its_reason():
    match = to_act(roles="KS QS JS KD")
    in_turn(match, "propose launch", "vote no", "vote yes", "vote yes")
    verdict = (
        "The missiles have been launched. north, south and west win, each as a Hawk or a Moderate"
        " who voted for it."
    )
    assert f"The vote to launch passes, 3 to 1.\n{verdict}\n" in heard(match, "east")
    assert "You lose the game, as a Dove." in heard(match, "east")
    assert "You win the game, as a Moderate." in heard(match, "south")
    assert match.view(None).verdict == verdict


def test_a_failed_vote_is_counted_for_its_proposer_and_reads_the_same_to_others():
    told = set()
    for ballot, count in (("no", "1 to 3"), ("yes", "2 to 2")):
        match = to_act()
        in_turn(match, "propose launch", "vote no", "vote no", f"vote {ballot}")
        assert f"You count the ballots, {count}." in heard(match, "north")
        told.add(heard(match, "east"))
    assert len(told) == 1


def test_the_states_that_a_round_of_discards_cost_are_told_together():
    match = position()
    in_turn(match, "discard AS AH Utah Iowa", "keep", "discard 8D Idaho")
    while match.questions[0].ask.name == "discard":
        match.apply(match.default_move(match.questions[0]))
    assert "Lost to discards: Idaho, Iowa and Utah. 47 states are left." in heard(match, "east")


def warned(match):
    return [command.verb for command in match.questions[0].ask.commands if command.warning]


def test_only_what_throws_something_away_asks_first():
    match = at_the_showdown("KH QD 9C 5S 7D")
    assert warned(match) == ["fold"]
    in_turn(match, "reveal")
    assert warned(match) == []
    assert warned(to_act()) == ["pass"]
    assert warned(to_act(surviving=["Iowa", "Utah"])) == ["nuke", "pass"]
    assert warned(position()) == []
    assert warned(position(surviving=["Iowa", "Utah"])) == ["discard"]
