"""Commands that read a file. They need no database."""

import hashlib
import json
import os
import re
import sys
from pathlib import Path
from typing import Any, BinaryIO

import click

from service.audit import proofs
from service.audit.case_check import check_file, opened
from service.audit.receipts import read_pasted
from service.cli import turnpost
from service.cli.options import Parsed, json_flag
from service.inputs.plain_text import plain_text
from service.inputs.uploads import read_text
from service.mail.reading import MAX_BYTES, Unreadable, read
from service.ops.atomic_files import rereadable


def _pasted(given: str) -> str:
    """The text itself, or the name of a file that holds it."""
    if os.path.isfile(given):
        with Path(given).open("rb") as file:
            given = read_text(given, file)
    elif re.fullmatch(r"\S+\.\w+", given):
        raise ValueError(f"there is no file {given}")
    read_pasted(given)
    return given


@turnpost.command()
@click.argument("file", type=click.File("rb"))
@click.option(
    "--receipt",
    "receipts",
    type=Parsed("RECEIPT", _pasted),
    multiple=True,
    help="A receipt that the log must contain: its hash, a whole mail, or a saved mail's file.",
)
@click.option(
    "--entry",
    type=click.IntRange(min=1),
    metavar="NUMBER",
    help="Show this entry's author, time of receipt, text and files.",
)
@click.option(
    "--file",
    "attached",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    multiple=True,
    help="A file that an entry must have committed to. With --entry, that one must.",
)
def verify(
    file: BinaryIO, receipts: tuple[str, ...], entry: int | None, attached: tuple[Path, ...]
) -> None:
    """Check an exported log or a case file. It needs no database and no network."""
    with rereadable(file) as given:
        log, case = opened(given)
        findings = check_file(log, case, receipts).lines()
        findings += proofs.show_entry(log, entry) if entry else []
        if attached:
            findings += proofs.find_files(log, {str(p): _sha256(p) for p in attached}, entry)
    click.echo("\n".join(findings))


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@turnpost.command("read-mail")
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@json_flag
def read_mail(files: tuple[str, ...], as_json: bool) -> None:
    """Show how each mail would be read. It changes nothing."""
    readings = [_reading(name) for name in files]
    for reading in readings:
        if as_json:
            click.echo(json.dumps(reading))
            continue
        click.echo(f"{reading['file']}: {reading.get('error') or reading['kind']}")
        for line in (reading.get("reason") or reading["typed"] or "").splitlines():
            click.echo(f"  | {line}")
        for name in reading.get("files", ()):
            click.echo(f"  File: {plain_text(name)}")
        if left_out := reading.get("left_out"):
            click.echo(f"  {left_out}")
    if any("error" in reading for reading in readings):
        sys.exit(1)


def _reading(name: str) -> dict[str, Any]:
    try:
        with sys.stdin.buffer if name == "-" else Path(name).open("rb") as file:
            mail = read(file.read(MAX_BYTES + 1))
    except (OSError, Unreadable) as error:
        reason = getattr(error, "strerror", None) or str(error)
        return {"file": name, "kind": None, "typed": None, "error": reason}
    report = {"reason": mail.report.reason} if mail.report else {}
    files = {"files": [file for file, _ in mail.files]} if mail.files else {}
    left_out = {"left_out": mail.left_out} if mail.left_out else {}
    return {"file": name, "kind": mail.kind, "typed": mail.typed, **report, **files, **left_out}
