"""`export` and `verify`, as processes, on a finished game and on one ten times as long."""

import os
import subprocess
import sys
import time
from pathlib import Path

from benchmarks.local import locked_table
from benchmarks.scale import in_turn, medians, new_site, pooker

_STOPWATCH = Path(__file__).with_name("stopwatch.py")


def _finished_table(site, entries):
    table_id = pooker.table_after(site, entries)
    with locked_table(site, table_id) as locked:
        ending = {"winners": [], "reason": "It has gone on long enough."}
        locked.match.end(**ending)
        locked.log_host_entry("end", ending)
    return table_id


def _run(environment, arguments, output):
    start = time.perf_counter()
    with output.open("wb") as file:
        done = subprocess.run(
            [sys.executable, _STOPWATCH, *arguments],
            env=environment,
            stdout=file,
            stderr=subprocess.PIPE,
            text=True,
        )
    whole = time.perf_counter() - start
    if done.returncode:
        raise RuntimeError(done.stderr)
    work, peak = map(float, done.stderr.split()[-2:])
    return {"start_up": whole - work, "work": work, "peak": peak}


def _figures(short, long):
    return {
        "start_up_s": round(short["start_up"], 2),
        "short_s": round(short["work"], 3),
        "long_s": round(long["work"], 3),
        "ratio": round(long["work"] / short["work"], 1),
        "short_mb": round(short["peak"], 1),
        "long_mb": round(long["peak"], 1),
    }


def measure(folder, database=None, entries=1000, rounds=3):
    site, settings = new_site(folder, database)
    tables = {length: _finished_table(site, length) for length in (0, entries, 10 * entries)}
    site.database.engine.dispose()
    ours = ("TURNPOST_", "DATABASE_URL", "REDIS_URL")
    environment = {name: text for name, text in os.environ.items() if not name.startswith(ours)}
    environment |= settings | {"PYTHONPATH": str(Path(__file__).parents[2])}

    logs = {length: folder / f"{length}.jsonl" for length in tables}

    def export(length):
        return _run(environment, ["export", tables[length], tables[0]], logs[length])

    def verify(length):
        run = _run(environment, ["verify", logs[length], logs[0]], folder / "verdict")
        assert "every move and transfer replays" in (folder / "verdict").read_text()
        return run

    figures, lengths = {}, (entries, 10 * entries)
    for command in (export, verify):
        command(0)
        runs = [{n: command(n) for n in in_turn(lengths, count)} for count in range(rounds)]
        figures[command.__name__] = _figures(*(medians([run[n] for run in runs]) for n in lengths))
    return figures
