"""A short pass over each fuzz target. `python -m benchmarks.fuzz` goes further."""

import io
import logging
import re
import socket
from pathlib import Path
from random import Random

import pytest

from benchmarks.fuzz.exports import saved
from benchmarks.fuzz.logs import logs
from benchmarks.fuzz.mutation import mutate
from benchmarks.fuzz.stage import stage
from benchmarks.fuzz.targets import TARGETS
from service.audit.verify import verify

INPUTS = 60
# Each of their inputs goes through a whole site.
FEWER = dict.fromkeys(
    ("inbound", "webhooks", "table", "freeform", "posts", "moderator", "guest", "site"), 12
) | dict.fromkeys(("envelope", "pages", "forms", "headers", "moves", "imap"), 12)


@pytest.mark.parametrize("name", TARGETS)
@pytest.mark.slow
def test_seeds_and_their_mutations_meet_the_targets_assertions(name):
    target, random = TARGETS[name], Random(name)
    seeds = target.seeds()
    target.run(seeds[0])
    for _ in range(FEWER.get(name, INPUTS)):
        seed = random.choice(seeds)
        target.run(mutate(seed, seeds, random, min(target.most, len(seed) + 2000)))


def test_the_logs_that_are_altered_verify_before_they_are():
    for log in logs().values():
        assert verify(io.BytesIO(saved(log))).winners == ["north"]


@pytest.mark.slow
def test_the_manual_lists_every_target():
    page = Path(__file__).parents[2] / "docs" / "developers" / "fuzzing.md"
    assert re.findall(r"(?m)^\| `(\w+)` \|", page.read_text()) == list(TARGETS)


@pytest.mark.slow
def test_each_input_meets_the_site_as_it_was_built():
    for _ in range(2):
        with stage().fresh() as room:
            assert room.reply(stage().mails["mad mover"], stage().mails["mad mover"].example)
            room.table = stage().tables["mad"]
            assert len(room.moves()) == 2


@pytest.mark.slow
def test_a_fault_that_the_service_only_logs_is_found():
    with pytest.raises(AssertionError, match="has failed"), stage().fresh():
        logging.getLogger("service").error("It has failed")


@pytest.mark.slow
def test_no_name_is_looked_up_while_an_input_runs():
    with stage().fresh(), pytest.raises(OSError, match="no network"):
        socket.getaddrinfo("localhost", 80)


@pytest.mark.parametrize(
    ("name", "guard", "broken", "old", "new"),
    [
        ("case", "service.audit.chain.is_signed", lambda *_: True, b"<meta", b"I lie. <meta"),
        (
            "tournament",
            "service.audit.chain.is_signed",
            lambda *_: True,
            b'title": "',
            b'title": "A',
        ),
        ("tokens", "service.tables.tokens.redact", str, b"-", b"-"),
    ],
)
@pytest.mark.slow
def test_a_target_notices_when_its_guard_is_taken_out(monkeypatch, name, guard, broken, old, new):
    target = TARGETS[name]
    altered = next(seed for seed in target.seeds() if old in seed).replace(old, new, 1)
    target.run(altered)
    monkeypatch.setattr(guard, broken)
    with pytest.raises(AssertionError):
        target.run(altered)


@pytest.mark.parametrize("answer", [b"* 2 EXISTS\r\n", b"* OK [UIDVALIDITY 7]] ok\r\n"])
@pytest.mark.slow
def test_a_mailbox_whose_answer_is_not_well_formed_is_reported_and_left_for_a_while(answer, caplog):
    TARGETS["imap"].run(b"\0\2" + answer)
    assert "it is left for 1 s: Its answer is not well formed" in caplog.text


@pytest.mark.slow
def test_a_nul_in_a_recipients_address_reaches_no_query():
    TARGETS["envelope"].run(b"north@example.org play+abcdefg\0@turnpost.example")
