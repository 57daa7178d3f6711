"""Commands that export and check a log."""

import re
import shutil
import tempfile
from typing import BinaryIO

import click

from service.audit import export as exporting
from service.audit import verify as verifying
from service.cli.base import Parsed, open_site, turnpost
from service.engine import Refusal, listing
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


def _receipt(text: str) -> str:
    receipt = "".join(text.lower().split())
    if not re.fullmatch(r"[0-9a-f]{64}(:[0-9a-f]{128})?", receipt):
        raise ValueError("a receipt is 64 hex digits, and may add a colon and its signature")
    return receipt


@turnpost.command()
@click.argument("file", type=click.File("rb"))
@click.option(
    "--receipt",
    "receipts",
    type=Parsed("HASH[:SIGNATURE]", _receipt),
    multiple=True,
    help="A receipt from a mail, which the log must contain.",
)
def verify(file: BinaryIO, receipts: tuple[str, ...]) -> None:
    """Check an exported log. It needs no database and no network."""
    # The log is read twice, which a pipe does not allow.
    with tempfile.TemporaryFile() as copy:
        shutil.copyfileobj(file, copy)
        verdict = verifying.verify(copy, receipts)
    sealed = f", {verdict.sealed} of them sealed" if verdict.sealed else ""
    click.echo(f"Table {verdict.table} ({verdict.game}): {verdict.entries} entries{sealed}.")
    click.echo(f"The chain holds. Its last hash is {verdict.last_hash}.")
    if receipts:
        click.echo("Every receipt is in the log.")
    if verdict.winners is None:
        click.echo("The log is unfinished: moves can be replayed only once the secret is revealed.")
    elif verdict.replayed:
        click.echo("The secret matches its commitment, and every move and transfer replays.")
        for currency, balances in verdict.books.items():
            held = ", ".join(f"{account} {balance}" for account, balance in balances.items())
            click.echo(f"The books close with these {currency}: {held}.")
        click.echo(f"Won by {listing(verdict.winners) or 'nobody'}.")
    else:
        raise Refusal("The game is over but entries are sealed, so its result can't be checked.")
