"""What can be checked of a nomic's past: its dice, its archive, and what a rollback leaves."""

import pytest

from service.audit import chain
from service.audit.logfile import BadLog
from tests.support.exports import verified
from tests.support.mailed_nomic import NAMES, start
from tests.support.room import run


def test_dice_are_checked_in_an_unfinished_export_and_a_loaded_roll_is_caught(room):
    start(room)
    room.reply("north", "I roll 2d6.\nI roll a d20 for luck.")
    header, *entries = room.export("east")
    assert "The public dice are as committed: 2 rolls." in verified([header, *entries]).findings()
    last = entries[-1]
    last["detail"]["rolls"][0]["faces"][0] = last["detail"]["rolls"][0]["faces"][0] % 20 + 1
    body = chain.Body(
        *(last[key] for key in ("seq", "at", "actor", "via", "move", "key", "detail"))
    )
    last["commitment"] = chain.commit(last["salt"], body)
    last["hash"] = chain.link(entries[-2]["hash"], last["commitment"])
    with pytest.raises(BadLog, match="its dice are not those"):
        verified([header, *entries])


@pytest.mark.slow
def test_a_rollback_puts_the_archive_back_but_keeps_newcomers_and_spent_dice(room):
    start(room, moderators=["referee@example.org"])
    room.reply("north", "propose amend 101: Play.")
    entry = room.export()[-1]["seq"]
    for name in NAMES[:3]:
        room.reply(name, "I vote FOR 301")
    room.reply("north", "close 301\nroll 1d6\ninvite west@example.org")
    room.reply("west", "accept")
    room.reply(room.moderators_mail, f"rollback {entry} confirm because of a forged vote")
    assert "The members play by these rules" in room.reply("west", "rule 101").text
    assert "[OPEN]" in room.reply("west", "proposals").text
    assert "Roll 2 by west" in room.reply("west", "roll 1d6").text
    assert verified(room.export()).rolls == 2
    assert run("audit").exit_code == 0


def test_numbers_that_a_rollback_undid_are_not_given_again(room):
    business = "propose enact: {}\n\nI call for judgement on {}\n\nintend with 1 support to {}"
    start(room, moderators=["referee@example.org"])
    entry = room.export()[-1]["seq"]
    for line in business.format("Be kind.", "It rains.", "sing").split("\n\n"):
        room.reply("north", line)
    undone = room.latest("east")
    room.reply(room.moderators_mail, f"rollback {entry} confirm because of a forgery")
    for line in business.format("South wins.", "South has won.", "win").split("\n\n"):
        room.reply("south", line)
    room.reply(undone, "I vote FOR 301\nsupport 1")
    view = room.match.view(None)
    assert [(proposal.number, proposal.votes) for proposal in view.proposals] == [(302, {})]
    assert [(intent.number, intent.supporters) for intent in view.intents] == [(2, [])]
    assert [case.number for case in view.cases] == [2]
    assert run("audit").exit_code == 0


def test_the_audit_notices_a_rule_that_was_altered_in_the_archive(room):
    start(room)
    with room.site.database.writing() as session:
        session.connection().exec_driver_sql(
            "UPDATE paper SET facts = replace(facts, 'the members', 'the host')"
        )
    assert "archive is not what the rules filed" in run("audit").output
