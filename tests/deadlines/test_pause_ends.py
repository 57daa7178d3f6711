"""Every pause has an end. The clock stands at noon on Friday 1 January 2027."""

import lzma
import sqlite3
from contextlib import closing
from datetime import timedelta

import pytest

from tests.releases import make
from tests.support.room import Room, run

pytestmark = pytest.mark.slow


@pytest.fixture
def table(time, room):
    room.start(moderators=["referee@example.org"])
    return room


def send(room, **commands):
    for name, command in commands.items():
        answer = room.post(name, command)
        assert answer.status_code == 200, answer.json


def pause(room, first="pause"):
    send(room, north=first, east="pause", south="pause")


def wait(room, time, **length):
    time.tick(timedelta(**length))
    before = len(room.mails)
    room.sweep()
    room.sweep()
    return room.mails[before:]


def end_of(room):
    return room.look("north")["pause_until"]


def test_a_pause_ends_by_itself_after_one_reminder_and_nobody_loses_time(time, any_room):
    room = any_room
    room.start()
    time.tick(timedelta(hours=12))
    pause(room)
    for shown in (room.latest("east").text, room.browser.get(room.link("east")).text):
        assert "paused until Sat 16 Jan 2027, 00:00 UTC" in shown
    assert wait(room, time, days=12) == []
    reminders = wait(room, time, days=1)
    assert len(reminders) == 3
    assert all("ends by itself on Sat 16 Jan 2027" in mail.text for mail in reminders)
    assert wait(room, time, hours=23) == []
    wait(room, time, hours=1)
    assert room.latest(room.mover).kind == "turn"
    assert room.look(room.mover)["asks"][0]["due"] == "2027-01-17T12:00:00Z"
    assert [entry["move"] for entry in room.export()[1:]].count("resume") == 1
    assert run("audit").exit_code == 0


@pytest.mark.parametrize(
    ("asked", "end"),
    [
        ("pause 3w", "2027-01-22T12:00:00Z"),
        ("Pause for 10 days please", "2027-01-11T12:00:00Z"),
        ("pause until 20 Jan", "2027-01-21T00:00:00Z"),
    ],
)
def test_a_plain_pause_agrees_to_the_end_that_was_asked_for(table, asked, end):
    table.reply("north", asked)
    assert "To agree to pause " in table.latest("east").text
    send(table, east="pause", south="pause")
    assert end_of(table) == end


def test_nobody_is_paused_for_longer_than_they_agreed_to(table):
    send(table, north="pause", east="pause 60 days", south="pause")
    assert end_of(table) == "2027-01-15T12:00:00Z"


def test_a_pause_past_the_limit_is_refused(table):
    assert "90 days at most" in table.post("north", "pause 6 months").json["reason"]
    assert (
        "90 days at most" in table.reply(table.moderators_mail, "pause 20w because of exams").text
    )


def test_a_proposal_lapses_with_the_day_that_it_names(time, room):
    room.start(timing={"deadline": "none"})
    send(room, north="pause until tomorrow", east="pause")
    time.tick(timedelta(days=3))
    send(room, south="pause")
    assert room.look("north")["status"] == "playing"


def test_prolonging_takes_everyone_so_a_silent_player_keeps_nobody_paused(table, time):
    pause(table, "pause 1w")
    assert "give a later end" in table.post("north", "pause 2d").json["reason"]
    pause(table, "pause 10 days")
    assert end_of(table) == "2027-01-11T12:00:00Z"
    wait(table, time, days=9)
    send(table, north="pause 30 days", east="pause")
    wait(table, time, days=1)
    send(table, south="pause")
    assert table.look("north")["status"] == "playing"


def test_whoever_has_yet_to_agree_can_be_nudged(table):
    pause(table)
    assert "nobody to nudge" in table.post("north", "nudge").json["reason"]
    send(table, north="resume", east="resume")
    assert 'value="nudge"' in table.browser.get(table.link("north")).text
    assert "A reminder goes to south," in table.post("north", "nudge").json["done"]
    assert 'To agree to end the pause, reply "resume"' in table.latest("south").text
    assert "Reminder." in table.latest("south").text


def test_a_moderators_pause_at_a_nomic_is_prolonged_and_ends(time, room):
    room.start("nomic", moderators=["referee@example.org"])
    room.reply(room.moderators_mail, "pause 2 days because of a dispute")
    wait(room, time, hours=36)
    room.reply("referee", "pause until 5 Jan because it is not settled")
    assert end_of(room) == "2027-01-06T00:00:00Z"
    wait(room, time, days=2, hours=12)
    assert "the pause is to end" in room.latest("referee").subject
    wait(room, time, days=1)
    assert (room.look("north")["status"], end_of(room)) == ("playing", None)


def test_a_pause_of_the_first_release_ends_two_weeks_after_the_upgrade(time, tmp_path):
    path = tmp_path / "turnpost.db"
    path.write_bytes(lzma.decompress((make.HERE / "0.1.0" / "turnpost.db.xz").read_bytes()))
    with closing(sqlite3.connect(path)) as database, database:
        (table,) = database.execute(
            "SELECT id FROM game_table WHERE game = 'holdem' AND status = 'playing'"
        ).fetchone()
        database.execute("UPDATE question SET wake_at = NULL")
        database.execute(
            "UPDATE game_table SET status = 'paused', stopped_at = created_at WHERE id = ?", [table]
        )
    time.move_to("2028-03-01 12:00")
    with Room() as room:
        room.table = table
        for days in (0, 13):
            told = [m for m in wait(room, time, days=days) if m.to == "north@example.org"]
            assert any("ends by itself on Wed 15 Mar 2028" in mail.text for mail in told)
        wait(room, time, days=1)
        assert room.look("north")["status"] == "playing"
