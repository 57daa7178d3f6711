"""Rulings, while a game runs and after its end."""

import json
import re
from datetime import timedelta

import pytest

from tests.support.disputes import act, disputed, is_sound, start
from tests.support.room import run

pytestmark = pytest.mark.slow


def panel(room, name="south"):
    page = room.browser.get(room.link(name)).text
    return re.search(r'(?s)id="disputes".*?</section>', page)[0]


def dispute_a_move(room):
    """Returns the entries of the move and of the dispute."""
    start(room)
    room.move(room.mover)
    room.post("east", "dispute it came too late")
    return disputed(room)[0], room.export()[-1]["seq"]


def test_a_second_ruling_replaces_the_first_and_both_stay_in_the_log(room):
    _, seq = dispute_a_move(room)
    assert "No ruling yet" in panel(room)
    assert f'{room.link("south")}/disputes/{seq}/case-file"' in panel(room)
    room.reply("referee", "rule because it was in time")
    act(room, f"rule {seq}", "it was late after all")
    console = room.browser.get(room.moderators_mail.link_to("s")).text
    assert "Ruling: it was in time" not in console
    assert "late after all" in panel(room)
    assert "in time" not in panel(room)
    reasons = [entry["detail"]["reason"] for entry in room.export()[-2:]]
    assert reasons == ["it was in time", "it was late after all"]


def test_a_wrong_or_missing_number_is_answered_with_the_right_ones(room):
    move, seq = dispute_a_move(room)
    assert f"disputed in entry {seq} by east" in act(room, f"rule {move}")["reason"]
    room.post("north", "dispute 1 it is unfair")
    assert f"entry {seq} by east and entry {seq + 1} by north" in act(room, "rule")["reason"]
    assert "no result to correct" in act(room, f"rule {seq} winners east")["reason"]


def test_a_rollback_settles_a_dispute_until_another_brings_the_move_back(any_room):
    room = any_room
    move, seq = dispute_a_move(room)
    act(room, f"rollback {move - 1} confirm", "it was late")
    assert "Settled by a rollback:</b> it was late" in panel(room)
    act(room, f"rollback {seq} confirm")
    assert "No ruling yet" in panel(room)
    act(room, "rule", "it stands")
    ruling = room.export()[-1]["seq"]
    act(room, f"rollback {move - 1} confirm")
    act(room, f"rollback {ruling} confirm")
    assert "Ruling:</b> it stands" in panel(room)


def test_a_rollback_settles_no_dispute_of_talk(room):
    start(room)
    room.move(room.mover)
    move = room.export()[-1]["seq"]
    room.post("south", f"dispute {move} it was late")
    room.post("north", "say you are slow")
    room.post("east", f"dispute {room.export()[-1]['seq']} it is rude")
    act(room, f"rollback {move - 1} confirm")
    assert panel(room).count("No ruling yet") == 1


def test_the_moderator_and_the_players_are_told_how_long_a_result_can_be_disputed(room, time):
    start(room)
    time.move_to("2027-03-01 12:00")
    act(room, "end north")
    text = room.latest("referee").text
    assert "north wins." in text
    assert "until Mon 15 Mar 2027, 12:00 UTC" in text
    assert room.export()[-1]["hash"] in text
    assert 'reply "dispute result" and why, by Mon 15 Mar 2027' in room.latest("east").text


@pytest.mark.parametrize("game", ["mad", "nomic", "pooker"])
def test_a_ruling_corrects_the_result_everywhere_and_leaves_the_log_sound(any_room, game):
    room = any_room
    start(room, game, public=True)
    act(room, "end north")
    earlier, result_mail = room.export()[1:], room.latest("east")
    room.reply(result_mail, "dispute result I had more points")
    assert disputed(room) == [earlier[-1]["seq"]]
    assert act(room, "unseal")["result"] == "applied"
    room.reply("referee", "rule winners east and south because north miscounted")
    assert room.export()[-1]["detail"]["winners"] == ["east", "south"]
    for seen in (room.look("north"), json.loads(run("show", room.table, "--json").stdout)):
        assert (seen["winners"], seen["corrected"]) == (["east", "south"], True)
    pages = (room.link("north"), f"/t/{room.table}", f"/t/{room.table}/replay?step=99")
    for text in (room.latest("north").text, *(room.browser.get(page).text for page in pages)):
        assert "corrected the result. east and south share the win." in text
        assert "You win" not in text
    assert [e["hash"] for e in room.export()[1 : len(earlier) + 1]] == [e["hash"] for e in earlier]
    assert is_sound(room)
    receipt = re.search(r"Receipt: (\S+)", result_mail.text)[1]
    log = run("export", room.table).stdout
    assert run("verify", "-", "--receipt", receipt, input=log).exit_code == 0


def test_a_ruling_that_replaces_a_correction_must_name_the_winners(room):
    start(room)
    act(room, "end north")
    room.post("east", "dispute the result: I was ahead")
    seq = room.export()[-1]["seq"]
    act(room, "rule winners nobody")
    assert room.look("north")["winners"] == []
    assert "name the winners again" in act(room, f"rule {seq}")["reason"]
    act(room, f"rule {seq} winners north")
    assert room.look("north")["winners"] == ["north"]


def test_a_moderator_who_played_cannot_correct_the_result_alone(room):
    room.start(moderators=["east@example.org"])
    run("moderate", room.table, "end north", "--reason", "it is over")
    room.post("east", "dispute result I was ahead")
    assert "not done yet" in act(room, "rule winners east")["waiting"]
    assert room.look("east")["winners"] == ["north"]


def test_disputes_end_after_14_days_and_an_open_one_can_be_ruled_on_later(room, time):
    start(room)
    room.play_to_the_end()
    time.tick(timedelta(days=14, minutes=-1))
    assert room.post("east", "dispute the last card was wrong").json["result"] == "applied"
    time.tick(timedelta(minutes=2))
    assert "14 days" in room.post("north", "dispute result it is wrong").json["reason"]
    assert "/dispute/" not in room.browser.get(room.link("north")).text
    time.tick(timedelta(days=200))
    assert "game is over" in act(room, "adjust east 1")["reason"]
    assert [act(room, one)["result"] for one in ("mute north", "rule")] == ["applied"] * 2
    assert "log is closed" in act(room, "unmute north")["reason"]
    assert [e["move"] for e in room.export()[-2:]] == ["act", "act"]
    assert is_sound(room)
