"""Hold the stored files to the log, and their content to its hash."""

import hashlib
import json
from collections.abc import Iterator

from sqlmodel import Session, col, func, select

from service.audit import chain
from service.audit.stored_log import entries
from service.store import contents
from service.store.models import FileChunk, LogEntry, SentFile

_KEPT = col(SentFile.removed).is_(None)


def file_faults(session: Session, table_id: str) -> Iterator[str]:
    """A file is called by its entry, since its name may be private."""
    whole: dict[str, bool] = {}
    for page in entries(session, table_id, 0, col(LogEntry.detail).contains('"files"')):
        for entry in page:
            for file in json.loads(entry.detail).get("files", ()):
                sent = session.get(SentFile, file["commitment"])
                if not sent or chain.commit(sent.salt, sent.sha256) != sent.commitment:
                    yield f"A file of entry {entry.seq} is not the one that it committed to."
                elif not sent.removed:
                    if sent.sha256 not in whole:
                        whole[sent.sha256] = _hash_of(session, sent.sha256) == sent.sha256
                    if not whole[sent.sha256]:
                        yield f"A file of entry {entry.seq} is damaged or missing."


def _hash_of(session: Session, sha256: str) -> str:
    digest = hashlib.sha256()
    for chunk in contents.chunks(session, sha256):
        digest.update(chunk)
    return digest.hexdigest()


def tables_short_of_content(session: Session) -> list[str]:
    """A few of those that have a file with pieces missing. It reads no content, so it is quick."""
    pieces = select(func.count()).where(col(FileChunk.sha256) == SentFile.sha256).scalar_subquery()
    short = select(SentFile.table_id).where(_KEPT, pieces * contents.CHUNK < SentFile.size)
    return list(session.exec(short.distinct().limit(10)))


def bytes_kept(session: Session) -> int:
    kept = select(SentFile.sha256, SentFile.size).where(_KEPT).distinct().subquery()
    return int(session.exec(select(func.coalesce(func.sum(kept.c.size), 0))).one())
