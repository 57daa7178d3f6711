"""A site checkpoint over 100,000 tables that have all changed, and the next, when none has."""

import statistics
import time
from contextlib import contextmanager

from sqlalchemy import insert, literal, select

from benchmarks.scale import crowd, new_site
from service.audit import site_tree
from service.ops.site_checkpoints import make_checkpoint
from service.store.models import LogEntry, Table


def _add_an_entry_to_each(site, seq):
    texts = dict.fromkeys(("at", "actor", "via", "move", "detail", "salt", "readers"), "")
    fixed = texts | {"seq": seq, "commitment": "0" * 64, "hash": f"{seq:064}"}
    rows = select(Table.id, *map(literal, fixed.values()))
    with site.database.writing() as session:
        session.execute(insert(LogEntry).from_select(["table_id", *fixed], rows))


def _timed(site):
    writing, writes = site.database.writing, []

    @contextmanager
    def timed_writing():
        start = time.perf_counter()
        with writing() as session:
            yield session
        writes.append((time.perf_counter() - start) * 1000)

    site.database.writing, start, cpu = timed_writing, time.perf_counter(), time.process_time()
    make_checkpoint(site)
    site.database.writing = writing
    return {
        "seconds": round(time.perf_counter() - start, 1),
        "cpu_seconds": round(time.process_time() - cpu, 1),
        "writes": len(writes),
        "median_write_ms": round(statistics.median(writes), 1),
        "longest_write_ms": round(max(writes), 1),
    }


def measure(folder, database=None, tables=100_000):
    site, _ = new_site(folder, database)
    crowd.fill(site, tables - 1)
    _add_an_entry_to_each(site, 1000)
    crowd.analyze(site)
    figures = {"checkpoint_all_changed": _timed(site), "checkpoint_none_changed": _timed(site)}
    with site.database.reading() as session:
        table, start = session.scalar(select(Table.id).limit(1)), time.perf_counter()
        (head,) = site_tree.heads(session, table)
        figures["proof_ms"] = round((time.perf_counter() - start) * 1000, 1)
    assert head.proof.holds_for(table, head.seq, head.hash)
    site.database.engine.dispose()
    return figures
