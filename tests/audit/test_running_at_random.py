"""Whatever the members and moderators of a nomic do, each export of it verifies."""

import random

import pytest

from tests.support.exports import verified
from tests.support.running import Running, play_at_random

USUAL = {"pooker": "on", "starting_points": 30, "quorum": 1, "silence": 2, "winning_score": "off"}
TABLES = [
    {"clerk": "north", "secret_votes": "on"},
    {"clerk": "north", "bots": 1},
    {"clerk": "north", "version": 1, "secret_votes": "on", "packs": 2},
    {"preset": "classic", "secret_votes": "on", "plain_votes": "off"},
    {"anonymous": True, "secret_votes": "on", "bots": 1},
    {"clerk": "east", "ruleset": "Rule 1\n\nBe kind.\n\nRule 2\n\nBe brief.", "strength": 2},
]


def intervene(table, dice, stage):
    lines = table.export()
    start = next(line["seq"] for line in lines[1:] if line["move"] == "start")
    seat = dice.choice(table.room.match.dealer.contenders[1:3])
    if stage in (1, 4):
        back_to = dice.randrange(max(start, len(lines) - 50), len(lines) - 2)
        table.moderate(f"rollback {back_to} confirm {dice.choice(['', 'reshuffle'])}")
    elif stage == 2:
        table.moderate(f"adjust {seat} 5")
        if not lines[1]["detail"].get("anonymous"):
            table.join("centre")
    elif stage == 3:
        table.play(f"{seat}: resign")


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(len(TABLES)))
def test_every_export_of_a_random_nomic_replays_to_the_live_balances_and_rules(room, seed):
    dice = random.Random(seed)
    table = Running(room, secret=seed, **USUAL | TABLES[seed % len(TABLES)])
    for stage in range(6):
        with table.locked() as locked:
            play_at_random(locked, dice, 40)
        intervene(table, dice, stage)
        match = room.match
        for reader in (None, *match.dealer.seats) if stage in (1, 5) else ():
            verdict = verified(table.export(reader))
            assert verdict.books == match.standings()
            assert table.fingerprint in " ".join(verdict.found.checked)
