"""Who sent it: tokens, strangers, held mail and loops."""

import re
from datetime import timedelta
from urllib.parse import quote

import pytest
from sqlmodel import update

from service.mail.inbound.receive import Undeliverable
from service.store.models import Outbox

OTHER = "work@example.net"


@pytest.mark.parametrize("header", ["To", "Cc"])
def test_the_token_is_found_in_a_header_in_any_case(room, turn, header):
    headers = {"To": "play@localhost", "In-Reply-To": "<x@example.org>"}
    room.deliver(
        turn.answer(turn.example, **headers | {header: turn.reply_to.upper()}), "play@localhost"
    )
    assert len(room.moves()) == 1


def bare(sender, message_id="<1@example.org>"):
    return f"From: {sender}\r\nMessage-ID: {message_id}\r\n\r\nresign\r\n".encode()


def test_a_player_who_writes_to_the_bare_address_moves_nothing_and_gets_links(room, turn):
    (answer,) = room.deliver(bare(turn.to.upper()), "play@localhost")
    assert (answer.to, answer.kind, answer.link) == (turn.to, "links", turn.link)
    address = re.search(r"Or write to: (\S+)", answer.text)[1]
    assert room.deliver(bare(turn.to), "play@localhost") == []
    assert room.moves() == []
    room.deliver(answer.answer(turn.example, To=address), address)
    assert len(room.moves()) == 1


def test_a_stranger_gets_no_mail(room, turn):
    with pytest.raises(Undeliverable):
        room.deliver(bare(OTHER), "play@localhost")
    assert len(room.mails) == 3


@pytest.fixture
def question(room, turn):
    (mail,) = room.deliver(turn.answer(turn.example, From=OTHER), turn.reply_to)
    return mail


def test_a_held_mail_is_put_to_the_player_at_their_own_address(room, turn, question):
    assert (question.to, question.kind) == (turn.to, "held")
    assert OTHER in question.text
    assert turn.example in room.browser.get(question.link_to("held")).text
    assert room.moves() == []


@pytest.mark.parametrize("way", ["reply", "link"])
def test_accepting_plays_it_once_and_adds_the_address(room, turn, question, way):
    for _ in range(2):
        if way == "reply":
            room.deliver(question.answer("Yes, that was me.\n\nThanks"), question.reply_to)
        else:
            room.browser.post(question.link_to("held"))
    assert [move for _, _, move in room.moves()] == [turn.example]
    room.deliver(turn.answer("say hello", From=OTHER), turn.reply_to)
    assert len(room.moves()) == 2
    assert OTHER not in [mail.to for mail in room.mails]


def test_a_reply_does_not_depend_on_how_an_earlier_release_stored_the_letter(room, question):
    with room.site.database.writing() as session:
        session.exec(update(Outbox).values(letter="{}"))
    room.deliver(question.answer("yes", To="play@localhost"), "play@localhost")
    room.deliver(question.answer("say hello", To="play@localhost"), "play@localhost")
    assert len(room.moves()) == 2


def test_what_is_typed_with_a_yes_is_played_after_the_held_mail(room, turn):
    (question,) = room.deliver(turn.answer("say hello", From=OTHER), turn.reply_to)
    raw = question.answer(f"Yes\n{turn.example}")
    for _ in range(2):
        room.deliver(raw, question.reply_to)
    assert [move for _, _, move in room.moves()] == ["say hello", turn.example]


def test_a_polite_yes_gets_only_the_held_mails_answer(room, question):
    typed = f"Hello,\n\nYes please.\n\nBest wishes,\n{room.mover}"
    assert "Done" in room.reply(question, typed).text


def test_a_forum_publishes_what_comes_with_a_yes_but_not_the_yes(room):
    room.start("nomic")
    mail = room.latest("north")
    (question,) = room.deliver(mail.answer("status", From=OTHER), mail.reply_to)
    room.deliver(question.answer("Yes\n\nWhat a fine ruleset we have."), question.reply_to)
    said = room.look("east")["events"][-1]["text"]
    assert ("fine ruleset" in said, "Yes" in said) == (True, False)


def test_whoever_was_forwarded_a_mail_cannot_accept_for_the_player(room, turn, question):
    room.deliver(turn.answer("yes"), turn.reply_to)
    room.deliver(question.answer("yes", From=OTHER), question.reply_to)
    room.deliver(question.answer("yes?\nno, I never said yes"), question.reply_to)
    assert room.browser.post(turn.link_to("s").replace("/s/", "/held/")).status_code == 404
    assert room.moves() == []


def test_accepting_does_not_take_over_another_players_address(room, turn):
    other = room.latest(room.bystander)
    (question,) = room.deliver(turn.answer("status", From=other.to), turn.reply_to)
    room.browser.post(question.link_to("held"))
    assert room.reply(other, "status").kind == "update"
    assert room.deliver(turn.answer("resign", From=other.to), turn.reply_to)[0].kind == "held"


@pytest.mark.parametrize(
    "disguise",
    [
        lambda text: f"https://scanner.example/?url={quote(text, safe='')}&x=1",
        lambda text: text.replace("-", "-2D").replace("_", "-5F").replace("/", "_"),
        lambda text: f"{text[:-12]}\n{text[-12:]}",
        str.upper,
    ],
)
def test_no_token_reaches_another_player_however_it_is_pasted(room, turn, disguise):
    mine = room.latest("north")
    for secret in (mine.link, mine.reply_to, mine.link_to("unsubscribe")):
        room.post("north", f"say see {disguise(secret)}")
        said = re.sub(r"\s", "", room.look("east")["events"][-1]["text"]).lower()
        assert "[removed]" in said
        assert secret.removesuffix("@localhost")[-10:].lower() not in said


def run_responders(room, sender=lambda mail, count: mail.to, **headers):
    """Every mail to a player is answered at once. Returns how many mails were sent in all."""
    for count, mail in enumerate(room.mails):
        assert count < 200, "a loop"
        if mail.reply_to:
            text = "Thank you for your message. I am away until Monday."
            room.deliver(mail.answer(text, From=sender(mail, count), **headers), mail.reply_to)
    return len(room.mails)


def test_a_pair_of_honest_responders_gets_no_answer(room):
    room.start(names=["north", "east"])
    assert run_responders(room, **{"Auto-Submitted": "auto-replied"}) == 2


@pytest.mark.slow
def test_a_pair_of_responders_that_pass_for_people_is_cut_off_but_can_still_move(any_room, time):
    room = any_room
    room.start(names=["north", "east"])
    assert run_responders(room) == 2 + 2 * 8
    assert "mail loop" in room.latest("north").text
    assert room.reply(room.mover, room.latest(room.mover).example).kind == "update"
    time.tick(timedelta(days=1))
    assert room.reply("north", "Hello").kind == "refusal"


def test_a_responder_that_changes_its_address_is_cut_off_too(room):
    room.start(names=["north", "east"])
    assert run_responders(room, lambda mail, count: f"ticket{count}@example.net") == 2 + 2 * 8
    assert room.reply("north", "Hello").kind == "refusal"


@pytest.mark.slow
def test_a_sender_with_many_seats_is_capped_as_one(room):
    for _ in range(4):
        room.start(names=["north"], bots=1)
    # Each seat's deal, its first question, and then the repeats.
    assert run_responders(room) == 4 + 4 + 20


def test_a_responder_at_the_bare_address_is_cut_off(room, turn):
    answers = [
        room.deliver(bare(turn.to, f"<{n}@example.org>"), "play@localhost") for n in range(9)
    ]
    assert sum(map(len, answers)) == 5


def test_the_caps_can_be_turned_off(room, turn):
    room.configure(TURNPOST_RATE_LIMITS="off")
    assert [room.reply(turn, "Hello").kind for _ in range(10)] == ["refusal"] * 10
