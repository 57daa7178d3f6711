"""Tables that release 0.1.0 stored get someone who can act, too."""

import json
import lzma
import sqlite3
from contextlib import closing

import pytest
from freezegun import freeze_time

from service.cli import moderating  # noqa: F401  It can't be imported while time is frozen.
from service.ops import keys
from tests.releases import make
from tests.support.acting import notices
from tests.support.room import Room, run

STORED = make.HERE / "0.1.0"


@pytest.mark.slow
def test_a_stored_tables_silent_seat_is_found_and_its_dispute_reaches_the_staff(
    tmp_path, monkeypatch
):
    manifest, path = json.loads((STORED / "manifest.json").read_text()), tmp_path / "turnpost.db"
    table = manifest["tables"]["mad"]["id"]
    path.write_bytes(lzma.decompress((STORED / "turnpost.db.xz").read_bytes()))
    with closing(sqlite3.connect(path)) as stored, stored:
        late = "UPDATE seat SET misses = 1 WHERE table_id = ? AND name = 'east'"
        stored.execute(late, [table])
        # Its moderator has since taken a seat.
        stored.execute(
            "UPDATE seat SET dealt_in = 0, player_id = (SELECT player_id FROM seat WHERE "
            "table_id = :id AND name = 'east') WHERE table_id = :id AND standing = 'moderator'",
            {"id": table},
        )
        stored.execute("UPDATE game_table SET organiser_id = NULL WHERE id = ?", [table])
    more = {"TURNPOST_SECRET_KEYS": manifest["key"], "TURNPOST_OPERATOR": "staff@example.org"}
    for name, value in (manifest["settings"] | more).items():
        monkeypatch.setenv(name, value)
    with freeze_time(manifest["at"], ignore=["_pytest"]), Room() as room:
        keys.adopt(room.site)
        room.table = table
        room.sweep()
        assert "east has missed their latest deadline" in run("queue", "--all").output
        assert (
            "the site's staff" in room.post("east", "dispute entry 1: it is unfair").json["waiting"]
        )
        answer = room.reply(notices(room, "staff")[-1], "rule because it was fair")
        assert 'Done: "rule"' in answer.text
