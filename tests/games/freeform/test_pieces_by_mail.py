import re

import pytest

from tests.support.exports import verified
from tests.support.freeform import everything_given_to, start

CSV = """\
name,copies,text
Dr. No,1,Look at a <b>hand</b>.
"Guns, Germs and Rain",1,Roll a die.
Блицкриг,1,Attack twice.
Ambush,1,Cancel one attack.
Truce,1,Nobody moves.
Zeppelin,1,Scout.
"""
WORDS = ("Dr. No", "Germs", "Блицкриг", "Ambush", "Truce", "Zeppelin")
TWO = ("north", "south")


def hand(room, seat):
    return [card["name"] for card in room.look(seat)["view"]["pieces"]["hand"]]


@pytest.mark.slow
def test_two_seats_play_a_deck_and_neither_learns_the_others_hand(room):
    start(room, TWO, decks=CSV)
    room.reply("north", "deal 2")
    room.reply("south", f"return {hand(room, 'south')[0]} to top\nroll secretly d6 espionage")
    for seat in TWO:
        room.reply(seat, "help\nledger\nreport\ncards\nlog")
    room.sweep()

    # The opening entry of the log lists the whole deck.
    given = re.sub(r'\{"seq": 1,.*', "", everything_given_to(room, "north"))
    assert [w for w in WORDS if w in given] == [w for w in WORDS if w in str(hand(room, "north"))]
    assert "espionage" not in given

    room.reply("north", f"I play {hand(room, 'north')[0]} for the event\nroll 2d6+1 coup")
    room.reply("south", "take a card from north\naward 3 points to south")
    assert (len(hand(room, "north")), len(hand(room, "south"))) == (0, 2)
    for seat in TWO:
        room.reply(seat, "finish south")
    verdict = verified(room.export("north"))
    assert (verdict.winners, verdict.rolls, verdict.books["points"]["south"]) == (["south"], 1, 3)
    assert "espionage" in str(room.export("north"))


def test_a_name_with_a_full_stop_is_one_name_and_its_text_stays_text(room):
    start(room, TWO, decks=CSV)
    room.reply("north", "draw 6")
    answer = room.reply("north", "Play Dr. No for ops")
    assert 'north plays "Dr. No" (ops)' in answer.text
    assert "<b>hand" not in answer.html + room.browser.get(room.link("south")).text


def test_the_pages_form_gives_the_ticked_cards(room):
    start(room, TWO, decks="Search\nDestroy\nSearch and Destroy")
    room.post("north", "draw 3")
    fields = {"move": "give", "slot0": ['"Search"', '"Destroy"'], "lead1": "to", "slot1": "south"}
    room.browser.post(room.link("north"), data=fields)
    assert hand(room, "south") == ["Search", "Destroy"]


def test_the_pages_forms_keep_a_reason_apart_from_what_it_follows(room):
    start(room, TWO, decks="1941:\nRain")
    page = room.browser.get(room.link("north")).text
    for verb, *values in (("draw", "1", "1941"), ("roll", "d6", "+1 terrain")):
        form = re.search(rf'data-verb="{verb}".*?</form>', page, re.DOTALL)[0]
        leads = dict(re.findall(r'name="(lead\d)" value="(.*?)"', form))
        slots = {f"slot{at}": value for at, value in enumerate(values)}
        room.browser.post(room.link("north"), data={"move": verb, **leads, **slots})
    assert [move for *_, move in room.moves()] == ["draw 1 from 1941", "roll 1d6 for +1 terrain"]


@pytest.mark.parametrize("options", [{}, {"decks": CSV}])
def test_a_bare_draw_is_neither_a_card_nor_an_offer(room, options):
    start(room, TWO, **options)
    for seat in TWO:
        assert 'send "agree to a draw"' in room.reply(seat, "draw").text
    assert not room.moves()
    room.reply("north", "offer a draw")
    assert 'reply "agree to a draw"' in room.latest("south").text
    room.reply("south", "agree to a draw")
    assert room.match.result.winners == list(TWO)


@pytest.mark.slow
def test_chat_plays_nothing(room):
    start(room, TWO, decks=CSV)
    room.reply("north", "deal 2\naward 5 to north")
    for chat in (
        *("Give me a day", "I'll take a look", "Play well", "Deal!", "Fine.", "Let's roll"),
        *("I'll roll 2d6 tomorrow", "Roll 2d6?", "Take 2 days if you need", "Pay attention"),
        *("I'll pay 2 to south on Monday", f"Play {hand(room, 'north')[0]}?", "Award south"),
    ):
        room.deliver((mail := room.latest("north")).answer(chat), mail.reply_to)
        assert len(room.moves()) == 2, chat


def test_mail_and_help_name_only_what_this_table_can_do(room):
    start(room, TWO)
    answer = room.reply("north", "help").text
    assert "resign, roll, roll secretly, new deck, award, finish, status" in answer
    assert "For example: roll 2d6+1" in answer
    assert not re.search("peek|STANDINGS|CARDS", answer)
    assert "This table has no deck" in room.reply("north", "peek 1").text
    answer = room.reply("north", "award 2 to south").text
    assert "In points: south 2, north 0." in answer
