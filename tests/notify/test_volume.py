"""How much mail. Time starts on Friday 1 January 2027 at 12:00 UTC."""

import re
from datetime import UTC, datetime, timedelta

import pytest
from icalendar import Calendar

HOUR = timedelta(hours=1)

pytestmark = pytest.mark.usefixtures("time")


@pytest.mark.parametrize(("volume", "mails"), [("turn", 1), ("all", 3), ("off", 0), ("digest", 0)])
@pytest.mark.slow
def test_the_volume_decides_how_many_mails_a_round_brings(room, turn, volume, mails):
    name = room.mover
    room.post(name, f"notify {volume}")
    for _ in range(3):
        room.move(room.mover)
    assert len(room.mails_to(name)) == 1 + mails


def test_a_volume_may_be_for_the_player_or_for_one_table(room):
    first = room.start(names=["north"], bots=1)
    room.start(names=["north"], bots=1)
    room.reply("north", "notify off")
    room.reply("north", "notify all here")
    assert '"all"' in room.post("north", "status").json["answer"]
    later = room.start(names=["north"], bots=1)
    for room.table in (first, later):
        assert '"off"' in room.post("north", "status").json["answer"]
    assert "You are dealt" in room.latest("north").text


def test_one_digest_a_day_covers_every_table_with_a_link_and_an_address(any_room, time):
    room = any_room
    tables = [room.start(names=["north"], bots=1, timing={"deadline": "9d"}) for _ in range(2)]
    room.reply("north", "zone Europe/Berlin\nnotify digest")
    before = len(room.mails)
    for room.table in tables:
        room.move("north")
    time.tick(19 * HOUR)
    room.sweep()
    room.sweep()
    (digest,) = room.mails[before:]
    assert (digest.kind, digest.message["Date"].datetime.hour) == ("digest", 7)
    assert digest.text.count("north places") == digest.text.count("/s/") == 2
    address = re.search(r"Or write to: (\S+)", digest.text)[1]
    (answer,) = room.deliver(digest.answer(digest.example, To=address), address)
    assert f'Done: "{digest.example}"' in answer.text

    time.tick(24 * HOUR)
    room.sweep()
    assert room.mails[-1].kind == "digest"
    assert "north places" not in room.mails[-1].text


def test_a_deadline_that_cannot_wait_for_the_digest_gets_its_own_mail(room):
    room.start(names=["north"], bots=1, timing={"deadline": "6h"})
    room.post("north", "notify digest")
    room.move("north")
    assert [mail.kind for mail in room.mails] == ["turn", "turn"]


def test_the_calendar_has_every_deadline_by_mail_and_one_tables_by_link(room):
    room.start(names=["north"], bots=1)
    room.start("pooker", names=["north"], bots=1, timing={"deadline": "3d"})

    def starts(text):
        response = room.browser.get(re.search(r"/calendars?/\S+", text)[0])
        assert response.mimetype == "text/calendar"
        assert "/s/" not in response.text
        return {event["DTSTART"].dt for event in Calendar.from_ical(response.data).walk("VEVENT")}

    mad, pooker = (datetime(2027, 1, day, 12, tzinfo=UTC) for day in (3, 4))
    assert starts(room.post("north", "calendar").json["answer"]) == {pooker}
    assert starts(room.reply("north", "calendar").text) == {mad, pooker}
