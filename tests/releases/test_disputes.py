"""Disputes that release 0.1.0 logged, and the games that ended under it."""

import json
import lzma
import sqlite3
from contextlib import closing

import pytest

from service.ops import keys
from service.tables.disputes import cases_at
from tests.releases import make
from tests.support.room import Room

pytestmark = pytest.mark.slow

FOLDER = make.HERE / "0.1.0"
# The first has been rolled back to its entry 5 by its entry 8. The second ended on 1 January.
RUNNING, ENDED = "67rnhjv7", "9ye2kq83"


@pytest.fixture
def stored(tmp_path, monkeypatch):
    manifest = json.loads((FOLDER / "manifest.json").read_text())
    for name, value in {**manifest["settings"], "TURNPOST_SECRET_KEYS": manifest["key"]}.items():
        monkeypatch.setenv(name, value)
    path = tmp_path / "turnpost.db"
    path.write_bytes(lzma.decompress((FOLDER / "turnpost.db.xz").read_bytes()))
    return path


def test_the_disputes_in_a_stored_log_are_found_with_what_last_settled_them(stored):
    entries = [
        (100, "link", "play 7pu a1", "play-9", {}),
        (101, "desk", "dispute 3 it is unfair", None, {"disputed": 3}),
        (102, "desk", "dispute it was late", None, {"disputed": 100}),
        (103, "desk", "dispute 4 so is this", None, {"disputed": 4}),
        (104, "host", "act", None, {"act": "rule", "dispute": 101, "reason": "no"}),
        (105, "host", "act", None, {"act": "rule", "dispute": 101, "reason": "yes"}),
        (106, "host", "rollback", None, {"to": 99, "reshuffle": False, "reason": "late"}),
    ]
    insert = (
        "INSERT INTO entry (table_id, seq, via, move, key, detail, at, actor, salt, commitment, "
        "hash, readers) "
        "VALUES (?, ?, ?, ?, ?, ?, '2027-01-07T12:00:00.000Z', 'east', '', '', '', '*')"
    )
    with closing(sqlite3.connect(stored)) as database, database:
        database.executemany(insert, [(RUNNING, *e[:4], json.dumps(e[4])) for e in entries])
    with Room() as room, room.site.database.reading() as session:
        found = [(c.dispute.seq, c.complaint, c.reason) for c in cases_at(session, RUNNING)]
    assert found == [
        (103, "so is this", None),
        (102, "it was late", "late"),
        (101, "it is unfair", "yes"),
    ]


def test_a_game_that_had_ended_can_be_disputed_for_14_days_from_its_close(stored, time):
    with Room() as room:
        keys.adopt(room.site)
        room.table = ENDED
        time.move_to("2027-01-15 11:59")
        assert room.look("north")["disputable_until"] == "2027-01-15T12:00:00Z"
        assert room.post("north", "dispute result it is wrong").json["result"] == "applied"
        assert room.export()[-1]["detail"]["disputed"] == 17
        time.move_to("2027-01-15 12:00")
        assert room.post("north", "dispute result it is wrong").json["result"] == "refused"
