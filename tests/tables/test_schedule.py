import json
from datetime import datetime

import pytest

from service.audit.replay import Timing
from service.clock import parse_zone, stamp
from service.tables.schedule import TableClock, checked_deadline, parse_deadline
from tests.support.room import run


def due(deadline, start):
    return stamp(TableClock(Timing(deadline=deadline)).due(datetime.fromisoformat(start)))


# Europe's clocks change on 28 March and 31 October 2027, and New York's on 14 March.
@pytest.mark.parametrize(
    ("deadline", "start", "expected"),
    [
        ("mon,wed,fri 18:00 Europe/Berlin", "2027-03-25T12:00Z", "2027-03-26T17:00:00Z"),
        ("mon,wed,fri 18:00 Europe/Berlin", "2027-03-26T17:00Z", "2027-03-29T16:00:00Z"),
        ("Sundays at 6pm in berlin", "2027-10-25T00:00Z", "2027-10-31T17:00:00Z"),
        ("mon-fri 9:30am America/New_York", "2027-03-12T15:00Z", "2027-03-15T13:30:00Z"),
        ("daily 02:30 Europe/Berlin", "2027-03-27T12:00Z", "2027-03-28T01:30:00Z"),
        ("12am UTC", "2027-01-01T12:00Z", "2027-01-02T00:00:00Z"),
        ("18:00 UTC", "2027-01-01T17:00Z", "2027-01-02T18:00:00Z"),
        ("36h", "2027-03-27T12:00Z", "2027-03-29T00:00:00Z"),
    ],
)
def test_a_deadline_keeps_its_local_hour_and_gives_fair_notice(deadline, start, expected):
    assert due(deadline, start) == due(checked_deadline(deadline), start) == expected


@pytest.mark.parametrize(
    ("typed", "kept"),
    [
        ("18:00 Berlin", "daily 18:00 Europe/Berlin"),
        ("Fridays and mon at 6am in port-au-prince", "mon,fri 06:00 America/Port-au-Prince"),
        ("mon-fri 9:30pm UTC+2", "weekdays 21:30 UTC+2"),
        ("5:30 utc+5:30", "daily 05:30 UTC+5:30"),
        ("GMT+05:30 18:00", "daily 18:00 UTC+5:30"),
        ("1.5 days", "1d12h"),
        ("Never", "none"),
    ],
)
def test_a_table_keeps_its_deadline_in_one_spelling_with_the_zones_full_name(room, typed, kept):
    made = run("new", "mad", "--bots", 1, "--player=n=n@example.org", "--deadline", typed, "--json")
    room.table = json.loads(made.stdout)["table"]
    assert room.export()[1]["detail"]["timing"]["deadline"] == kept == checked_deadline(kept)


@pytest.mark.parametrize(
    ("typed", "reason"),
    [
        ("18:00", "needs one time zone"),
        ("25:00 UTC", "no time of day"),
        ("18:00 EST", "not a time zone"),
        ("funday 18:00 UTC", '"funday" is not'),
    ],
)
def test_a_wrong_deadline_is_refused_with_the_cause(typed, reason):
    with pytest.raises(ValueError, match=reason):
        parse_deadline(typed)


@pytest.mark.parametrize(
    ("typed", "zone"),
    [("new york", "America/New_York"), ("EUROPE/paris", "Europe/Paris"), ("gmt +02", "UTC+2")],
)
def test_a_zone_is_read_as_typed(typed, zone):
    assert parse_zone(typed) == zone


@pytest.mark.parametrize(
    ("zone", "in_utc"), [("UTC+2", "16:00"), ("UTC+5:45", "12:15"), ("UTC-3:30", "21:30")]
)
def test_an_offset_is_counted_east_of_greenwich(zone, in_utc):
    assert due(f"18:00 {zone}", "2027-01-04T00:00:00Z") == f"2027-01-04T{in_utc}:00Z"


def test_a_player_who_gives_an_offset_reads_it_back_as_they_gave_it(room, time, turn):
    answer = room.reply(turn, "zone UTC+5:30").text
    assert "given for UTC+5:30 at" in answer
    assert "Deadline: Sun 3 Jan 2027, 17:30 UTC+5:30 (" in answer
