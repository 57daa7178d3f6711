"""`turnpost verify`, which needs no database."""

from typing import BinaryIO

import click

from service.audit import verify as verifying
from service.cli import turnpost
from service.cli.options import Parsed
from service.ops.atomic_files import rereadable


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
    with rereadable(file) as log:
        verdict = verifying.verify(log, receipts)
    click.echo("\n".join(verdict.findings()))
