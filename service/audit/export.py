"""Write a table's log as JSON Lines."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from tempfile import SpooledTemporaryFile
from typing import Any

from sqlalchemy import ColumnElement
from sqlmodel import Session, col, select

from service.audit.draws import Draws
from service.audit.logfile import FORMAT_VERSION, Digest, Header
from service.audit.replay import Entry, Past
from service.audit.site_tree import proofs_of
from service.audit.stored_log import PAGE, body_of, entries, readers_at_the_end, transfers_of
from service.audit.stored_public import StoredPublic
from service.engine import EVERYONE
from service.site import Site
from service.store.database import Database
from service.store.models import LogEntry, SentFile, Table, TableEvent, TableStatus

_IN_MEMORY, _A_PART = 1_000_000, 200_000
# As release 0.1.0 wrote them. The later fields are written only where they have a value.
_ALWAYS_WRITTEN = (
    *("seq", "at", "actor", "via", "move", "key", "detail"),
    *("salt", "commitment", "hash", "note", "note_salt", "transfers"),
)

Picking = ColumnElement[bool] | None


def export(
    site: Site, table: Table, sealed_for: str | None = None, unsealed: Picking = None
) -> Iterator[str]:
    """The log as of `table`, in parts of whole lines.

    With `sealed_for`, what that seat may not see yet is left as bare commitments. Private text is
    given only to the seats that wrote or received it, even after the end. `unsealed` picks
    entries that are open all the same, without their private text.
    """
    return signed(site, table, sealed_for, whole_lines(site.database, table, sealed_for, unsealed))


def signed(
    site: Site, table: Table, sealed_for: str | None, lines: Iterable[dict[str, Any]]
) -> Iterator[str]:
    """The header signs all the entries, so those are first written to a file."""
    digest = Digest()
    with SpooledTemporaryFile(_IN_MEMORY, "w+", encoding="ascii", newline="") as spool:
        for line in lines:
            digest.add(line)
            spool.write(f"{json.dumps(line)}\n")
        yield f"{_header(site, table, sealed_for, digest)}\n"
        spool.seek(0)
        while part := spool.readlines(_A_PART):
            yield "".join(part)


def whole_lines(
    database: Database, table: Table, sealed_for: str | None, unsealed: Picking
) -> Iterator[dict[str, Any]]:
    """No connection is held during the replay. The log is append-only, so it needs no snapshot."""
    finished = table.status == TableStatus.FINISHED
    draws = Draws(table.secret, Past(partial(_bodies, database, table.id))) if finished else None
    with database.reading() as session:
        public = StoredPublic.of(session, table)
    for after in range(0, table.last_seq, PAGE):
        with database.reading() as session:
            page = next(entries(session, table.id, after))[: table.last_seq - after]
            lines = list(_lines(session, table, page, sealed_for, unsealed))
            if public:
                public.add_to(session, page, lines)
            bodies = list(map(body_of, page)) if draws else []
        for line, body in zip(lines, bodies, strict=False):
            if draws and (drawn := draws.of(body)):
                line["draws"] = drawn
        yield from lines


def _bodies(database: Database, table_id: str, stretches: Sequence[range]) -> Iterator[Entry]:
    for stretch in stretches:
        for first in stretch[::PAGE]:
            with database.reading() as session:
                page = next(entries(session, table_id, first - 1))[: stretch.stop - first]
                bodies = list(map(body_of, page))
            yield from ((body, None) for body in bodies)


def _header(site: Site, table: Table, sealed_for: str | None, digest: Digest) -> str:
    header = Header(
        format="turnpost-log",
        version=FORMAT_VERSION,
        table=table.id,
        game=table.game,
        sealed_for=sealed_for,
        entries=table.last_seq,
        digest=digest.hex(),
    )
    with site.database.reading() as session:
        header.signature = site.signing_key(session).sign(header.signed_text()).hex()
    return json.dumps(header.model_dump())


def _lines(
    session: Session,
    table: Table,
    page: Sequence[LogEntry],
    sealed_for: str | None,
    unsealed: Picking,
) -> Iterator[dict[str, Any]]:
    finished = table.status == TableStatus.FINISHED
    transfers = transfers_of(session, page) if finished else None
    shown, proofs = _shown_to(session, sealed_for, page), proofs_of(session, page)
    opened = set() if unsealed is None else _picked(session, page, unsealed)
    for entry in page:
        readers = readers_at_the_end(entry) if finished else entry.readers.split()
        party = sealed_for in readers or entry.seq in shown
        line: dict[str, Any] = dict.fromkeys(_ALWAYS_WRITTEN)
        line.update(seq=entry.seq, commitment=entry.commitment, hash=entry.hash)
        is_open = finished or sealed_for is None or entry.seq in opened
        if is_open or party or entry.readers == EVERYONE:
            line.update(vars(body_of(entry)), salt=entry.salt)
        if party:
            line.update(note=entry.note, note_salt=entry.note_salt)
        if (party or EVERYONE in readers) and (files := line["detail"].get("files")):
            line.update(files=_openings(session, files))
        if transfers is not None:
            line.update(transfers=transfers[entry.seq])
        if proof := proofs.get(entry.hash):
            line.update(proof=proof.model_dump())
        yield line


def _picked(session: Session, page: Sequence[LogEntry], wanted: ColumnElement[bool]) -> set[int]:
    within = col(LogEntry.seq).between(page[0].seq, page[-1].seq)
    ours = select(LogEntry.seq).where(LogEntry.table_id == page[0].table_id, within)
    return set(session.exec(ours.where(wanted)))


def _openings(session: Session, files: Sequence[Mapping[str, Any]]) -> list[dict[str, str]]:
    sent = (session.get_one(SentFile, file["commitment"]) for file in files)
    return [{"sha256": file.sha256, "salt": file.salt} for file in sent]


def _shown_to(session: Session, seat: str | None, page: Sequence[LogEntry]) -> set[int | None]:
    """The entries whose private text the rules have given to this seat, or to everyone."""
    if not any(entry.note_salt or '"files"' in entry.detail for entry in page):
        return set()
    shown = select(TableEvent.shown).where(
        TableEvent.table_id == page[0].table_id,
        col(TableEvent.audience).in_([EVERYONE, seat or EVERYONE]),
        col(TableEvent.shown).between(page[0].seq, page[-1].seq),
    )
    return set(session.exec(shown))
