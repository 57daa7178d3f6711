"""Dice, cards and points, in a game with no site round it."""

import hashlib
import re
from contextlib import suppress

import pytest

from service.engine import Dice, Refusal
from service.engine.match import Match
from service.games.freeform.game import Freeform
from service.suite.checks import CHECKS, a_resignation_leaves_a_game_that_ends
from service.suite.trial import Trial, told_to

NAMES = [
    *("Guns, Germs and Rain", "Dr. No", "Who Goes There?", "King's Own", "Блицкриг", "赤壁の戦い"),
    *("कि", "का", "+1", "-1", "1", "1.5", "15", "Sword", "Sword+", "South", "Points", "Pass", "A"),
    *("Fire", "Ball", "Fire Ball", "Hand", "Rain ☔", "Rain ⛈", "Fall Gelb (1940)", "To Arms!"),
    *("A Bridge", "Bridge"),
    "The 3rd Regiment of Foot Marches North to the Sea and Back Again",
]
TEN = "\n".join(f"Card {letter}" for letter in "BCDEFGHIJK")


class Table:
    def __init__(self, seats=("north", "east", "south"), **options):
        game = Freeform()
        self.match = Match.start(game, seats, b"seed", options=game.canonical_options(options))
        self.match.take_effects()

    def read(self, text, seat="north"):
        move = self.match.understand(seat, text, [])
        assert self.match.again(move).values == move.values
        return move

    def play(self, text, seat="north"):
        self.match.apply(self.read(text, seat))
        self.effects = self.match.take_effects()
        return self.heard(seat)

    def heard(self, seat):
        return "\n".join(told_to(self.effects, seat))

    def refusal(self, text, seat="north"):
        with pytest.raises(Refusal) as refused:
            self.read(text, seat)
        return str(refused.value)

    def view(self, seat="north"):
        return self.match.view(seat).pieces

    def hand(self, seat="north"):
        return [card.name for card in self.view(seat).hand for _ in range(card.copies)]


def holding(names):
    table = Table(decks="\n".join(names))
    table.play(f"draw {len(names)}")
    return table


@pytest.mark.parametrize(
    ("typed", "logged"),
    [
        ("roll d20", "roll 1d20"),
        ("Roll 3D6 - 2", "roll 3d6-2"),
        ("roll d% for weather", "roll 1d100 for weather"),
        ("I roll two dice to hit", "roll 2d6 to hit"),
        ("roll a die", "roll 1d6"),
        ("roll 2d6+2-1 (morale)", "roll 2d6+1 for morale"),
        ("roll 2d6: +1 for terrain", "roll 2d6 for +1 for terrain"),
        ("roll d6 to find the secret door", "roll 1d6 to find the secret door"),
        ("roll secretly 2d6 ambush", "roll secretly 2d6 for ambush"),
        ("roll 2d6 secretly ambush", "roll secretly 2d6 for ambush"),
        ("roll 2d6 ambush, secretly.", "roll secretly 2d6 for ambush"),
        ("roll d% (in secret)", "roll secretly 1d100"),
        ("secret roll d6", "roll secretly 1d6"),
    ],
)
def test_dice_are_read_as_people_type_them(typed, logged):
    move = Table().read(typed)
    assert (move.text, move.command.public) == (logged, "secretly" not in logged)


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        *(
            (f"roll {dice}", "one kind of dice")
            for dice in ("2d6+1d4", "d6 and d8", "4d6kh3", "d6*10")
        ),
        ("roll 101d6", "1 to 100 dice"),
        ("roll d1", "2 to 1000000 sides"),
        ("roll 2d6 to move secretly past", "not sure whether this roll is secret"),
    ],
)
def test_a_roll_that_is_in_doubt_is_refused(typed, cause):
    assert cause in Table().refusal(typed)


def test_a_roll_adds_up():
    told = Table().play("roll 3d6-2")
    *faces, total = map(int, re.search(r"\((\d) \+ (\d) \+ (\d)\) - 2 = (\d+)", told).groups())
    assert total == sum(faces) - 2


def test_a_secret_roll_is_shown_later_as_it_was_committed_to():
    table = Table()
    line = re.search(r"Secret roll 1 .*= \d+", table.play("roll secretly 2d6 ambush"))[0]
    told, commitment = table.heard("east").split("\n| Committed to as: ")
    assert told == "north makes secret roll 1."
    assert table.view("east").secret_rolls == []
    assert "no secret roll" in table.refusal("reveal roll 1", "east")

    table.play("reveal roll 1")
    shown, salt = re.match(r"(.*)\n\| Salt: (\w+)", table.heard("east")).groups()
    assert shown == line
    assert hashlib.sha256(f"{salt} {shown}".encode()).hexdigest() == commitment


def test_secret_rolls_and_hands_are_open_at_the_end():
    table = holding(["Rain"])
    table.play("roll secretly d6 ambush")
    table.match.agree_draw()
    assert "ambush" in table.view(None).secret_rolls[0]
    assert table.view(None).open_hands["north"][0].name == "Rain"


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.slow
def test_any_name_can_be_typed(name):
    for command in ("play {}", "play {} for the event", 'discard "{}"', "give {} to south"):
        table = holding(NAMES)
        table.play(command.format(name.lower()))
        assert set(NAMES) - set(table.hand()) == {name}


@pytest.mark.parametrize("typed", ["Fire, Ball", '"Fire" "Ball"', "ball and fire"])
def test_names_that_could_run_together_can_be_parted(typed):
    table = holding(NAMES)
    table.play(f"discard {typed}")
    assert set(NAMES) - set(table.hand()) == {"Fire", "Ball"}


def test_cards_that_share_a_name_are_told_apart():
    table = Table(decks="no,name,deck,text\n1,Raid,Old,Weak\n2,Raid,Old,Strong\n3,Raid,New,Late")
    table.play("draw 2 from old")
    table.play("draw 1 from new")
    assert 'Do you mean "Raid", "Raid (2)" or "Raid (New)"?' in table.refusal("play raid")
    assert "can't read" in table.refusal("discard 2")
    assert "Strong" in table.play("play #2")
    assert "Weak" in table.play('play "Raid"')
    assert "Late" in table.play("play raid")


def test_the_pack_takes_its_usual_spellings():
    table = Table(pack="standard")
    table.play("draw 52")
    assert table.read("play the ace of spades and 10♥").text == 'play "AS" "10H"'


def test_a_peek_fixes_what_is_drawn_next():
    table = Table(decks=TEN)
    top = re.findall(r'"(Card .)"', table.play("peek 3"))
    assert table.heard("east") == "north peeks at 3 cards, on top of the pile."
    assert (table.view().decks[0].known, table.view("east").decks[0].known) == (
        dict(enumerate(top, 1)),
        {},
    )
    table.play("draw a card", "east")
    table.play("draw 2", "south")
    assert (table.hand("east"), table.hand("south")) == (top[:1], sorted(top[1:]))


def test_returned_cards_keep_their_places_until_a_shuffle():
    table = Table(decks=TEN)
    table.play("draw 3")
    first, second, last = table.hand()
    table.play(f"return {first}, {second} to the top")
    table.play(f"return {last} to the bottom")
    assert table.view().decks[0].known == {1: first, 2: second, 10: last}
    order = re.findall(r'"(Card .)"', table.play("peek 10", "east"))
    assert [*order[:2], order[-1]] == [first, second, last]
    table.play("reshuffle")
    assert table.view().decks[0].known == {}


@pytest.mark.parametrize(
    ("typed", "seat", "outline"),
    [
        ("give Rain to east", "north", "north gives east 1 card."),
        ("take 1 card at random from north", "east", "east takes 1 card from north, at random."),
        ("show my hand to east", "north", "north shows east 1 card, their whole hand."),
    ],
)
def test_a_bystander_learns_only_the_outline(typed, seat, outline):
    table = holding(["Rain"])
    table.play(typed, seat)
    assert table.heard("south") == outline
    assert '"Rain"' in table.heard("east")


def test_a_refusal_is_the_same_wherever_the_card_is():
    table = Table(decks=TEN)
    table.play("deal 2")
    elsewhere = set(TEN.split("\n")) - set(table.hand())
    for verb in ("play", "discard", "reveal", "return", "remove"):
        assert len({table.refusal(f"{verb} {card}").replace(card, "") for card in elsewhere}) == 1


def test_a_redeal_changes_what_is_hidden_and_keeps_what_is_known():
    table = Table(pack="standard")
    for move in ("deal 5", "peek 2"):
        table.play(move)
    table.play("peek 8", "east")
    own, others = table.view(), table.view("east")
    match = table.match
    match.game.redeal(match.state, match.dealer, "north", Dice(b"other", "redeal"))
    assert table.view() == own
    assert table.view("east").hand != others.hand
    assert table.view("east").decks[0].known != others.decks[0].known
    table.play("draw 37")


def test_discards_come_back_only_by_a_reshuffle():
    table = holding(["Rain", "Rain", "Fog"])
    table.play("play rain")
    assert '"from hand" or "from play"' in table.refusal("discard rain")
    table.play("discard rain from play", "east")
    table.play("remove fog")
    assert "No card is left" in table.refusal("draw 1")
    table.play("reshuffle")
    assert "has only 1 card" in table.refusal("draw 2")
    assert '"Rain"' in table.play("flip 1", "east")
    table.play("pick up rain", "south")
    assert (table.hand(), table.hand("south")) == (["Rain"], ["Rain"])


def test_a_deck_is_brought_in_during_play_and_merged():
    table = Table()
    assert "no deck" in table.refusal("draw 1")
    table.play('new deck Early: 2 x Rain, "Fog, thick"')
    table.play("new deck 1941:\nRain\nSnow")
    assert "Say which deck" in table.refusal("draw 1")
    assert "Choose another name" in table.refusal("new deck early: Hail")
    table.play("merge 1941 into early")
    table.play("draw 5")
    assert table.hand() == ["Rain", "Rain", "Fog, thick", "Rain (1941)", "Snow"]


@pytest.mark.parametrize(
    "move",
    ["deal 1", "reshuffle", "new deck standard", "award 1 to east", "deduct 1 from east"],
)
def test_with_a_referee_some_moves_are_the_referees(move):
    table = Table(decks=TEN, referee="south")
    assert "Only the referee" in table.refusal(move)
    assert table.play(move, "south")
    assert table.hand("south") == []


def test_points_are_awarded_paid_and_deducted():
    table = Table(currencies="gold")
    assert table.view().balances == {}
    table.play("award north 5 points for Berlin")
    table.play("pay 2 points to east")
    table.play("deduct 4 gold from south")
    assert table.view(None).balances == {
        "points": {"north": 3, "east": 2, "south": 0},
        "gold": {"north": 0, "east": 0, "south": -4},
    }
    assert table.refusal("pay east 4 points") == "You have only 3 points."
    assert table.refusal("pay east 1") == "Say which: points or gold."
    assert "new currency glod" in table.refusal("award 1 glod to east")
    assert "plain digits" in table.refusal("award 1,000 gold to east")


@pytest.mark.slow
def test_whatever_is_read_replays_alike():
    dice, table = Dice(b"words", ""), holding(NAMES)
    table.play("award 9 to north")
    starts = [
        "roll 2d6",
        "roll d%",
        "play",
        "give",
        "reveal",
        "discard",
        "pay 2 east",
        "new deck X:",
    ]
    marks = ':,"()-%.?+2x\n'
    words = [*NAMES, *marks, "for", "to", "d6", "secretly", "east", "hand", "and"]
    played = 0
    for _ in range(1500):
        text = " ".join([dice.choice(starts), *dice.sample(words, 1 + dice.below(3))])
        with suppress(Refusal):
            move = table.match.understand("north", text, [])
            try:
                assert table.match.again(move).values == move.values, text
            except Refusal as refusal:
                pytest.fail(f"{text!r} is logged as {move.text!r}: {refusal}")
            played += 1
    assert played > 300


def test_bots_with_no_referee_left_stop_playing_with_the_pieces():
    a_resignation_leaves_a_game_that_ends(Trial(Freeform(), 2, 0, {"referee": "north"}))


@pytest.mark.parametrize("check", CHECKS)
@pytest.mark.slow
def test_a_table_with_decks_passes_the_suite(check):
    check(Trial(Freeform(), 2, 1, {"decks": "\n".join(NAMES), "pack": "jokers"}))


def test_an_award_may_go_to_several_and_a_payment_to_one(room):
    room.start("freeform")
    room.reply("north", "award 3 points to east and south for bravery")
    assert room.match.standings()["points"] == {"north": 0, "east": 3, "south": 3, "dealer": 0}
    assert "one player at a time" in room.post("east", "pay 1 to north and south").json["reason"]


def test_the_page_shows_a_roll_above_the_table(room):
    room.start("freeform")
    form = {"move": "roll 2d6", "once": "1"}
    page = room.browser.post(room.link("north"), data=form, follow_redirects=True).text
    assert "Roll 1 by north" in page.partition('id="move"')[0]
