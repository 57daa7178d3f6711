"""A small game that has all that the engine must carry, played through `Match`."""

from dataclasses import dataclass, field
from datetime import timedelta

import pytest

from service.engine import (
    BANK,
    CLOCK,
    EVERYONE,
    Ask,
    Choice,
    Command,
    Game,
    Number,
    Refusal,
    Text,
    ask,
    ask_each,
)
from service.engine.match import Match
from service.engine.refusals import Stale
from tests.support.positions import heard, play, refusal


@dataclass
class Minutes:
    gifts: int = 0
    tallies: list[int] = field(default_factory=list)


class Club(Game):
    """Members give each other points, subject to a refusal, until the clock calls a vote."""

    name = title = "club"
    min_players, max_players = 2, 4
    verbs = ("give", "vote", "take", "refuse")
    state_type = Minutes

    def setup(self, dealer):
        for seat in dealer.seats:
            dealer.transfer(BANK, seat, "points", 3, "deal")
        return Minutes()

    def turn(self, state, dealer):
        timer = Ask(CLOCK, "recess", "", [Command("call", "")], "call", timedelta(hours=1))
        move = yield [timer, *(self.floor(dealer, seat) for seat in dealer.seats)]
        if move and move.verb == "give":
            offer = [Command("take", ""), Command("refuse", "")]
            answer = yield from ask(lambda: Ask(move["member"], "gift", "", offer, "refuse"))
            if answer.verb == "take":
                dealer.transfer(move.seat, answer.seat, "points", move["points"], "gift")
                state.gifts += 1
        elif move:
            slots = [Choice("side", ["yes", "no"]), Text("note", private=True, optional=True)]
            vote = [Command("vote", "", slots)]
            ballots = yield from ask_each(
                dealer.seats, lambda s: Ask(s, "vote", "", vote, "vote no")
            )
            for ballot in ballots.values():
                dealer.tell(f"{ballot.seat} voted.", to="north", note=ballot.note)
            state.tallies.append(sum(ballot["side"] == "yes" for ballot in ballots.values()))
            dealer.tell(f"The die shows {dealer.dice('die').below(10**9)}.", to=EVERYONE)

    def floor(self, dealer, seat):
        others = [other for other in dealer.seats if other != seat]
        slots = [Choice("member", others), Number("points", 1, dealer.balance(seat, "points"))]
        return Ask(seat, "floor", "", [Command("give", "", slots, final=False)])

    def view(self, state, dealer, seat):
        return Minutes(state.gifts, state.tallies)

    def join(self, state, dealer, seat):
        dealer.transfer(BANK, seat, "points", 1, "deal")


@pytest.fixture
def match():
    return Match.start(Club(), ["north", "east", "south"], b"seed")


def keys(match):
    return {question.ask.seat: question.key for question in match.questions}


def call_the_vote(match):
    match.apply(match.default_move(match.questions_for(CLOCK)[0]))


def test_open_play_owes_nobody_an_answer(match):
    assert match.awaited() == []
    assert list(keys(match)) == [CLOCK, "north", "east", "south"]


def test_an_interrupt_resumes_the_turn_where_it_stopped(match):
    play(match, "north", "give east 2")
    assert keys(match) == {"east": "gift-2"}
    play(match, "east", "take")
    assert [match.dealer.balance(seat, "points") for seat in ("north", "east")] == [1, 5]


def test_a_ballot_keeps_its_key_while_others_vote(match):
    call_the_vote(match)
    before = keys(match)
    play(match, "east", "vote yes")
    assert keys(match) == {"north": before["north"], "south": before["south"]}


def test_a_key_never_recurs(match):
    seen = []
    for _ in range(3):
        call_the_vote(match)
        seen.append(keys(match)["north"])
        for seat in match.awaited():
            play(match, seat, "vote no")
    assert len(set(seen)) == 3


def test_an_answer_to_an_old_question_does_not_answer_the_new_one(match):
    call_the_vote(match)
    with pytest.raises(Stale):
        match.understand("north", "vote yes", ["floor-1"])
    assert match.understand("north", "say hello", ["floor-1"]).text == "say hello"


def test_a_move_out_of_turn_says_who_is_awaited(match):
    play(match, "north", "give east 2")
    assert refusal(match, "south", "take") == "It is not your turn: the table is waiting for east."


def test_a_private_note_stays_out_of_the_move_and_reaches_its_reader_alone(match):
    call_the_vote(match)
    move = match.understand("east", "vote yes: for a price", [keys(match)["east"]])
    assert move.text == "vote yes"
    match.apply(move)
    play(match, "north", "vote no")
    play(match, "south", "vote no")
    assert "east voted. for a price" in heard(match, "north")
    assert "price" not in heard(match, "south")


def test_a_seat_can_join_in_the_middle_of_a_turn(match):
    play(match, "north", "give east 2")
    match.join("west")
    assert keys(match) == {"east": "gift-2"}
    play(match, "east", "refuse")
    assert "west" in keys(match)
    with pytest.raises(Refusal, match="table is full"):
        match.join("fifth")


def test_a_checkpoint_and_the_moves_since_give_the_same_game(match):
    play(match, "north", "give east 2")
    play(match, "east", "take")
    call_the_vote(match)
    play(match, "east", "vote yes")
    assert match.since == 2

    twin = Match.resume(Club(), match.checkpoint, b"seed")
    call_the_vote(twin)
    play(twin, "east", "vote yes")
    assert keys(twin) == keys(match)
    for either in (match, twin):
        either.take_effects()
        play(either, "north", "vote yes")
        play(either, "south", "vote no")
    assert twin.state == match.state == Minutes(gifts=1, tallies=[2])
    assert twin.take_effects() == match.take_effects()


def test_the_last_seat_not_to_resign_wins(match):
    play(match, "north", "resign")
    assert not match.result
    play(match, "south", "resign")
    assert match.result.winners == ["east"]
    assert match.questions == []


def test_rules_that_overdraw_an_account_raise(match):
    with pytest.raises(ValueError, match="does not hold"):
        match.dealer.transfer("north", "east", "points", 4, "gift")


def test_rules_that_never_ask_raise_instead_of_hanging():
    class Endless(Club):
        def turn(self, state, dealer):
            yield from ()

    with pytest.raises(RuntimeError, match="asked nobody"):
        Match.start(Endless(), ["north", "east"], b"seed")
