"""The export that a case file carries. It is the reader's own, less any token, and bounded."""

import json
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from service.audit.case_format import embedded
from service.audit.export import Picking, signed, whole_lines
from service.audit.logfile import Line
from service.cases.legible import struck
from service.site import Site
from service.store.models import Table

MAX_ENTRIES, _MOST_BYTES = 30_000, 6_000_000
_KEPT_IF_SEALED = ("seq", "commitment", "hash", "proof")
_WITH_WORDS = ("move", "detail", "transfers", "public")

Fields = dict[str, Any]


@dataclass(frozen=True)
class EmbeddedLog:
    markup: str
    # Of those that were wanted, the ones that are open.
    lines: dict[int, Line]
    abridged: bool


def embedded_log(
    site: Site,
    table: Table,
    reader: str,
    scope: tuple[str | None, Picking],
    wanted: Mapping[int, Fields],
) -> EmbeddedLog:
    """`wanted` holds the entries that the file shows, each with any fields to add to it."""
    lines, size, abridged = list[Fields](), 0, False
    for line in whole_lines(site.database, table, *scope):
        line |= wanted.get(line["seq"], {})
        if _holds_a_token(line["note"]):
            line |= {"note": None, "note_salt": None}
        if _holds_a_token([line.get(name) for name in _WITH_WORDS]):
            line, abridged = _sealed(line), True
        lines.append({name: value for name, value in line.items() if value is not None})
        size += len(embedded([json.dumps(lines[-1])])) if size <= _MOST_BYTES else 0
        if size > _MOST_BYTES:
            lines[-1] = _only_if_needed(lines[-1], wanted)
    if size > _MOST_BYTES:
        lines, abridged = [_only_if_needed(line, wanted) for line in lines], True
    shown = {seq: Line(**lines[seq - 1]) for seq in wanted if "salt" in lines[seq - 1]}
    sealed_for = reader if abridged else scope[0]
    return EmbeddedLog(embedded(signed(site, table, sealed_for, lines)), shown, abridged)


def _holds_a_token(value: object) -> bool:
    """Most are struck out as they are typed. One in an entry can't be, or its hash would fail."""
    return any(struck(text) != text for text in _texts(value))


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | tuple | dict):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _texts(inner)


def _sealed(line: Fields) -> Fields:
    return {name: value for name, value in line.items() if name in _KEPT_IF_SEALED}


def _only_if_needed(line: Fields, wanted: Collection[int]) -> Fields:
    is_needed = line["seq"] in (1, *wanted) or line.get("move") in ("rollback", "close")
    return line if is_needed else _sealed(line)
