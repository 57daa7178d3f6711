"""One run from start to finish: play under faults, let the site settle, and check."""

import tempfile
import time
from collections import Counter
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from benchmarks.faults import faults, storm
from benchmarks.faults.books import is_settled, read_books
from benchmarks.faults.defaults import judge_defaults
from benchmarks.faults.host import Host
from benchmarks.faults.players import Players
from benchmarks.faults.promises import ACKNOWLEDGED, broken_promises, played
from benchmarks.faults.record import Record
from benchmarks.faults.relay import Relay
from benchmarks.faults.stack import Stack
from benchmarks.faults.supervisor import GaveUp, wait_until
from benchmarks.faults.troublemakers import Troublemakers
from benchmarks.faults.ways_in import WaysIn

# The site takes a stall of up to 6 seconds for no outage, and a mail 2 seconds late for prompt.
DEADLINE = 10


@dataclass(frozen=True)
class Plan:
    serve: bool = False
    faults: int = 200
    moves: int = 10_000
    seed: int = 1
    hurry: bool = False
    mount: bool = True

    @property
    def tables(self):
        """Enough to stay busy while some wait out the lease on a killed sender's mail."""
        return min(max(self.moves // 25, 8), 96)


def run(plan, logs):
    """Returns the figures. Those under "broken" are the promises that were not kept."""
    record, began = Record(), time.monotonic()
    with _site(plan, logs, record) as (stack, *others):
        kinds = faults.for_serve if plan.serve else faults.for_separate_processes
        _, players, _ = others
        schedule = storm.schedule(*kinds(stack, *others), DEADLINE, plan.seed)
        with Host(stack, plan.tables, DEADLINE, hurry=plan.hurry).hosting() as host:
            with _noting(record):
                storm.rage(islice(schedule, plan.faults), record, host, plan.moves)
            host.opening, record.stopped_at = False, time.time()
            with _noting(record):
                wait_until(players.are_idle, "the players' last moves to be taken")
            books = _settled_books(stack.database, record)
        broken = broken_promises(record, books, DEADLINE)
        if (audit := stack.turnpost("audit")).returncode:
            broken.append(f"turnpost audit failed: {audit.stdout or audit.stderr}")
        crashed = [process for process in stack.processes.values() if process.crashes]
        broken += [f"{p.name} exited of its own accord, {p.crashes} times." for p in crashed]
        if broken:
            stack.turnpost("backup", logs / "site.backup")
    setting = {"mode": "serve" if plan.serve else "processes", "seed": plan.seed}
    setting |= {"full_disk": stack.disk.name} if stack.disk else {}
    seconds = round(time.monotonic() - began)
    return {**setting, "seconds": seconds, **_figures(record, books), "broken": broken}


@contextmanager
def _site(plan, logs, record):
    with tempfile.TemporaryDirectory() as data, ExitStack() as exits:
        stack = Stack(Path(data), logs)
        ways_in = WaysIn(stack, record)
        players = Players(record, ways_in, plan.seed)
        relay = exits.enter_context(Relay(record, players.read).listening(stack.relay_port))
        megabytes = 96 + plan.moves // 16 + plan.faults * 4
        exits.enter_context(
            stack.all_in_one(megabytes, may_mount=plan.mount) if plan.serve else stack.apart()
        )
        exits.callback(ways_in.close)
        yield stack, relay, players, Troublemakers(stack, ways_in, record)


@contextmanager
def _noting(record):
    """A site that does not recover is still checked, since its books say why."""
    try:
        yield
    except GaveUp as error:
        record.troubles.append(str(error))


def _settled_books(database, record):
    def read(*, anyway=False):
        now = time.time()
        with database.reading() as session:
            return (anyway or is_settled(session)) and read_books(session, record, now)

    with _noting(record):
        return wait_until(read, "the inbox and the outbox to empty", storm.RECOVERY)
    return read(anyway=True)


def _figures(record, books):
    verdicts, moves = judge_defaults(record, books, DEADLINE), played(books)
    mails = len({delivery.message_id for delivery in record.deliveries})
    return {
        "faults": record.faults.total(),
        "faults_by_kind": dict(sorted(record.faults.items())),
        "tables": len(books.statuses),
        "moves": len(moves),
        "moves_by_way": dict(Counter(entry.via for entry in moves)),
        "moves_acknowledged": sum(bool(ACKNOWLEDGED & set(s.statuses)) for s in record.sent),
        "moves_turned_down": sum(its in ("refused", "stale") for its in books.inbox.values()),
        "transfers": books.transfers,
        "mails": mails,
        "mails_merged": sum(mail.status == "merged" for mail in books.outbox),
        "duplicates_received": len(record.deliveries) - mails,
        "turns_spared": verdicts.spared,
        "defaults_deserved": verdicts.deserved,
        "mishaps": dict(sorted(record.counts.items())),
    }
