"""What a vote costs at a nomic of 100 members: when it is new, and after 5,000 proposals."""

import statistics
import time

from benchmarks.local import locked_table
from benchmarks.scale import new_site
from benchmarks.scale.pooker import play
from service.engine import CLOCK
from service.inbox.submit import submit_for
from service.lobby.create import Entrant, start_table
from service.play.advance import process_table

MEMBERS = [f"member{number}" for number in range(100)]
VOTERS, VOTES = 5, 200
TEXT = "Every member shall, in each week, do what this rule says and nothing that it forbids. " * 6


def hold_a_vote(locked, count):
    """Of every ten proposals two enact, four amend, one repeals and three are rejected."""
    state = locked.match.state
    number, rules = locked.match.dealer.next_number("proposal"), list(state.rules)
    rule, kind = rules[count * 7 % len(rules)], count % 10
    change = (
        f"enact: {TEXT}" if kind < 2 else f"repeal {rule}" if kind == 6 else f"amend {rule}: {TEXT}"
    )
    play(locked, MEMBERS[count % 100], f"propose {change}")
    for voter in range(VOTERS):
        play(
            locked,
            MEMBERS[(count + voter) % 100],
            f"vote {'for' if kind < 7 else 'against'} {number}",
        )
    (timer,) = [q for q in locked.match.questions_for(CLOCK) if q.ask.name == f"vote{number}"]
    locked.play(locked.match.default_move(timer), "clock")


def table_after(site, proposals):
    """With one proposal open. Returns its seats, and that proposal's number."""
    entrants = [Entrant(name, f"{name}@example.org") for name in MEMBERS]
    table_id = start_table(site, "nomic", entrants)
    for first in range(0, proposals, 100):
        with locked_table(site, table_id) as locked:
            for count in range(first, min(first + 100, proposals)):
                hold_a_vote(locked, count)
    with locked_table(site, table_id) as locked:
        play(locked, MEMBERS[0], f"propose enact: {TEXT}")
    return list(locked.seats.values()), locked.match.state.proposals[0].number


def vote(site, seats, number, count):
    side = ("for", "against")[count // 100 % 2]
    start = time.perf_counter()
    row = submit_for(site, seats[count % 100], f"vote {side} {number}", "link")
    process_table(site, row.table_id)
    return time.perf_counter() - start


def measure(folder, database=None, proposals=5000):
    site, _ = new_site(folder, database)
    tables = [table_after(site, 0), table_after(site, proposals)]
    times = [[vote(site, *table, count) for table in tables] for count in range(VOTES)]
    with locked_table(site, tables[1][0][0].table_id) as locked:
        assert len(locked.match.state.proposals[0].votes) == len(MEMBERS)
    site.database.engine.dispose()
    new, old = (statistics.median(column[20:]) * 1000 for column in zip(*times, strict=True))
    figures = {"new_ms": round(new, 1), "old_ms": round(old, 1), "ratio": round(old / new, 2)}
    return {"vote": figures}
