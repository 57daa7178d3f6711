"""`export` and `verify` on a nomic that is still running, in seconds of processor time."""

import io
import time

from benchmarks.local import locked_table
from benchmarks.scale import new_site
from benchmarks.scale.old_nomic import TEXT
from benchmarks.scale.pooker import play
from service.audit.export import export
from service.audit.verify import verify
from service.engine import CLOCK
from service.lobby.create import Entrant, start_table

MEMBERS = [f"member{number}" for number in range(10)]


def _hold_a_vote(locked):
    """It takes ten entries, of which one is sealed."""
    number, rule = locked.match.dealer.next_number("proposal"), min(locked.match.state.rules)
    play(locked, MEMBERS[number % 10], f"propose amend {rule}: {number}. {TEXT}")
    for voter in MEMBERS[:7]:
        play(locked, voter, f"vote for {number}")
    play(locked, MEMBERS[1], f"tell {MEMBERS[2]} Well done.")
    (timer,) = [q for q in locked.match.questions_for(CLOCK) if q.ask.name == f"vote{number}"]
    locked.play(locked.match.default_move(timer), "clock")


def measure(folder, database=None, entries=5000):
    site, _ = new_site(folder, database)
    table_id = start_table(site, "nomic", [Entrant(m, f"{m}@example.org") for m in MEMBERS])
    for _ in range(entries // 100):
        with locked_table(site, table_id) as locked:
            for _ in range(10):
                _hold_a_vote(locked)
    start = time.process_time()
    log = "".join(export(site, locked.table, MEMBERS[0])).encode()
    exported = time.process_time()
    verdict = verify(io.BytesIO(log))
    verified = time.process_time()
    assert verdict.books == locked.match.standings()
    site.database.engine.dispose()
    return {
        "entries": verdict.entries,
        "log_mb": round(len(log) / 1e6, 1),
        "export_s": round(exported - start, 2),
        "verify_s": round(verified - exported, 1),
    }
