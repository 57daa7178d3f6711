"""Hold a table's export to the kept checkpoints.

A rebuilt chain can't be put into a checkpoint that the witness already has. So it shows as
entries that are dated before a checkpoint and are first proved by a later one, or by none.
"""

from bisect import bisect_right
from collections.abc import Iterator
from datetime import datetime, timedelta
from itertools import chain, islice
from typing import BinaryIO

from service.audit.coverage import Coverage
from service.audit.logfile import BadLog, Line, read_log
from service.audit.site_checkpoints import Head, SiteCheckpoint
from service.engine import Refusal
from service.witness.folder import Folder, Record

# An entry is dated before it is committed, and perhaps by another machine's clock.
IN_FLIGHT = timedelta(minutes=10)


def check_export(folder: Folder, record: Record, file: BinaryIO, *, is_current: bool) -> str | None:
    """Says what holds, unless it raises an alarm. Raises Refusal if it can't tell.

    `is_current` is whether the witness has just read all of the site's checkpoints.
    """
    header, lines = read_log(file)
    table, opening = header.table, list(islice(lines, 1))
    if not opening or (opening[0].detail or {}).get("site_key") != record.key:
        raise Refusal("The log does not name this site's key, so it is not this site's history.")
    coverage, last, head = Coverage(table, record.key), 0, None
    known = [heads[table] for heads in (record.public, record.exported) if table in heads]
    # Of the entries since the last proof, the one that is owed to the earliest checkpoint.
    owed: tuple[SiteCheckpoint, Line] | None = None
    for line, due in _with_checkpoints_due(record, chain(opening, lines)):
        coverage.check(line)
        last = line.seq
        if due and (not owed or due.number < owed[0].number):
            owed = due, line
        if line.proof and line.proof.checkpoint.number > len(record.checkpoints) and not is_current:
            raise Refusal("The log has a newer checkpoint than this witness has. Try again later.")
        if fault := _contradiction(record, known, line, owed):
            words, kept = fault
            shown = line.model_dump(include={"seq", "hash", "proof"})
            words = f"History has been rewritten at table {table}. {words}"
            folder.raise_alarm(words, key=record.key, table=table, kept=kept, shown=shown)
            return None
        if line.proof:
            owed, head = None, Head(seq=line.seq, hash=line.hash, proof=line.proof)
    if head and head.seq >= record.exported.get(table, head).seq:
        record.exported[table] = head
    if doubt := _doubt(known, last, owed):
        raise Refusal(
            f"The witness can't vouch for table {table}. {doubt} Either this file was downloaded "
            "before that checkpoint came out, or history has been rewritten. Download the log "
            "again: if this message stays, it is the latter. (A practice game has no proofs.)"
        )
    return _finding(coverage, last)


def _with_checkpoints_due(
    record: Record, lines: Iterator[Line]
) -> Iterator[tuple[Line, SiteCheckpoint | None]]:
    """Each with the first checkpoint that must cover it. A sealed entry has no date to go by."""
    # A site could date a checkpoint before an earlier one, so the dates are made to rise.
    cutoffs: list[float] = []
    for each in record.checkpoints:
        cutoffs.append(max([each.moment.timestamp() - IN_FLIGHT.total_seconds(), *cutoffs[-1:]]))
    for line in lines:
        place = bisect_right(cutoffs, _time_of(line)) if line.at else len(cutoffs)
        yield line, record.checkpoints[place] if place < len(cutoffs) else None


def _time_of(line: Line) -> float:
    try:
        if (moment := datetime.fromisoformat(line.at or "")).tzinfo:
            return moment.timestamp()
    except ValueError:
        pass
    raise BadLog.at(line.seq, "its date is not a time in UTC.")


def _contradiction(
    record: Record, known: list[Head], line: Line, owed: tuple[SiteCheckpoint, Line] | None
) -> tuple[str, object] | None:
    for head in known:
        if head.seq == line.seq and head.hash != line.hash:
            signed = head.proof.checkpoint
            return (
                f"Up to entry {line.seq}, this log is not the one that {signed.name} signed.",
                head,
            )
    if not line.proof:
        return None
    signed = line.proof.checkpoint
    if not record.holds(signed):
        kept = record.checkpoints[signed.number - 1 : signed.number]
        return f"Entry {line.seq} rests on a {signed.name} that this witness was not shown.", kept
    if owed and owed[0].number < signed.number:
        due, entry = owed
        words = f"Entry {entry.seq} is dated {entry.at}, but it was not there at {due.name}."
        return f"{words} It is first proved by {signed.name}. Keep this export as evidence.", due
    return None


def _doubt(known: list[Head], last: int, owed: tuple[SiteCheckpoint, Line] | None) -> str | None:
    if owed:
        due, entry = owed
        return f"Entry {entry.seq} is dated {entry.at}, and has no proof that it was in {due.name}."
    for head in known:
        if head.seq > last:
            return (
                f"The log ends at entry {last}, and had {head.seq} at {head.proof.checkpoint.name}."
            )
    return None


def _finding(coverage: Coverage, last: int) -> str:
    if not coverage.checkpoint:
        return f"No checkpoint covers table {coverage.table} yet, so nothing of it is witnessed."
    rest = " Later entries are too new to be covered." if last > coverage.seq else ""
    return (
        f"Table {coverage.table} agrees with the kept checkpoints up to entry {coverage.seq}, "
        f"which was its head at {coverage.checkpoint.name}.{rest} "
        "To check the moves themselves, run turnpost verify."
    )
