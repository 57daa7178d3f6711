"""Logs that are read in several pages, or read again for a rollback."""

import json
import random

import pytest

from service.audit import chain, export, stored_log
from service.audit.logfile import BadLog
from tests.support.exports import verified
from tests.support.room import run


@pytest.fixture(autouse=True)
def _short_pages(monkeypatch):
    for module in (export, stored_log):
        monkeypatch.setattr(module, "PAGE", 4)


def moderate(room, act):
    assert run("moderate", room.table, *act.split(), "--reason", "a test").exit_code == 0


def test_a_download_is_the_log_as_it_stood_and_holds_no_connection(room):
    room.start()
    room.post("north", "tell east a secret")
    before = room.export("south")
    parts = room.browser.get(f"{room.link('south')}/export").iter_encoded()
    received = next(parts) + next(parts)
    assert room.site.database.engine.pool.checkedout() == 0
    room.move(room.mover)
    received += b"".join(parts)
    assert list(map(json.loads, received.splitlines())) == before


@pytest.mark.slow
def test_rollbacks_into_and_across_each_other_restore_each_position(room):
    room.start()
    dice, hands = random.Random(1), {}

    def note_the_hands():
        hands[len(room.export()) - 1] = [room.match.view(seat) for seat in ("north", "east")]

    for _ in range(8):
        for _ in range(2):
            note_the_hands()
            room.move(room.mover)
        back_to = dice.choice(list(hands))
        moderate(room, f"rollback {back_to} confirm")
        assert [room.match.view(seat) for seat in ("north", "east")] == hands[back_to]
    moderate(room, "end")
    assert verified(room.export()).winners is not None
    assert run("audit").exit_code == 0


@pytest.mark.slow
def test_a_finished_log_that_hides_a_roll_is_caught(room):
    room.start("nomic")
    room.reply("north", "I roll 2d6.")
    moderate(room, "end")
    header, *entries = room.export()
    assert verified([header, *entries]).rolls == 1
    previous = chain.genesis(room.table)
    for entry in entries:
        entry["detail"].pop("rolls", None)
        body = chain.Body(**{name: entry[name] for name in chain.Body.__annotations__})
        entry["commitment"] = chain.commit(entry["salt"], body)
        entry["hash"] = previous = chain.link(previous, entry["commitment"])
    with pytest.raises(BadLog, match="not those that the rules roll"):
        verified([header, *entries])
