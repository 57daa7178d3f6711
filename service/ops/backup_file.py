"""The backup format: gzipped JSON Lines, the same from either database.

{"format": "turnpost-backup", "version": 1, "revision": ..., "made_at": ..., "keys": [...]}
{"table": NAME, "columns": [...]}     each table after those that it refers to
[VALUE, ...]                          a row: times in ISO 8601, bytes in base64
{"sha256": ...}                       of every line above
"""

import gzip
import hashlib
import json
import zlib
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import IO, Any

from pydantic import AwareDatetime, BaseModel, ValidationError

FORMAT, VERSION = "turnpost-backup", 1
_GZIP = b"\x1f\x8b"
_LONGEST_HEADER = 65536


class BadBackup(Exception):
    """The message says what is wrong with the file, or with where it is to go."""


class Header(BaseModel):
    format: str = FORMAT
    version: int = VERSION
    # The schema that the rows fit.
    revision: str
    made_at: AwareDatetime
    # The generated link keys. Keys from the environment are the operator's to keep.
    keys: list[str]


def write(file: IO[bytes], header: Header, records: Iterable[object]) -> None:
    digest = hashlib.sha256()
    # The site is running meanwhile, and a higher level costs much time for little room.
    with gzip.GzipFile("", "wb", 3, file) as packed:
        for record in chain([header.model_dump(mode="json")], records):
            line = _line(record)
            digest.update(line)
            packed.write(line)
        packed.write(_line({"sha256": digest.hexdigest()}))


def _line(record: object) -> bytes:
    return json.dumps(record, separators=(",", ":")).encode() + b"\n"


def _lines(file: IO[bytes]) -> Iterator[bytes]:
    file.seek(0)
    # Some ways of fetching a file unpack it.
    is_packed = file.read(2) == _GZIP
    file.seek(0)
    source = gzip.GzipFile(fileobj=file, mode="rb") if is_packed else file
    try:
        yield source.readline(_LONGEST_HEADER)
        yield from iter(source.readline, b"")
    except EOFError as error:
        raise BadBackup("The backup is cut short.") from error
    except (gzip.BadGzipFile, zlib.error) as error:
        raise BadBackup(f"The backup is damaged: {error}.") from error


def read_header(file: IO[bytes]) -> Header:
    try:
        fields = json.loads(next(_lines(file)))
    except (ValueError, RecursionError):
        fields = None
    if not isinstance(fields, dict) or fields.get("format") != FORMAT:
        raise BadBackup("That is not a file from turnpost backup, or its start is damaged.")
    if fields.get("version") != VERSION:
        raise BadBackup("The backup was written by a newer Turnpost. Upgrade this one.")
    try:
        return Header.model_validate(fields)
    except ValidationError:
        # Pydantic's own message would quote the keys.
        raise BadBackup("The backup is damaged: its first line is incomplete.") from None


def verify(file: IO[bytes]) -> Header:
    """Read the file to its end, and hold it to its checksum."""
    header, digest, last = read_header(file), hashlib.sha256(), b""
    for line in _lines(file):
        digest.update(last)
        last = line
    if not (last.startswith(b'{"sha256":') and last.endswith(b"\n")):
        raise BadBackup("The backup is cut short: it does not end with its checksum.")
    if last != _line({"sha256": digest.hexdigest()}):
        raise BadBackup("The backup is damaged: it does not match its checksum.")
    return header


def records(file: IO[bytes]) -> Iterator[tuple[Any, int]]:
    """What follows the header of a verified file, each with its size in bytes."""
    lines = _lines(file)
    next(lines)
    return ((json.loads(line), len(line)) for line in lines)
