"""The command that exports a table's ledger."""

import sys

import click

from service.cli import turnpost
from service.cli.base import open_site
from service.ledger.formats import all_rows, write_csv, write_journal
from service.tables.loading import find_table

_WRITERS = {"csv": write_csv, "hledger": write_journal}


@turnpost.command()
@click.argument("table_id", metavar="TABLE")
@click.option(
    "--format", "form", type=click.Choice(list(_WRITERS)), default="csv", show_default=True
)
def ledger(table_id: str, form: str) -> None:
    """Print every transfer of cards and points at TABLE. It shows every hand."""
    with open_site().database.reading() as session:
        _WRITERS[form](all_rows(session, find_table(session, table_id).id), sys.stdout)
