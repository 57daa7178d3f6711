"""A suggestion is played by a yes, a number or a tap, and only while its question is open."""

from datetime import timedelta

import pytest

from service.engine import Number
from service.tables.loading import find_table, seats_at
from service.tables.suggestions import Suggestion
from tests.support import cold_war
from tests.support.plugins import Auction, register
from tests.support.scenes import played, sit
from tests.support.substitutes import pass_on

TWO_TENS = "put the 10 on c3 thx"


def key_of_suggestion(room):
    with room.site.database.reading() as session:
        seat = seats_at(session, find_table(session, room.table))["north"]
        return Suggestion.model_validate_json(seat.suggestion).key


@pytest.mark.parametrize(
    ("reply", "card"),
    [
        ("yes", "10pu"),
        ("Hi,\n\nYes, that's the one, thanks!\n\nNorth", "10pu"),
        ("1", "10pu"),
        ("do it", "10pu"),
        ("I said yes!", "10pu"),
        ("the last one", "10ra"),
        ("2", "10ra"),
        ("(2)", "10ra"),
        ("The second one please", "10ra"),
    ],
)
@pytest.mark.slow
def test_a_yes_or_a_number_plays_a_reading(room, monkeypatch, reply, card):
    question = room.reply(sit(room, monkeypatch, "mad"), TWO_TENS)
    assert '(1) "play 10pu c3"' in question.text
    assert '(2) "play 10ra c3"' in question.text
    room.reply(question, reply)
    assert played(room) == [f"play {card} c3"]


@pytest.mark.parametrize(
    "reply",
    [
        "no",
        "no, leave it",
        "leave it",
        "thanks",
        "3",
        "0",
        "yes?",
        "Yes. No wait!",
        "yes\nif that is safe",
    ],
)
@pytest.mark.slow
def test_anything_less_plays_none(room, monkeypatch, reply):
    room.reply(room.reply(sit(room, monkeypatch, "mad"), TWO_TENS), reply)
    assert played(room) == []


def test_the_other_one_is_asked_about_alone(room, monkeypatch):
    question = room.reply(sit(room, monkeypatch, "mad"), TWO_TENS)
    room.reply(room.reply(question, "No, the other one"), "yes")
    assert played(room) == ["play 10ra c3"]


def test_an_answer_that_amends_it_or_is_unclear_is_asked_about(room, monkeypatch):
    question = room.reply(sit(room, monkeypatch, "mad"), "7u on a1 thx")
    again = room.reply(question, "whatever you say")
    assert '(1) "play 7u a1"' in again.text
    room.reply(room.reply(again, "no, the middle square"), "yes please, and say sorry I was slow")
    assert played(room) == ["play 7u c3", "say sorry I was slow"]


@pytest.mark.slow
def test_a_person_who_plays_on_is_not_taken_for_a_mail_loop(room, turn):
    for number in range(12):
        assert room.reply(room.mover, f"Lovely weather on day {number}").kind == "refusal"
        if number % 4 == 3:
            for _ in range(3):
                room.reply(room.mover, room.latest(room.mover).example)


def test_a_tap_plays_a_reading_once(room, monkeypatch):
    room.reply(sit(room, monkeypatch, "mad"), TWO_TENS)
    key = key_of_suggestion(room)
    assert room.post("north", "2", key).json["move"] == "play 10ra c3"
    assert room.post("north", "2", key).status_code == 409
    assert played(room) == ["play 10ra c3"]


def test_a_yes_is_never_taken_for_a_vote(room, monkeypatch):
    ballot = sit(room, monkeypatch, "ballot")
    question = room.reply(ballot, "Nay")
    # It might mean the vote, or the suggestion, so neither is played.
    assert room.reply(ballot, "yes").kind == "question"
    assert played(room) == []
    room.reply(question, "yes")
    assert "no longer open" in room.reply(question, "yes").text
    assert played(room) == ["vote no"]


def test_a_no_is_never_taken_for_a_pass(room, monkeypatch):
    room.reply(room.reply(sit(room, monkeypatch, "attacked"), "knock it down"), "no")
    assert played(room) == []


def test_a_plug_in_gets_suggestions_and_a_number_is_never_taken_for_a_bid(room, monkeypatch):
    register(monkeypatch, Auction)
    room.start("auction")
    question = room.reply("north", "I think I'll go 4 this time")
    assert room.reply(question, "2").kind == "question"
    room.reply(question, "1")
    assert room.moves() == [("north", "mail", "bid 4")]


def test_a_yes_to_an_earlier_question_does_not_play_a_later_one(room, monkeypatch):
    mail = sit(room, monkeypatch, "mad")
    first, _ = room.reply(mail, "7u on a1 thx"), room.reply(mail, "3u on b2 thx")
    assert '(1) "play 3u b2"' in room.reply(first, "yes").text
    assert played(room) == []


def test_a_suggestion_lapses_with_its_question(room, monkeypatch, time):
    question = room.reply(sit(room, monkeypatch, "mad"), "7u on e5 thx")
    time.tick(timedelta(days=2, minutes=1))
    room.sweep()
    room.move("east"), room.move("south")
    assert "no longer open" in room.reply(question, "yes").text
    assert len(played(room)) == 1


def test_the_reminder_makes_it_again(room, monkeypatch, time):
    room.reply(sit(room, monkeypatch, "mad"), "7u on e5 thx")
    time.tick(timedelta(hours=40))
    room.sweep()
    reminder = room.latest("north")
    assert (reminder.kind, '(1) "play 7u e5"' in reminder.text) == ("reminder", True)
    room.reply(reminder, "yes")
    assert played(room) == ["play 7u e5"]


def test_a_substitute_does_not_inherit_it(room, monkeypatch):
    mail = sit(room, monkeypatch, "mad")
    room.reply(mail, "7u on e5 thx")
    pass_on(room, "north", "friend")
    assert "7u e5" not in room.reply("friend", "yes").text.partition("YOUR")[0]
    assert played(room) == []


def test_it_tells_nothing_of_the_cards_that_a_first_move_would_draw(room, monkeypatch):
    """The real draw is stacked, and the rehearsal's is not."""
    deck = "moon-landing " + "summit " * 400
    north = cold_war.side("overtime", "bomber-wing:2:up", deck=deck)
    cold_war.seat_at(room, monkeypatch, north, None)
    real_draw = type(room.match.dealer).draw

    def draw(dealer, source, target, kinds, kind="deal"):
        is_real = dealer._seed == seed and dealer.balance(source, "moon-landing")
        return real_draw(dealer, source, target, ["moon-landing"] if is_real else kinds, kind)

    seed = room.match.dealer._seed
    monkeypatch.setattr(type(room.match.dealer), "draw", draw)
    answer = room.reply("north", "No war this time, and lay down a moon landing")
    assert "start moon-landing" not in answer.text
    room.reply("north", "no war\nstart moon landing")
    assert room.moves()[-1][2] == "start moon-landing"


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("puase because it is a holiday", "pause"),
        ("extend all by two days, it is a holiday", "extend"),
        ("East is spamming us, please mute him", "mute"),
        ("Could you mute East for now because of spam", "mute"),
        ("pause because it is a holiday\n\nActually, hold on.", "pause"),
    ],
)
@pytest.mark.slow
def test_a_moderator_is_asked_too(room, turn, typed, meant):
    question = room.reply(room.moderators_mail, typed)
    assert question.kind == "question"
    assert not [entry for entry in room.export()[1:] if entry["move"] == "act"]
    room.reply(question, "yes")
    assert [e["detail"]["act"] for e in room.export()[1:] if e["move"] == "act"] == [meant]


@pytest.mark.parametrize(
    ("typed", "seated"),
    [("Sure, count me in!", True), ("ok", True), ("Sorry, I can't make it this time", False)],
)
def test_an_invitee_is_asked_too(room, typed, seated):
    room.sign_in("north")
    room.submit("/new/mad", name="north", guests="east@example.org\nsouth@example.org")
    room.table = room.latest("east").message["X-Turnpost-Table"]
    question = room.reply("east", typed)
    assert question.kind == "question"
    assert f'(1) "{"accept" if seated else "decline"}"' in question.text
    room.deliver(question.answer("yes"), question.reply_to)
    assert ("east" in room.look("north")["seats"]) == seated


def test_a_slot_that_fails_on_chat_does_not_halt_its_table(room, monkeypatch):
    def spans(slot, line, at):
        yield at + 1, int(line.words[at])

    monkeypatch.setattr(Number, "spans", spans)
    assert "send the command alone" in room.reply(sit(room, monkeypatch, "cold war"), "Hm?").text
    room.reply("north", "end")
    assert played(room) == ["end"]
