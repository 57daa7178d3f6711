"""A moderator's pause and mute, at a table whose members act by what they write."""

import pytest

from tests.support import mailed_nomic

pytestmark = pytest.mark.slow


def start(room, act):
    mailed_nomic.start(room, moderators=["referee@example.org"])
    room.post("east", "propose enact: Be kind.")
    room.reply(room.moderators_mail, f"{act} because tempers are high")


def test_a_paused_nomic_refuses_actions_in_true_words(room):
    start(room, "pause")
    reason = room.post("north", "vote 301 for").json["reason"]
    assert "no action counts until the pause is ended, or until" in reason
    assert "resume" not in reason + room.latest("north").text
    room.reply(room.moderators_mail, "resume because all is calm")
    assert room.post("north", "vote 301 for").json["result"] == "applied"


def test_talk_goes_on_in_a_paused_nomic_and_no_deadline_runs(room, time):
    start(room, "pause 60 days")
    time.tick(30 * 86400)
    mail = room.latest("north")
    room.deliver(mail.answer("I vote FOR 301.\n\nShall we all calm down a little?"), mail.reply_to)
    room.sweep()
    assert any("calm down a little" in mail.text for mail in room.posts_to("south"))
    assert [move for _, _, move in room.moves() if move.startswith("vote")] == []
    assert room.look("south")["status"] == "paused"
    assert [proposal.number for proposal in room.match.state.proposals] == [301]


@pytest.mark.parametrize(
    "typed",
    ["Repeal 105", "Set quorum to 2", "Grant 5 points to east", "Appoint east as Clerk"],
)
def test_a_muted_member_makes_a_proposal_that_holds_no_words_of_their_own(room, typed):
    start(room, "mute north")
    room.reply("north", f"I propose: {typed}")
    assert [proposal.author for proposal in room.match.state.proposals] == ["east", "north"]


@pytest.mark.parametrize(
    "command",
    [
        "propose enact: East is a fool.",
        "propose amend 105: East is a fool.",
        "propose {\ntitle: East is a fool\nrepeal 105\n}",
        "propose appoint east as Chief Fool",
        "propose create currency foolscaps",
        "roll 2 d 6 for the fool",
    ],
)
def test_a_muted_member_cannot_slip_words_into_an_action(room, command):
    start(room, "mute north")
    assert "muted" in room.post("north", command).json["reason"]
