"""Talk that is unsigned or off, and talk that would give its sender away."""

import pytest

from tests.support.aliases import EAST, NORTH, PEOPLE, SOUTH, alias_of, end_game, told
from tests.support.exports import verified
from tests.support.room import run


def start(room, game="mad", **settings):
    room.start(game, PEOPLE, moderators=["referee@example.org"], **settings)


def test_nothing_names_the_sender_of_an_unsigned_message_until_the_end(room):
    start(room, messages="unsigned")
    receipt, before = room.look(SOUTH)["receipt"], len(told(room, EAST))
    room.reply(NORTH, "say hello all")
    room.reply(NORTH, f"tell {EAST} hello you")
    assert told(room, EAST)[before:] == ["Someone says: hello all", "Someone tells you: hello you"]
    assert told(room, SOUTH)[-1] == "Someone says: hello all"
    assert room.look(SOUTH)["receipt"] == receipt
    for seat, shown in ((EAST, None), (SOUTH, None), (NORTH, NORTH)):
        assert [entry["actor"] for entry in room.export(seat)[-2:]] == [shown, shown]
        assert verified(room.export(seat)).winners is None

    end_game(room)
    for seat, note in ((EAST, "hello you"), (SOUTH, None)):
        tell = room.export(seat)[-3]
        assert (tell["actor"], tell["note"]) == (NORTH, note)


@pytest.mark.parametrize(("moderator", "status"), [("referee", 200), (EAST, 404)])
def test_only_a_neutral_moderator_sees_who_said_it_but_anyone_may_dispute_it(
    room, moderator, status
):
    room.start(names=PEOPLE, messages="unsigned", moderators=[f"{moderator}@example.org"])
    room.reply(NORTH, "say boo")
    seq, console = room.export()[-1]["seq"], room.moderators_mail.link_to("s")
    assert room.browser.get(f"{console}/entries/{seq}").status_code == status
    assert "Noted" in room.reply(SOUTH, f"dispute {seq} it is rude").text


def test_an_unsigned_message_does_not_go_with_a_move(room):
    start(room, messages="unsigned")
    mover, other = room.mover, room.bystander
    answer = room.reply(mover, f"say take that\n\n{room.latest(mover).example}")
    assert "would be known for yours" in answer.text
    assert [move.split()[0] for _, _, move in room.moves()] == ["play"]
    room.reply(answer, "yes")
    assert told(room, other)[-1] == "Someone says: take that"


def test_a_message_that_is_asked_about_for_another_reason_has_its_warning_too(room):
    start(room, anonymous=True)
    letter = f"{alias_of(room, EAST)}, this is {NORTH} and I think that we should join forces now."
    answer = room.reply(NORTH, letter)
    assert '(1) "tell' in answer.text
    assert f'It has "{NORTH}" in it' in answer.text


@pytest.mark.parametrize(
    ("game", "settings", "typed", "name"),
    [
        ("mad", {"anonymous": True}, f"say Hello from {NORTH.title()}.", NORTH.title()),
        ("mad", {"anonymous": True}, "say Qzfamily wins again", "Qzfamily"),
        ("mad", {"anonymous": True}, "say It is Zoë's go", "Zoë"),
        ("mad", {"anonymous": True}, f"dispute {NORTH} moved in time", NORTH),
        ("mad", {"messages": "unsigned"}, f"tell {EAST} it is {NORTH} here", NORTH),
        ("nomic", {"anonymous": True}, f"I call for judgement: {NORTH} has won.", NORTH),
    ],
)
@pytest.mark.slow
def test_talk_with_its_senders_name_is_asked_about(room, game, settings, typed, name):
    start(room, game, **settings)
    before = told(room, EAST)
    answer = room.reply(NORTH, typed, From=f'"Qzfamily, Zoë" <{NORTH}@example.org>')
    assert f'It has "{name}" in it' in answer.text
    assert told(room, EAST) == before
    room.reply(answer, "yes")
    assert name in str(told(room, EAST))


@pytest.mark.parametrize("typed", ["We need more rules.", "I propose a new rule: Be kind."])
def test_a_yes_sends_it_without_the_signature(room, typed):
    start(room, "nomic", anonymous=True)
    answer = room.reply(NORTH, f"{typed}\n\nCheers,\n{NORTH}\nQzfirm Ltd")
    room.reply(answer, f"yes\n\n{NORTH}")
    news = str(told(room, EAST))
    assert typed[-8:] in news
    assert [word for word in ("Cheers", NORTH, "Qzfirm") if word in news] == []


def test_a_name_is_no_reason_to_ask_at_an_ordinary_table_or_inside_a_word(room):
    start(room)
    assert "Done" in room.reply(NORTH, f"say {NORTH} wins").text
    start(room, anonymous=True)
    assert "Done" in room.reply(NORTH, "say the plan", From=f"The Pla <{NORTH}@example.org>").text


def test_with_messages_off_talk_is_refused_and_not_offered(room):
    start(room, messages="off")
    before = told(room, EAST)
    for typed in ("say hello", f"tell {EAST} hello"):
        assert "Messages are off at this table" in room.reply(NORTH, typed).text
        assert "Messages are off at this table" in room.post(NORTH, typed).json["reason"]
    assert told(room, EAST) == before
    offered = room.reply(NORTH, "help").text + room.browser.get(room.link(NORTH)).text
    assert [word for word in ("say,", '"say', '"tell', "Talk ") if word in offered] == []


@pytest.mark.parametrize("messages", ["signed", "unsigned", "off"])
@pytest.mark.slow
def test_the_log_verifies(room, messages):
    start(room, anonymous=True, messages=messages, options={"hand": "2"})
    room.reply(NORTH, "say hello")
    room.reply(NORTH, f"tell {alias_of(room, EAST)} hello")
    room.play_to_the_end()
    assert verified(room.export(alias_of(room, EAST))).winners == room.match.result.winners
    assert "1 of 1 table" in run("audit").stdout


def test_an_ordinary_tables_log_has_nothing_that_earlier_releases_would_refuse(room):
    start(room)
    end_game(room)
    _, opening, *_, closing = room.export()
    assert {"anonymous", "messages", "people"}.isdisjoint([*opening["detail"], *closing["detail"]])
