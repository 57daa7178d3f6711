"""What is shown to other people holds no signature, and nothing that steers their screen."""

import json

import pytest

from tests.support.room import run

LONG = "extend all 1d because the mail provider of two players has been down"


@pytest.mark.parametrize(
    ("typed", "reason"),
    [
        ("pause because it is a holiday\nreferee@example.org", "it is a holiday"),
        ("pause because it is a holiday\nThe Referee\nreferee@example.org", "it is a holiday"),
        ("pause because it is a holiday\nReferee\n+44 20 7946 0000", "it is a holiday"),
        ("pause because\nit is a holiday\nThe Referee <referee@example.org>", "it is a holiday"),
        ("pause because of a holiday. referee@example.org", "a holiday. [address]"),
        (f"{LONG}\nreferee@example.org", LONG[22:]),
        (f"{LONG}\nThe Referee", LONG[22:]),
        (
            f"{LONG}\nMonday and Tuesday.\nReferee\nreferee@example.org",
            f"{LONG[22:]} Monday and Tuesday.",
        ),
    ],
)
@pytest.mark.slow
def test_a_moderators_signature_stays_out_of_the_reason(room, turn, typed, reason):
    answer = room.reply(room.moderators_mail, typed)
    assert [e["detail"]["reason"] for e in room.export()[1:] if e["move"] == "act"] == [reason]
    assert "referee@" not in json.dumps(room.export()) + room.latest("north").text
    assert f'this reason: "{reason}"' in answer.text


def test_a_moderator_is_told_of_the_lines_that_were_left_out(room, turn):
    answer = room.reply(room.moderators_mail, "pause because of a holiday\nBest to all.")
    assert 'shown to nobody: "Best to all."' in answer.text


def test_no_address_gets_into_a_reason_by_any_other_way(room, turn):
    run("moderate", room.table, "pause", "--reason", "north@example.org has asked")
    assert room.export()[-2]["detail"]["reason"] == "[address] has asked"


@pytest.mark.parametrize("verb", ["say", "dispute"])
def test_a_signature_is_not_taken_for_the_rest_of_a_long_line(room, turn, verb):
    line = f"{verb} I really think that the last move came a good deal too late"
    room.reply("north", f"{line}\nnorth@example.org")
    assert room.export()[-1]["move"] == line


@pytest.mark.parametrize("control", ["\x1b", "\u202e", "\u2066", "\x9b", "\x08", "\x7f"])
@pytest.mark.parametrize(
    ("game", "verb"), [("mad", "say"), ("mad", "tell east"), ("nomic", "post")]
)
@pytest.mark.slow
def test_controls_sent_by_link_reach_nobody(room, game, verb, control):
    room.start(game)
    assert room.post("north", f"{verb} safe{control}word").status_code == 200
    assert "safeword" in (room.posts_to("east") or room.mails_to("east"))[-1].text
    assert "safeword" in room.look("east")["events"][-1]["text"]


def test_controls_in_a_form_for_a_new_table_reach_no_log(room):
    room.sign_in("north")
    room.submit("/new/mad", name="north", bots="1", phrase="safe\u202e\x1bword")
    room.table = room.latest("north").message["X-Turnpost-Table"]
    assert room.export()[2]["detail"]["phrase"] == "safeword"


def test_joiners_and_other_scripts_pass_unchanged(room, turn):
    words = "می\u200cخواهم 👩\u200d🚀 שלום"
    room.post("north", f"say {words}")
    assert words in room.latest("east").text
