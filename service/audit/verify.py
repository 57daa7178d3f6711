"""Check an exported log, with no database and no network."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from typing import BinaryIO

from service.audit import chain
from service.audit.coverage import Coverage
from service.audit.findings import Findings
from service.audit.finished import check_finished
from service.audit.logfile import BadLog, Digest, Header, Line, read_log
from service.audit.receipts import check_pasted, read_pasted
from service.audit.replay import Opening
from service.audit.rolls import FIRST, check_rolls
from service.audit.running import check_running, onlooker_of
from service.engine import counted
from service.inputs.validation import validate

_NOT_THE_SITES = (
    "But this file is not as the site signed it, so it is no evidence against the site."
)
_TIMES = (
    "That the times are true, or that each move came from its player. Both are the site's word."
)


@dataclass(frozen=True)
class Verdict:
    table: str
    game: str
    entries: int
    sealed: int
    last_hash: str
    rolls: int
    found: Findings
    # As the moves give them. None while the game is unfinished.
    winners: list[str] | None = None
    # Each currency's latest balances, as the moves give them.
    books: dict[str, dict[str, int]] = field(default_factory=dict)

    def findings(self) -> list[str]:
        return self.found.lines()


@dataclass
class _Survey:
    """What one reading of the log shows, with no game."""

    first: Line
    last: Line
    close: Line | None = None
    sealed: int = 0
    rolls: int = 0
    # Rolls that nothing before them had committed to.
    loose_rolls: int = 0
    next_roll: str = ""
    # Entries whose private text or files this export does not hold.
    withheld: int = 0
    # The first entry with a field that only a finished game's export has.
    settled_at: int = 0
    # The first with a field that only a running game's export has.
    public_at: int = 0
    # The latest that says that the site was restored from a backup.
    restored_at: int = 0
    # The entries that receipts name, by their hashes.
    named: dict[str, int] = field(default_factory=dict)


def verify(file: BinaryIO, receipts: Sequence[str] = (), *, replay: bool = True) -> Verdict:
    """Raises BadLog. Each of `receipts` is a text that holds some, such as a whole mail.

    A text that holds none raises ValueError. Without `replay`, any entry may be sealed.
    """
    pasted, digest = list(map(read_pasted, receipts)), Digest()
    header, lines = read_log(file, digest)
    coverage = Coverage(header.table)
    seen = _survey(
        coverage.checking(lines), {receipt.hash for one in pasted for receipt in one.receipts}
    )
    opening = _opening(header, seen.first)
    found = _of_the_chain(header, seen)
    key, deal = opening.site_key, opening.secret_commitment
    found.add(check_pasted(pasted, seen.named, header.table, key, deal, seen.restored_at))
    if not any(one.receipts for one in pasted):
        found.unchecked.append(
            "That this is the game that you played. Anyone can make up a whole log, so give a "
            "receipt from one of your mails too."
        )
    try:
        winners, books = _replay(file, header, opening, seen, found, replay=replay)
    except BadLog as fault:
        if header.signature and not header.vouches_for(digest, key):
            raise BadLog(f"{fault} {_NOT_THE_SITES}") from fault
        raise
    found.add(coverage.findings())
    found.add(_check_signature(header, digest, key, seen))
    found.unchecked.append(_TIMES)
    return Verdict(
        table=header.table,
        game=opening.game,
        entries=seen.last.seq,
        sealed=seen.sealed,
        last_hash=seen.last.hash,
        rolls=seen.rolls,
        found=found,
        winners=winners,
        books=books,
    )


def _replay(
    file: BinaryIO,
    header: Header,
    opening: Opening,
    seen: _Survey,
    found: Findings,
    *,
    replay: bool,
) -> tuple[list[str] | None, dict[str, dict[str, int]]]:
    """As much as can be replayed. Returns any winners, and the balances."""
    onlooker = None if seen.close or seen.settled_at else onlooker_of(opening)
    if seen.public_at and not onlooker:
        raise BadLog.at(seen.public_at, 'it has "public", which no replay of this log can check.')
    if not replay:
        found.unchecked.append(
            "The moves, cards and points, since this copy of the log is abridged."
        )
    elif seen.close:
        if seen.sealed:
            raise BadLog("The game is over but entries are sealed, so its result can't be checked.")
        return check_finished(file, opening, seen.close, found)
    elif onlooker:
        replayed, books = check_running(file, opening, onlooker, claims=bool(header.signature))
        found.add(replayed)
        return None, books
    else:
        found.add(_of_a_running_game(seen))
    return None, {}


def _survey(lines: Iterator[Line], wanted: Collection[str]) -> _Survey:
    seen = None
    for line in lines:
        seen = seen or _Survey(line, line)
        if seen.close and not (line.via == chain.DESK or line.is_host("act")):
            raise BadLog.at(
                line.seq, "it comes after the closing entry, and is no dispute or ruling."
            )
        seen.last, seen.close = line, line if line.is_host("close") else seen.close
        seen.sealed += line.salt is None
        detail = line.detail or {}
        seen.withheld += ("note" in detail and line.note is None) or (
            "files" in detail and line.files is None
        )
        if line.transfers is not None or line.draws is not None:
            seen.settled_at = seen.settled_at or line.seq
        if line.public is not None:
            seen.public_at = seen.public_at or line.seq
        if line.is_host("restore"):
            seen.restored_at = line.seq
        if line.hash in wanted:
            seen.named[line.hash] = line.seq
        _follow_rolls(seen, line)
    if not (seen and seen.first.is_host("open")):
        raise BadLog.at(1, "a log must start with its opening entry.")
    return seen


def _follow_rolls(seen: _Survey, line: Line) -> None:
    detail = line.detail or {}
    if line.is_host("start"):
        seen.next_roll = str(detail.get(FIRST, ""))
    elif "rolls" in detail:
        seen.rolls += bool(seen.next_roll)
        seen.loose_rolls += not seen.next_roll
        try:
            seen.next_roll = check_rolls(detail, seen.next_roll)
        except ValueError as error:
            raise BadLog.at(line.seq, str(error)) from error


def _opening(header: Header, first: Line) -> Opening:
    try:
        opening = validate(Opening, first.detail)
    except ValueError as error:
        raise BadLog.at(1, str(error)) from error
    if header.game != opening.game:
        raise BadLog.at(1, f"it opens a game of {opening.game}, but the header says {header.game}.")
    return opening


def _of_the_chain(header: Header, seen: _Survey) -> Findings:
    sealed = f", {seen.sealed} of them sealed" if seen.sealed else ""
    found = Findings()
    found.checked += [
        f"Table {header.table} ({header.game}): {seen.last.seq} entries{sealed}.",
        f"The chain holds. Its last hash is {seen.last.hash}.",
    ]
    if not seen.close:
        found.checked.append("The game has not ended, so the log is unfinished.")
    if seen.rolls:
        found.checked.append(f"The public dice are as committed: {counted(seen.rolls, 'roll')}.")
    if seen.loose_rolls and not seen.close:
        found.unchecked.append("The first public roll, to which the log did not commit.")
    if seen.sealed:
        found.unchecked.append(f"What is in {_entries(seen.sealed)} that this export has sealed.")
    if seen.withheld:
        found.unchecked.append(
            f"The private text or files of {_entries(seen.withheld)}, which this export lacks."
        )
    return found


def _entries(count: int) -> str:
    return counted(count, "entry", "entries")


def _of_a_running_game(seen: _Survey) -> Findings:
    if seen.settled_at:
        raise BadLog.at(
            seen.settled_at,
            "it lists transfers or draws, as only a finished game's log does, but there is no "
            "closing entry. The file has been cut short or altered.",
        )
    found = Findings()
    found.unchecked.append(
        "The moves, cards and points, which can be replayed only once the secret is revealed."
    )
    return found


def _check_signature(header: Header, digest: Digest, key: str, seen: _Survey) -> Findings:
    """It is checked last, so that a fault which has an entry is named by that entry."""
    if not header.signature:
        return Findings(
            unchecked=[
                "Whom this export was sealed for, and that nothing was taken out of it. It has no "
                "signature, as none from release 0.1.0 has."
            ]
        )
    if not chain.is_signed(key, header.signed_text(), header.signature):
        raise BadLog("The first line has been changed: its signature is not by the log's key.")
    count, signed = seen.last.seq, header.entries or 0
    if count < signed and not seen.close:
        return Findings(
            unchecked=[
                f"The rest of the log. This file is cut short at entry {count} of {signed}, so the "
                "site's signature vouches only for its first line. Download it again."
            ]
        )
    if count != signed:
        raise BadLog(f"The file has {_entries(count)}, but the site signed it with {signed}.")
    if digest.hex() != header.digest:
        raise BadLog("The file has been changed: its entries are not those that the site signed.")
    return Findings([f"Every field is as the site signed it, with the key {key}."])
