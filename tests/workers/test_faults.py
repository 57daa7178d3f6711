"""A short fault run of each kind of site, and proof that its checks can fail."""

import json
import subprocess
import sys
from dataclasses import replace

import pytest

from benchmarks.faults.books import Books, Entry, Owed
from benchmarks.faults.defaults import judge_defaults
from benchmarks.faults.promises import broken_promises
from benchmarks.faults.record import Delivery, Record, Sent, Turn
from tests.support.processes import ROOT
from tests.support.servers import program

DEADLINE = 10
OF_ANY_SITE = ("idle connections", "refused tables", "oversized answer", "step clock")

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="it needs /proc and prlimit")


def fault_run(*options):
    command = [sys.executable, "-m", "benchmarks.faults", "--hurry", "--no-mount", *options]
    run = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr + run.stdout
    return json.loads(run.stdout.splitlines()[-1])


@pytest.mark.faults
@on_linux
def test_separate_processes_keep_every_promise_through_each_kind_of_fault():
    for name in ("initdb", "postgres", "redis-server"):
        program(name)
    figures = fault_run("--faults=19", "--moves=60", "--seed=32")
    assert {"kill web", "kill postgres", "flush redis", *OF_ANY_SITE} < set(
        figures["faults_by_kind"]
    )
    assert min(figures["moves_by_way"]["mail"], figures["moves_by_way"]["link"]) > 0
    assert figures["transfers"] > 0


@pytest.mark.faults
@on_linux
def test_serve_keeps_every_promise_through_a_crash_and_a_full_disk():
    figures = fault_run("--serve", "--faults=12", "--moves=60", "--seed=14")
    assert {"kill serve", "fill disk", *OF_ANY_SITE} < set(figures["faults_by_kind"])
    assert figures["mishaps"]["retries"] > 0


class Doctored:
    """A sound run: north moves by mail and east by link, and south has been asked."""

    def __init__(self):
        north, east = Turn("t", "north", 1, True), Turn("t", "east", 3, True)
        self.south = Turn("t", "south", 5, True)
        self.reply = Sent("<1>", "mail", north, "play 1", statuses=[250, 250], answered_at=2)
        self.post = Sent("<2>", "link", east, "play 2", statuses=[200], answered_at=4, receipt="c")
        self.record = Record(
            deliveries=[Delivery("<a>", 1, "a"), Delivery("<c>", 5, "c"), Delivery("<c>", 6, "c")],
            turns=[north, east, self.south],
            sent=[self.reply, self.post],
        )
        self.books = Books(
            read_at=99,
            statuses={"t": "playing"},
            quick_tables={"t"},
            entries=[
                Entry("t", 0, "host", "host", "start", "a"),
                Entry("t", 2, "north", "mail", "play 1", "b", "<1>"),
                Entry("t", 4, "east", "link", "play 2", "c", "<2>"),
            ],
            inbox={"<1>": "applied", "<2>": "applied"},
            outbox=[Owed("<a>", 1, "sent"), Owed("<b>", 3, "merged"), Owed("<c>", 3, "sent")],
            awaited=[("t", "south", 4)],
        )

    def broken(self):
        return "\n".join(broken_promises(self.record, self.books, DEADLINE))

    def time_south_out(self):
        self.books.entries.append(Entry("t", 14, "south", "clock", "play 3", "d", due=14))
        self.books.awaited.clear()


@pytest.fixture
def run():
    run = Doctored()
    assert run.broken() == ""
    return run


@pytest.mark.parametrize(
    ("doctor", "complaint"),
    [
        (lambda run: run.books.entries.pop(1), "acknowledged and is not in the log"),
        (lambda run: run.books.entries.append(run.books.entries[1]), "in the log 2 times"),
        (lambda run: run.record.sent.pop(), "which east never sent"),
        (lambda run: run.reply.statuses.append(550), "turned away for good"),
        (lambda run: run.post.statuses.append(409), "its sender was told not"),
        (lambda run: setattr(run.reply, "rival", "<2>"), "another answer to the same question"),
        (lambda run: setattr(run.post, "receipt", "lost"), "receipt for <2> is in no log"),
        (lambda run: run.record.deliveries.pop(0), 'marked "sent", and never arrived'),
        (lambda run: run.record.deliveries.append(Delivery("<a>", 7, "lost")), "is in no log"),
        (lambda run: run.books.outbox.pop(0), "is not in the outbox"),
        (lambda run: run.books.outbox.append(Owed("<d>", 3, "merged")), "no later mail"),
        (lambda run: run.books.outbox.append(Owed("<d>", 3, "failed")), 'marked "failed"'),
        (lambda run: run.record.turns.pop(), "south, who was never told"),
        (lambda run: run.books.statuses.update(t="halted"), "is halted"),
        (lambda run: setattr(run.books.entries[0], "extension", 259200), "for no such outage"),
        (lambda run: setattr(run.record.deliveries[0], "size", 278_000_000), "278,000,000 bytes"),
    ],
)
def test_a_doctored_record_is_caught(run, doctor, complaint):
    doctor(run)
    assert complaint in run.broken()


def test_an_unacknowledged_move_may_be_played_once_or_not_at_all(run):
    run.reply.statuses.clear()
    run.record.sent.append(replace(run.reply, id="<3>"))
    assert run.broken() == ""
    run.books.entries.append(run.books.entries[1])
    assert "in the log 2 times" in run.broken()


def test_a_refused_reply_must_be_answered(run):
    run.books.entries.pop(1)
    run.books.inbox["<1>"] = "stale"
    assert "no mail to say so" in run.broken()
    run.books.outbox[0].answers = "<1>"
    assert run.broken() == ""


@pytest.mark.parametrize(
    ("doctor", "complaint"),
    [
        (lambda run: run.record.outages.append((6, 20)), "only 1.0 s in which to move"),
        (lambda run: run.south.rebuffs.extend([(5, 9), (8, 12)]), "only 2.0 s in which to move"),
        (lambda run: setattr(run.south, "at", 15), "before the turn mail had arrived"),
        (
            lambda run: run.record.sent.append(Sent("<3>", "mail", run.south, "", answered_at=13)),
            "a move had been taken in time",
        ),
    ],
)
def test_a_default_that_the_site_caused_is_caught(run, doctor, complaint):
    run.time_south_out()
    doctor(run)
    assert complaint in run.broken()


def test_a_default_with_nothing_in_the_way_is_counted_but_breaks_no_promise(run):
    run.time_south_out()
    assert run.broken() == ""
    assert judge_defaults(run.record, run.books, DEADLINE).deserved == 1
