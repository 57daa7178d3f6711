"""Commands that export and check a log."""

import shutil
import tempfile
from typing import BinaryIO

import click

from service.audit import export as exporting
from service.audit import verify as verifying
from service.cli.base import Parsed, open_site, turnpost
from service.tables.loading import find_seat, find_table


@turnpost.command()
@click.argument("table_id", metavar="TABLE")
@click.option("--sealed-for", metavar="SEAT", help="Only what this seat may see.")
def export(table_id: str, sealed_for: str | None) -> None:
    """Print the log of TABLE as JSON Lines."""
    with open_site().database.reading() as session:
        table = find_table(session, table_id)
        if sealed_for is not None:
            find_seat(session, table, sealed_for)
        for line in exporting.export(session, table, sealed_for):
            click.echo(line)


@turnpost.command()
@click.argument("file", type=click.File("rb"))
@click.option(
    "--receipt",
    "receipts",
    type=Parsed("HASH[:SIGNATURE]", verifying.parse_receipt),
    multiple=True,
    help="A receipt from a mail, which the log must contain.",
)
def verify(file: BinaryIO, receipts: tuple[str, ...]) -> None:
    """Check an exported log. It needs no database and no network."""
    # The log is read twice, which a pipe does not allow.
    with tempfile.TemporaryFile() as copy:
        shutil.copyfileobj(file, copy)
        verdict = verifying.verify(copy, receipts)
    click.echo("\n".join(verdict.findings()))
