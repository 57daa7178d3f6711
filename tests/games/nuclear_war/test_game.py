"""The cards, the opening and the turn. Figures come from the rule book and the rulings on it."""

import pytest

from service.audit.verify import verify
from service.engine import Dice
from service.engine.examples import examples
from service.engine.match import Match
from service.games.nuclear_war import cards
from service.games.nuclear_war.game import NuclearWar
from service.rendering import rules_text
from tests.support.exports import saved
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
from tests.support.positions import SEATS, heard, play, refusal, understand


def test_the_deck_is_the_classic_hundred():
    kinds = [cards.WARHEADS, cards.CARRIERS, cards.ANTI_MISSILES, cards.PROPAGANDA, cards.SECRETS]
    assert [sum(card.copies for card in kind.values()) for kind in kinds] == [34, 27, 4, 20, 15]
    assert sum(secret.copies for secret in cards.SECRETS.values() if secret.top) == 5
    assert [spin.percent for spin in cards.DIAL] == [5, 5, 13, 13, 14, 14, 13, 13, 5, 5]


@pytest.mark.parametrize(("players", "dealt"), [(2, 15), (3, 10), (4, 8), (5, 7), (6, 6), (7, 6)])
def test_the_population_deal_depends_on_the_number_of_players(players, dealt, monkeypatch):
    monkeypatch.setattr("service.games.nuclear_war.population.POPULATION_CARDS", [1] * 48)
    match = Match.start(NuclearWar(), SEATS[:players], b"seed")
    assert f"You have {dealt}M people" in heard(match, "north")


def test_eight_players_share_all_the_population_cards():
    transfers = Match.start(NuclearWar(), SEATS, b"seed").take_effects().transfers
    assert sum(t.amount for t in transfers if t.kind == "census") == 12 + 28 + 65 + 60 + 75


def test_any_seat_may_be_drawn_to_go_first():
    firsts = {Match.start(NuclearWar(), SEATS[:3], bytes([n])).state.player for n in range(30)}
    assert firsts == set(SEATS[:3])


def test_opening_secrets_go_round_the_table_before_anyone_places():
    match = opening("border", "wages", "")
    assert asked(match) == ["north target"]
    play(match, "north", "target south")
    assert asked(match) == ["east target"]
    time_out(match)
    assert people(match) == [55, 52, 43]
    assert asked(match) == ["north open", "east open", "south open"]
    assert [held(match, seat) for seat in SEATS[:3]] == [9, 9, 9]


@pytest.mark.parametrize(
    ("secret", "after", "lost_turns"),
    [
        ("harvest", [55, 50], [0, 0]),
        ("ferry", [48, 52], [0, 0]),
        ("wages", [52, 48], [0, 0]),
        ("fair", [52, 48], [0, 0]),
        ("border", [55, 45], [0, 0]),
        ("ciphers", [50, 50], [0, 1]),
        ("banquet", [50, 50], [0, 1]),
        ("keys", [50, 50], [1, 0]),
        ("reactor", [40, 50], [0, 0]),
        ("dam", [50, 40], [0, 0]),
        ("blight", [50, 25], [0, 0]),
    ],
)
def test_each_secret_takes_effect_and_a_lone_enemy_needs_no_question(secret, after, lost_turns):
    match = opening(secret, "")
    assert people(match) == after
    assert [public(match, seat).lost_turns for seat in SEATS[:2]] == lost_turns
    assert asked(match) == ["north open", "east open"]


@pytest.mark.parametrize("secret", ["fair", "banquet"])
def test_two_secrets_do_nothing_in_war(secret):
    match = position(country(), country(), country(), deck=secret, discards="radio " * 30, war=True)
    assert "It does nothing in war." in heard(match, "east")
    assert people(match) == [50, 50, 50]
    assert asked(match) == ["north place"]


def test_a_drawn_secret_is_played_and_replaced_from_the_shuffled_discards():
    match = position(country(), country(), deck="harvest", discards="radio " * 30)
    assert people(match) == [55, 50]
    assert "radio" in match.view("north").own.hand
    assert held(match, "north") == 10


@pytest.mark.parametrize(
    ("players", "options", "deck"),
    [(6, {}, 30), (7, {}, 29), (7, {"recycle": "on"}, 30), (2, {"recycle": "off"}, 29)],
)
def test_above_six_players_played_secrets_stay_out(players, options, deck):
    table = [country()] * players
    match = position(*table, deck="harvest", discards="radio " * 30, options=options)
    assert match.view(None).deck == deck


def test_a_hands_gains_are_played_before_its_losses():
    assert people(opening("reactor harvest", "", people=(8, 50))) == [3, 50]


def test_cards_are_turned_up_in_the_order_in_which_they_were_placed():
    match = opening("radio lance 20mt", "")
    assert "only one Radio" in refusal(match, "north", "place radio radio")
    play(match, "east", "place leaflets leaflets")
    play(match, "north", "place radio, then lance")
    assert "Radio" not in heard(match, "east")
    assert held(match, "north") == 10
    play(match, "north", "place 20mt")
    assert match.view("north").own.queue == ["lance", "20mt"]
    assert held(match, "north") == 9
    assert people(match) == [60, 40]


@pytest.mark.parametrize(("card", "taken"), [("leaflets", 5), ("radio", 10), ("newsreel", 25)])
def test_propaganda_wins_people_from_the_enemy_named_with_the_move(card, taken):
    match = position(country(queue=f"{card} dart"), country(), country())
    play(match, "north", "place leaflets at south")
    assert people(match) == [50 + taken, 50, 50 - taken]
    assert public(match, "south").change == -taken
    assert asked(match) == ["east place"]


def test_an_enemy_that_was_left_out_is_asked_for():
    match = position(country(), country(), country())
    play(match, "north", "place leaflets")
    assert "must name an enemy" in refusal(match, "north", "pass")
    assert "north is not" in refusal(match, "north", "target north")
    play(match, "north", "target south")
    assert people(match) == [55, 50, 45]


def test_a_missed_turn_aims_at_the_next_living_seat_with_no_second_question():
    match = position(country(), country(people=0, out=True), country(), country())
    time_out(match)
    assert people(match) == [55, 0, 45, 50]
    assert asked(match) == ["south place"]


def test_propaganda_is_discarded_in_war():
    match = position(country(), country(), country(), war=True)
    assert "needs no target" in refusal(match, "north", "place leaflets at east")
    play(match, "north", "place leaflets")
    assert people(match) == [50, 50, 50]


def test_a_lost_turn_is_skipped_whole_and_leaves_the_mat():
    match = position(country(queue="10mt radio", carrier="dart", lost_turns=1), country())
    assert asked(match) == ["east place"]
    assert (held(match, "north"), public(match, "north").carrier) == (9, "dart")
    assert match.view("north").own.queue == ["10mt", "radio"]
    time_out(match)
    assert asked(match) == ["north place"]


def test_a_turn_lost_while_drawing_is_the_next_one():
    match = position(country(), country(), deck="keys", discards="radio " * 60)
    time_out(match)
    time_out(match)
    assert "north misses this turn." in heard(match, "east")
    assert asked(match) == ["east place"]


def test_the_deterrent_force_shows_two_cards_at_most_on_ones_own_turn():
    match = position(country("colossus 100mt dart"), country("dome"))
    assert "the most is 2" in refusal(match, "north", "deter colossus 100mt dart")
    assert "not your turn" in refusal(match, "east", "deter dome")
    play(match, "north", "deter colossus 100mt")
    assert public(match, "north").deterrent == ["colossus", "100mt"]
    assert held(match, "north") == 10
    play(match, "north", "deter dart")
    assert public(match, "north").deterrent == ["dart"]
    play(match, "north", "withdraw")
    assert public(match, "north").deterrent == []
    assert asked(match) == ["north place"]


@pytest.mark.parametrize(("hand", "left"), [("", []), ("colossus", ["colossus"])])
def test_a_deterrent_is_placed_like_any_card_but_a_hidden_copy_goes_first(hand, left):
    match = position(country(hand, deterrent="colossus"), country())
    play(match, "north", "place colossus")
    assert match.view("north").own.queue == ["leaflets", "colossus"]
    assert public(match, "north").deterrent == left


@pytest.mark.parametrize(
    ("typed", "move"),
    [
        ("I'll play the B-70, target east", "place condor at east"),
        ("put 20 megaton warhead against South", "place 20mt at south"),
        ("place propaganda 10", "place radio"),
        ("show Condor bomber and 20", "deter condor 20mt"),
    ],
)
def test_moves_are_read_as_people_type_them(typed, move):
    match = position(country("condor 20mt radio"), country(), country())
    assert understand(match, "north", typed).text == move


def test_the_rules_say_whose_trademark_it_is():
    text = " ".join(rules_text(NuclearWar()).split())
    assert "trademark of Flying Buffalo Inc., and this host is unofficial" in text


@pytest.mark.slow
def test_a_whole_game_is_played_by_mail(room):
    room.start("nuclear-war", names=["north", "east"], bots=1)
    while not (match := room.match).result:
        question = match.questions[0]
        move = match.bot_move(question, 0).text
        assert f'Done: "{move}"' in room.reply(question.ask.seat, move).text
    assert match.result.reason in room.latest("north").text
    verdict = verify(saved(room.export()), [room.latest("north").receipt])
    assert verdict.winners == match.result.winners


@pytest.mark.slow
def test_the_bot_beats_random_play():
    winners = []
    for number in range(30):
        match = Match.start(NuclearWar(), SEATS[:2], bytes([number]))
        dice = Dice(b"random", str(number))
        while not match.result:
            question = match.questions[0]
            if question.ask.seat == "north":
                match.apply(match.bot_move(question, number))
            else:
                play(match, "east", dice.choice(examples(question.ask.commands)))
        winners += match.result.winners
    assert winners.count("north") >= 20
    assert winners.count("east") <= 4
