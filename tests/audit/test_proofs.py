"""A player proves from their export what was ordered and reported, and when."""

import hashlib
import hmac
import io
import json

import pytest

from tests.support.files import noise, reply_with
from tests.support.room import run

ORDERS = "A Par - Bur\n\tF Bre - MAO  # resign"
SAVE, REPORT = noise(3000, 1), noise(3000, 2)


@pytest.fixture
def table(time, room):
    """North has ordered at 12:05, east has passed, and the referee has reported to north."""
    room.start("freeform", names=("north", "east", "referee"), options={"referee": "referee"})
    room.reply("referee", "open")
    time.move_to("2027-01-01 12:05")
    reply_with(room, "north", f"submit\n{ORDERS}", {"north.sav": SAVE})
    time.move_to("2027-01-01 13:00")
    room.reply("east", "pass")
    reply_with(room, "referee", "send north You take Burgundy.", {"north.rep": REPORT})
    room.move("referee", "open")
    return room


def export_of(room, seat):
    text = room.browser.get(f"{room.link(seat)}/export").text
    return list(map(json.loads, text.splitlines()))


def entry(log, verb):
    return next(line for line in log[1:] if (line["move"] or "").startswith(verb))


def verify(tmp_path, log, *options):
    (tmp_path / "log").write_text("".join(f"{json.dumps(line)}\n" for line in log))
    return run("verify", tmp_path / "log", *options)


@pytest.mark.slow
def test_a_player_proves_the_text_of_an_order_and_when_it_was_received(table, tmp_path):
    log = export_of(table, "north")
    seq = entry(log, "submit")["seq"]
    proof = verify(tmp_path, log, "--entry", seq, "--receipt", table.latest("north").receipt)
    assert proof.exit_code == 0
    assert "from north by mail, received at 2027-01-01T12:05:00.000Z" in proof.output
    assert "| A Par - Bur\n| \tF Bre - MAO  # resign\n" in proof.output
    assert hashlib.sha256(SAVE).hexdigest() in proof.output
    form = {"log": (io.BytesIO((tmp_path / "log").read_bytes()), "log"), "entry": seq}
    assert "A Par - Bur" in table.browser.post("/verify", data=form).text


@pytest.mark.slow
def test_a_files_commitment_is_as_the_format_says(table):
    line = entry(export_of(table, "north"), "send")
    message = hashlib.sha256(REPORT).hexdigest().encode()
    expected = hmac.new(bytes.fromhex(line["files"][0]["salt"]), message, "sha256").hexdigest()
    assert line["detail"]["files"] == [{"name": "north.rep", "size": 3000, "commitment": expected}]


def test_an_altered_report_fails(table, tmp_path):
    log, report = export_of(table, "north"), tmp_path / "report"
    sent = entry(log, "send")
    report.write_bytes(REPORT)
    assert f"of entry {sent['seq']}, from referee" in verify(tmp_path, log, "--file", report).output
    assert verify(tmp_path, log, "--file", report, "--entry", entry(log, "submit")["seq"]).exit_code
    report.write_bytes(REPORT + b" ")
    assert "It has been changed" in verify(tmp_path, log, "--file", report).output
    forged = [{**sent["files"][0], "sha256": hashlib.sha256(REPORT + b" ").hexdigest()}]
    earlier = sent["detail"] | {"received": "2027-01-01T12:00:00.000Z"}
    for change in ({"files": forged}, {"files": []}, {"note": "You lose."}, {"detail": earlier}):
        altered = verify(tmp_path, [line | change if line is sent else line for line in log])
        assert (altered.exit_code, f"Entry {sent['seq']} is bad" in altered.output) == (1, True)


def test_a_rival_gets_no_hash_or_text_even_after_the_end(table, tmp_path):
    table.move("referee", "finish north")
    log = export_of(table, "east")
    assert not any("files" in line or line.get("note") for line in log)
    shown = verify(tmp_path, log, "--entry", entry(log, "submit")["seq"]).output
    assert "every move and transfer replays" in shown
    assert "does not hold" in shown
    assert verify(tmp_path, log, "--entry", 999).exit_code == 1
