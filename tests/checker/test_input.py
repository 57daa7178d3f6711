"""Files and mails as people save them, and as an enemy would write them."""

import base64
import json
import quopri
import subprocess
import textwrap
from datetime import timedelta

import pytest

from tests.support.checker import CHECKER, as_bytes, check_all
from tests.support.forger import forged, site_key
from tests.support.servers import program

pytestmark = pytest.mark.slow


@pytest.fixture
def log(room, turn):
    return room.export()


def failures(cases):
    return [verdict.message for verdict in check_all(cases) if not verdict.passed]


def quoted(text, width):
    lines = [part for line in text.splitlines() for part in textwrap.wrap(line, width)]
    return "".join(f"> > {line}\r\n" for line in lines)


def test_a_log_is_read_however_it_was_saved(log):
    text = as_bytes(log).decode()
    saved = [
        text.replace("\n", "\r\n\r\n"),
        text.rstrip(),
        *(f"\ufeff{text}".encode(encoding) for encoding in ("utf-8", "utf-16-le", "utf-16-be")),
        [{key: line[key] for key in sorted(line)} for line in log],
    ]
    assert failures(saved) == []


def test_what_json_parse_would_hide_is_refused(log):
    text = as_bytes(log).decode()
    changes = {
        '"seq": 2, "move": "leave"': 'the key "move" twice',
        '"seq": 2, "s\\u0065q": 2': 'the key "seq" twice',
        '"seq": 2.0': "not whole",
        '"seq": 2e0': "not whole",
        f'"seq": 2, "public": {10**40}': "over 40 digits",
        '"seq": 2, "public": "\\ud800"': "half of a surrogate pair",
        '"seq": 2, "__proto__": {}': 'the field "__proto__"',
        '"seq": 2, "constructor": null': 'the field "constructor"',
        f'"seq": 2, "public": {"[" * 100_000}{"]" * 100_000}': "nested more than 100 deep",
        f'"seq": 2, "{"x" * 20_000_000}": 1': f'the field "{"x" * 64}..."',
        '"seq": 2, "\\n\\u001b[2J\\u009b\\u202e": 1': '"\\n\\u001b[2J\\u009b\\u202e"',
    }
    verdicts = check_all([text.replace('"seq": 2', change) for change in changes])
    for (passed, message), reason in zip(verdicts, changes.values(), strict=True):
        assert (passed, message[:15]) == (False, "Entry 2 is bad:")
        assert reason in message


def test_big_numbers_odd_keys_and_long_texts_are_hashed_exactly(room, log):
    detail = {"big": 2**53 + 1, "__proto__": {"a": 1}, "🂡": 1, "\uff21": 2, "10": 3, "9": 4}
    detail["long"] = '"\n' * 3_000_000
    text = as_bytes(forged(log, site_key(room), lambda e: e[1]["detail"].update(detail))).decode()
    assert failures([text, text.replace(str(2**53 + 1), str(2**53))]) == [
        "Entry 2 is bad: what it holds does not match its commitment."
    ]


def test_a_running_log_that_is_cut_short_says_so_and_one_that_is_padded_is_refused(room, log):
    room.move(room.mover)
    cut, padded = check_all([log[:-1], [log[0], *room.export()[1:]]])
    assert cut.passed
    assert "cut short at entry 4 of 5" in cut.message
    assert padded == (False, "Entry 6 is bad: the header counts only 5.")


def test_transfers_in_a_log_with_no_close_are_refused(log):
    added, cut = check_all([[*log[:-1], log[-1] | {"transfers": []}], log[:-1]])
    assert (added.passed, cut.passed) == (False, True)
    assert "the log has no close" in added.message


def test_what_the_chain_leaves_out_is_held_by_the_signature(room, log):
    room.start("nomic")
    nomic = room.export()
    changed = [
        [log[0] | {"sealed_for": "east"}, *log[1:]],
        *([*lines[:-1], lines[-1] | {"public": {"news": []}}] for lines in (nomic, log)),
    ]
    assert failures(changed) == [
        "The header is bad: the site did not sign it.",
        "The entries are not those that the header's digest covers.",
        "Entry 5 is bad: only a running nomic has the field public.",
    ]


def test_a_receipt_is_found_however_its_mail_was_wrapped_or_encoded(log, turn):
    head, signature = turn.receipt.split(":")
    html = turn.html.encode()
    mails = [
        turn.receipt,
        turn.receipt.upper(),
        quoted(turn.receipt, 50),
        f"Receipt: {head}\nSignature: {signature}\n",
        f"Your move.\n\nReceipt: {head}\nSignature: {signature}\nDeface nothing.",
        turn.raw,
        turn.text,
        turn.text.encode("utf-16"),
        f"If a<b then\n{quoted(turn.text, 64)}",
        turn.html.replace("Receipt: ", "<b>Receipt</b>&#58;&nbsp;").replace(head, f"{head}<wbr>"),
        quopri.encodestring(html),
        quoted(quopri.encodestring(html).decode(), 80),
        b"Content-Transfer-Encoding: base64\n\n" + base64.encodebytes(html) + b"--end--\n",
        base64.encodebytes(b"Subject: Fwd\n\n" + base64.encodebytes(turn.text.encode())),
    ]
    for verdict in check_all([(log, mail) for mail in mails]):
        assert "matches entry 5, and the site signed it." in verdict.message


def test_a_wrong_receipt_is_refused_with_its_cause(log, turn):
    head, signature = turn.receipt.split(":")
    wrong = {
        "Dear north": 'No receipt was found in "Dear north".',
        "": "No receipt was found",
        "ab" * 32: "matches no entry",
        f"{turn.receipt}\n{'ab' * 32}": "matches no entry",
        f"{head}:{signature[::-1]}": "its signature is wrong",
        turn.text.replace(signature, signature[:70]): "too few digits",
        turn.text.replace(log[1]["detail"]["secret_commitment"], "ab" * 32): "to the deal is not",
    }
    verdicts = check_all([(log, receipt) for receipt in wrong])
    for (passed, message), reason in zip(verdicts, wrong.values(), strict=True):
        assert not passed
        assert reason in message


def test_other_tables_receipts_in_a_digest_are_set_aside(room, time):
    tables = [room.start(names=["north"], bots=1, timing={"deadline": "9d"}) for _ in range(2)]
    room.reply("north", "notify digest")
    for room.table in tables:
        room.move("north")
    time.tick(timedelta(days=1))
    room.sweep()
    digest = room.latest("north")
    assert digest.kind == "digest"
    room.start()
    *own, other = check_all([(room.export(), digest.raw) for room.table in [*tables, room.table]])
    for passed, message in own:
        assert passed
        assert message.count("set aside as another table's") == 1
    assert not other.passed


def test_the_command_runs_from_any_folder_under_any_name(log, turn, tmp_path):
    def run(*arguments):
        command = [program("node"), *arguments]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        return done.returncode, done.stdout + done.stderr

    (tmp_path / "log.jsonl").write_bytes(as_bytes(log))
    (tmp_path / "bad.jsonl").write_text(as_bytes(log).decode().replace(json.dumps("east"), '"x"'))
    (tmp_path / "turn.eml").write_bytes(turn.raw)
    (tmp_path / "my #1 copy.mjs").write_bytes(CHECKER.read_bytes())
    (tmp_path / "link").symlink_to(CHECKER)
    for name in (CHECKER, "my #1 copy.mjs", "link"):
        status, said = run(name, "log.jsonl", "turn.eml", turn.text * 5)
        assert (status, said.count("the site signed it")) == (0, 2)
        assert run(name, "bad.jsonl")[0] == 1
    assert run("link") == (1, "Usage: node checker.mjs FILE [RECEIPT]...\n")
    assert run("link", "lost.jsonl") == (1, 'Can\'t read "lost.jsonl": there is no such file.\n')
    assert run("link", "log.jsonl", "lost.eml")[0] == 1
