"""Hold a table's export to the kept checkpoints.

A rebuilt chain can't be put into a checkpoint that the witness already has. So it shows as
entries that are dated before a checkpoint and are first proved by a later one, or by none.
"""

from bisect import bisect_right
from collections import deque
from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import BinaryIO

from service.audit.coverage import Coverage
from service.audit.logfile import BadLog, Digest, Line, read_log
from service.audit.site_checkpoints import Head, SiteCheckpoint
from service.engine import Refusal
from service.witness.folder import Folder, Record

# An entry is dated before it is committed, and perhaps by another machine's clock.
IN_FLIGHT = timedelta(minutes=10)

Owed = tuple[SiteCheckpoint, Line]


def check_export(folder: Folder, record: Record, file: BinaryIO, *, is_current: bool) -> str | None:
    """Says what holds, unless it raises an alarm. Raises Refusal if it can't tell.

    `is_current` is whether the witness has just read all of the site's checkpoints.
    """
    table = _signed_table(record, file)
    coverage = Coverage(table)
    known = [heads[table] for heads in (record.public, record.exported) if table in heads]
    # Of the entries since the last proof, the one that is owed to the earliest checkpoint.
    owed: Owed | None = None
    for line, due in _with_checkpoints_due(record, coverage.checking(read_log(file)[1])):
        if due and (not owed or due.number < owed[0].number):
            owed = due, line
        if line.proof and line.proof.checkpoint.number > len(record.checkpoints) and not is_current:
            raise Refusal("The log has a newer checkpoint than this witness has. Try again later.")
        if fault := _contradiction(record, known, line, owed):
            words, kept = fault
            words = f"History has been rewritten at table {table}. {words}"
            folder.raise_alarm(words, key=record.key, kept=kept, export=folder.keep_export(file))
            return None
        owed = None if line.proof else owed
    if (head := coverage.head) and head.seq >= record.exported.get(table, head).seq:
        record.exported[table] = head
    if doubt := _doubt(known, coverage.entries, owed):
        raise Refusal(
            f"The witness can't vouch for table {table}. {doubt} Either this file was downloaded "
            "before that checkpoint came out, or history has been rewritten. Download the log "
            "again: if this message stays, it is the latter. (A practice game has no proofs.)"
        )
    return _finding(coverage)


def _signed_table(record: Record, file: BinaryIO) -> str:
    """Anyone can take a proof out of a file, so only what the site has signed raises an alarm."""
    digest = Digest()
    header, lines = read_log(file, digest)
    deque(lines, maxlen=0)
    if not header.vouches_for(digest, record.key):
        raise Refusal(
            "The witness can't vouch for this log, which is not as this site signed it. It is "
            "from another site or an older release, or has been changed. Download it again."
        )
    return header.table


def _with_checkpoints_due(
    record: Record, lines: Iterator[Line]
) -> Iterator[tuple[Line, SiteCheckpoint | None]]:
    """Each with the first checkpoint that must cover it. A sealed entry has no date to go by."""
    # A site could date a checkpoint before an earlier one, so the dates are made to rise.
    cutoffs: list[float] = []
    dated = [each for each in record.checkpoints if each.signature not in record.misdated]
    for each in dated:
        cutoffs.append(max([each.moment.timestamp() - IN_FLIGHT.total_seconds(), *cutoffs[-1:]]))
    for line in lines:
        place = bisect_right(cutoffs, _time_of(line)) if line.at else len(cutoffs)
        yield line, dated[place] if place < len(cutoffs) else None


def _time_of(line: Line) -> float:
    try:
        if (moment := datetime.fromisoformat(line.at or "")).tzinfo:
            return moment.timestamp()
    except ValueError:
        pass
    raise BadLog.at(line.seq, "its date is not a time in UTC.")


def _contradiction(
    record: Record, known: list[Head], line: Line, owed: Owed | None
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
        return f"{words} It is first proved by {signed.name}.", due
    return None


def _doubt(known: list[Head], last: int, owed: Owed | None) -> str | None:
    if owed:
        due, entry = owed
        return f"Entry {entry.seq} is dated {entry.at}, and has no proof that it was in {due.name}."
    for head in known:
        if head.seq > last:
            return (
                f"The log ends at entry {last}, and had {head.seq} at {head.proof.checkpoint.name}."
            )
    return None


def _finding(coverage: Coverage) -> str:
    if not (head := coverage.head):
        return f"No checkpoint covers table {coverage.table} yet, so nothing of it is witnessed."
    rest = " Later entries are not yet covered." if coverage.entries > head.seq else ""
    return (
        f"Table {coverage.table} agrees with the kept checkpoints up to entry {head.seq}, "
        f"which was its head at {head.proof.checkpoint.name}.{rest} "
        "To check the moves themselves, run turnpost verify."
    )
