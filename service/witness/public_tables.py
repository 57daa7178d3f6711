"""See that each head of a public table descends from the one before, and that none vanishes."""

from collections import deque
from collections.abc import Iterator
from functools import reduce
from itertools import islice
from typing import Any

from service.audit import chain
from service.audit.site_checkpoints import Head, PublicTable
from service.witness.folder import Folder, Record
from service.witness.remote import Remote

_NAMED = 5

Fault = tuple[str, dict[str, Any]]


def check_public_tables(folder: Folder, record: Record, remote: Remote) -> None:
    listed = remote.public_tables(len(record.checkpoints)) if record.checkpoints else {}
    faults: dict[str, Fault] = {}
    try:
        for table in sorted(record.public.keys() - listed.keys()):
            words = "has vanished, or is no longer public."
            faults[table] = words, {"kept": record.public.pop(table)}
        for table, shown in listed.items():
            for fault in _follow(record, remote, shown):
                faults.setdefault(table, fault)
    finally:
        # A site must not hide what has been found by failing the next request.
        if faults:
            named = [f"Public table {table} {words}" for table, (words, _) in faults.items()]
            more = [f"The evidence has {len(named) - _NAMED} more."] if named[_NAMED:] else []
            folder.raise_alarm(
                " ".join(["History has been rewritten.", *named[:_NAMED], *more]),
                key=record.key,
                tables={table: evidence for table, (_, evidence) in faults.items()},
            )


def _follow(record: Record, remote: Remote, shown: PublicTable) -> Iterator[Fault]:
    table, number = shown.table, len(record.checkpoints)
    kept = record.public.get(table)
    is_held = bool(kept and record.holds(kept.proof.checkpoint))
    if kept and is_held and (kept.seq, kept.hash) == (shown.seq, shown.hash):
        return
    heads = remote.heads(number, table, kept.proof.checkpoint.number if kept and is_held else 0)
    if kept and not is_held:
        # The tree has been replaced, and the question is whether this log has been too.
        heads = iter(deque(heads, maxlen=1))
    commitments = remote.commitments(number, table, kept.seq if kept else 0)
    for head in heads:
        signed = head.proof.checkpoint
        if not (record.holds(signed) and head.proof.holds_for(table, head.seq, head.hash)):
            yield f"has a head that is not in {signed.name}.", {"kept": kept, "shown": head}
            return
        seq, start = (kept.seq, kept.hash) if kept else (0, chain.genesis(table))
        end = reduce(chain.link, islice(commitments, max(head.seq - seq, 0)), start)
        if head.seq < seq or end != head.hash:
            yield _lost(kept or head), {"kept": kept, "shown": head}
            commitments = remote.commitments(number, table, head.seq)
        kept = record.public[table] = head
    if not kept:
        yield "is listed, but has no head in any checkpoint.", {"listed": shown}
    elif (kept.seq, kept.hash) != (shown.seq, shown.hash):
        yield _lost(kept), {"kept": kept, "listed": shown}


def _lost(head: Head) -> str:
    name = head.proof.checkpoint.name
    return f"no longer has the log, up to entry {head.seq}, that {name} signed."
