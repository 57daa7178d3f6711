import json
from datetime import timedelta

import pytest

from tests.support.browser import served
from tests.support.exports import saved
from tests.support.rewriting import daily_job, start_nomic, vote
from tests.support.room import run


class Watched:
    """A room's site on loopback, and a witness of it."""

    def __init__(self, room, time, url, folder):
        self.room, self.time, self.url, self.dir = room, time, url, folder / "witness"

    def look(self, *flags):
        return run("witness", self.url, "--dir", self.dir, "--once", *flags)

    def check_log(self, lines=None):
        path = self.dir.parent / "log.jsonl"
        path.write_bytes(saved(lines or self.room.export("east")).read())
        return self.look("--log", path)

    def next_day(self):
        self.time.tick(timedelta(hours=23))
        daily_job(self.room)
        self.time.tick(timedelta(hours=1))

    def adopt_a_proposal(self, public=False, looking=True):
        """It is proposed before checkpoint 1 and adopted before 2. Talk follows, before 3."""
        room = self.room
        for play in (start_nomic, vote, lambda room: room.post("east", "post Well done")):
            play(room, public) if play is start_nomic else play(room)
            self.next_day()
            assert not looking or self.look().exit_code == 0

    def alarms(self):
        return [json.loads(path.read_text()) for path in sorted(self.dir.glob("alarms/*"))]


@pytest.fixture
def site(room, time, tmp_path):
    with served(room) as url:
        yield Watched(room, time, url, tmp_path)
