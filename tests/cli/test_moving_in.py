import json
import os
from pathlib import Path

import pytest

from tests.support.room import run

RULES = "Our rules\n\n*101. Members keep the rules.\n\n305. A vote lasts a week.\n"
MEMBERS = (
    "Player;E-mail;Score;Coins\nnorth;north@example.org;120;4\nEast Seat;east@example.org;(5);\n"
)


@pytest.fixture
def moving(tmp_path):
    (tmp_path / "rules.txt").write_text(RULES, encoding="utf-16")
    (tmp_path / "members.csv").write_text(MEMBERS)
    return ["--members", tmp_path / "members.csv", "--set", f"ruleset={tmp_path / 'rules.txt'}"]


def test_a_preview_shows_how_the_files_were_read_and_makes_no_database(moving):
    before = set(Path(os.environ["TURNPOST_DATA_DIR"]).rglob("*"))
    shown = run("new", "nomic", *moving, "--set", "next-proposal=412", "--preview").stdout
    for line in (
        "  101 (immutable): Members keep the rules.",
        '  Line 1 is in no rule, and left out: "Our rules".',
        "  East-Seat: -5 points and 0 coins",
        "  East-Seat: east@example.org",
        "Next proposal: 412",
    ):
        assert line in shown.splitlines()
    as_json = json.loads(run("new", "nomic", *moving, "--preview", "--json").stdout)
    assert as_json["seats"][0] == {"name": "north", "address": "north@example.org"}
    assert any("There is a rule 305 already" in line for line in as_json["preview"])
    assert set(Path(os.environ["TURNPOST_DATA_DIR"]).rglob("*")) == before


def test_a_nomic_moves_in_with_its_balances_and_no_address_in_the_log(moving):
    table = json.loads(run("new", "nomic", *moving, "--json").stdout)["table"]
    export = run("export", table).stdout
    assert "@example.org" not in export
    assert json.loads(export.splitlines()[1])["detail"]["timing"]["deadline"] == "7d"
    assert run("verify", "-", input=export).exit_code == 0
    assert ",north,points,120," in run("ledger", table, "--format", "csv").stdout


def test_any_game_seats_a_list_of_members(moving):
    started = run("new", "mad", *moving[:2])
    assert "has started" in started.stdout
    assert 'Columns left out: "Score" and "Coins".' in started.stderr


@pytest.mark.parametrize("previewing", [[], ["--preview"]])
@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ("nomic --player North=west@example.org", "typed alike"),
        ("nomic --player west=nowhere", "not a mail address"),
        ("nomic --moderator nowhere", "not a mail address"),
        ("nomic --list nowhere", "not a mail address"),
        ("nomic --set quorum=lots", 'The option "quorum" is wrong'),
        ("mad --list list@example.org", "list"),
    ],
)
def test_a_preview_refuses_what_starting_would(moving, previewing, arguments, reason):
    refused = run("new", *arguments.split(), *moving[:2], *previewing)
    assert (refused.exit_code, reason in refused.stderr) == (1, True)


@pytest.mark.parametrize(
    ("game", "option", "size"), [("nomic", "ruleset", 1_000_000), ("cold-war", "cards", 100_000)]
)
def test_a_file_past_its_limit_is_refused(tmp_path, game, option, size):
    (tmp_path / "big").write_text("x" * (size + 1))
    refused = run("new", game, "--bots", 2, "--set", f"{option}={tmp_path / 'big'}")
    assert f"larger than {size:,} bytes" in refused.stderr
