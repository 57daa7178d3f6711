"""Complaints and farewells in a player's own words, and moves that come late."""

from datetime import timedelta

import pytest

from tests.support.disputes import act, disputed, start

pytestmark = pytest.mark.slow

COMPLAINTS = [
    "Hang on, that's not fair - I sent my move in time! Can the moderator look at this please?",
    "I think east and south are colluding. I want to complain to the moderator.",
    "I dispute this, I sent my move before the deadline",
    "I'd like to dispute my missed deadline, my move was sent on time",
]


def complaints(room):
    return [e["move"] for e in room.export()[1:] if "disputed" in e["detail"]]


@pytest.mark.parametrize("game", ["mad", "nomic", "freeform", "pooker"])
def test_a_complaint_is_asked_about_and_opens_on_a_yes(room, game):
    start(room, game)
    for count, typed in enumerate(COMPLAINTS):
        name = ("east", "south")[count % 2]
        question = room.reply(name, f"Hello,\n\n{typed}\n\nThanks,\n{name}\n{name}@example.org")
        assert question.kind == "question"
        assert f'(1) "dispute: {typed}"' in question.text
        assert "A dispute is public" in question.text
        assert "Nearest legal" not in question.text
        assert len(complaints(room)) == count
        room.reply(question, "yes")
        assert complaints(room)[count].endswith(typed)


@pytest.mark.parametrize("game", ["mad", "nomic", "freeform"])
def test_a_complaint_is_about_the_entry_or_the_result_that_it_names(room, game):
    start(room, game)
    room.reply(room.reply("east", "I want to complain about entry 3, it is wrong"), "yes")
    act(room, "end south")
    close = next(e["seq"] for e in room.export()[1:] if e["move"] == "close")
    room.reply(room.reply("east", "I dispute the result, south should not have won"), "yes")
    assert disputed(room) == [3, close]


def test_no_dispute_is_offered_that_would_be_refused(room, time):
    start(room)
    answer = room.reply("east", "I want to complain about entry 999")
    assert (answer.kind, "no entry 999" in answer.text) == ("refusal", True)
    assert "log, dispute, rules" in answer.text
    act(room, "end south")
    time.tick(timedelta(days=15))
    answer = room.reply("east", "I dispute the result, south should not have won")
    assert (answer.kind, "14 days for disputing" in answer.text) == ("refusal", True)
    assert "log, rules" in answer.text


def test_a_complaint_holds_up_no_move_and_takes_in_no_private_word(room):
    start(room)
    mover, mail = room.mover, room.latest(room.mover)
    question = room.reply(mail, f"{mail.example}\n\nI want to complain about the deal.")
    assert room.moves() == [(mover, "mail", mail.example)]
    assert '(1) "dispute: I want to complain about the deal."' in question.text
    for typed in ("tell east I think south is cheating", "tell eastt I think south is cheating"):
        assert "dispute:" not in room.reply("north", typed).text


@pytest.mark.parametrize("game", ["mad", "nomic", "freeform", "pooker"])
def test_someone_who_has_to_drop_out_is_asked_and_told_of_substitutes(room, game):
    start(room, game)
    question = room.reply("east", "Sorry all, I have to drop out of this game")
    assert '(1) "resign"' in question.text
    assert 'reply "substitute"' in question.text
    assert room.look("east")["resigned"] == []
    room.reply(question, "yes")
    assert room.look("east")["resigned"] == ["east"]


@pytest.mark.parametrize("to_a_later_mail", [False, True])
def test_a_late_move_is_called_late(room, time, to_a_later_mail):
    start(room)
    mover, mail = room.mover, room.latest(room.mover)
    time.tick(timedelta(days=2, seconds=25))
    if to_a_later_mail:
        room.sweep()
    notice = room.latest(mover)
    answer = room.reply(notice, mail.example)
    default = next(e for e in room.export()[1:] if e["via"] == "clock")
    assert "Your deadline was Sun 3 Jan 2027, 12:00 UTC" in answer.text
    assert f'25 seconds late. "{default["move"]}" was played for you' in answer.text
    assert f'send "dispute {default["seq"]}"' in answer.text
    told = notice if to_a_later_mail else answer
    assert f'If you did answer in time, reply "dispute {default["seq"]}"' in told.text
    assert "If you did answer" not in room.latest(room.mover).text


def test_a_late_move_stays_out_of_the_complaint_below_it(room, time):
    start(room)
    mail = room.latest(room.mover)
    time.tick(timedelta(days=2, minutes=5))
    question = room.reply(mail, f"{mail.example}\n\nI sent this in time!")
    assert "5 minutes late" in question.text
    assert '(1) "dispute: I sent this in time!"' in question.text


def test_a_second_move_in_one_turn_is_not_called_late(room):
    start(room)
    mail = room.latest(room.mover)
    room.reply(mail, mail.example)
    assert "It is not your turn" in room.reply(mail, mail.example).text
