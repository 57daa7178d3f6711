"""Taking an extension back. The first deadline is noon on 3 January 2027."""

import re
from datetime import timedelta

import pytest

from service.deadlines import outages
from tests.support.room import run

pytestmark = pytest.mark.slow


@pytest.fixture
def table(time, room):
    room.start(moderators=["referee@example.org"])
    act(room, f"extend {room.mover} 20d")
    return room


def act(room, command):
    return room.reply(room.moderators_mail, f"{command} because of a slip").text


def due(room):
    return room.look(room.mover)["asks"][0]["due"]


def test_it_is_taken_back_once_in_the_log_and_by_mail(table):
    table.post(table.mover, "notify off")
    assert "Done" in act(table, "unextend")
    assert due(table) == "2027-01-03T12:00:00Z"
    *_, deed, moved = table.export()
    assert (deed["move"], deed["detail"]["act"], moved["move"]) == ("act", "unextend", "extend")
    assert moved["detail"]["deadlines"][0]["seconds"] == -20 * 86400
    assert "Deadline: Sun 3 Jan 2027" in table.latest(table.mover).text
    assert "takes back the extension" in table.latest(table.bystander).text
    assert "No question that is still open" in act(table, "unextend")
    table.play_to_the_end()
    assert run("verify", "-", input=run("export", table.table).stdout).exit_code == 0


def test_other_time_that_was_given_stays(table, time):
    mistake = table.export()[-2]["seq"]
    act(table, "extend all 1d")
    table.post(table.mover, "away 2 days")
    time.tick(timedelta(hours=6))
    outages.declare(table.site, timedelta(hours=6))
    table.sweep()
    assert f"entry {mistake} gave 20 days for {table.mover}" in act(table, "unextend 1")
    act(table, f"take back extension {mistake}")
    assert due(table) == "2027-01-06T18:00:00Z"


def test_a_player_who_is_past_the_first_deadline_keeps_a_day(table, time):
    time.tick(timedelta(days=10))
    act(table, "unextend")
    table.sweep()
    assert (due(table), table.moves()) == ("2027-01-12T12:00:00Z", [])
    assert "so that there is fair notice" in table.latest(table.mover).text


def test_the_notice_runs_from_the_end_of_a_pause(table, time):
    time.tick(timedelta(days=10))
    act(table, "pause")
    time.tick(timedelta(days=5))
    act(table, "unextend")
    time.tick(timedelta(days=1))
    act(table, "resume")
    assert due(table) == "2027-01-18T12:00:00Z"


def test_it_is_too_late_in_the_last_hours(table, time):
    time.tick(timedelta(days=21, hours=12))
    assert "too little notice" in act(table, "unextend")
    assert due(table) == "2027-01-23T12:00:00Z"


def test_a_later_question_loses_nothing(table):
    table.move(table.mover)
    assert "No question that is still open" in act(table, "unextend")


def test_the_console_has_a_button_for_it(table):
    link = table.moderators_mail.link_to("s")
    page = table.browser.get(link).text
    assert "Time that is given can" not in page
    move = re.search(r'name="move" value="(unextend \d+)"', page)[1]
    form = {"once": "1", "tapped": "yes", "key": "moderator", "move": move, "because": "a slip"}
    page = table.browser.post(link, data=form, follow_redirects=True).text
    assert due(table) == "2027-01-03T12:00:00Z"
    assert f'value="{move}"' not in page
