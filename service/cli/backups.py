"""`turnpost backup` and `turnpost restore`."""

import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, BinaryIO

import click

from service import clock
from service.cli import turnpost
from service.engine import counted
from service.ops import backup_file, keys
from service.ops import restore as restoring
from service.ops.atomic_files import replacing, rereadable
from service.ops.backup import back_up
from service.ops.backup_file import BadBackup
from service.ops.going_back import forget_progress
from service.settings import BadSetting, Settings
from service.site import Site


@turnpost.command()
@click.argument("file", type=click.Path(dir_okay=False, allow_dash=True))
def backup(file: str) -> None:
    """Write the whole site to FILE, or with - to standard output. The site may be running.

    The file holds every hand, address and generated key. Keep it as safe as the database.
    """
    # It is not migrated: a backup is what one takes before an upgrade.
    site = Site.open(Settings.read())
    generated = () if site.settings.given_keys else site.settings.generated_keys()
    try:
        with _destination(file) as destination:
            counts = back_up(site.database, generated, destination)
    except OSError as error:
        raise BadBackup(f"The backup can't be written to {file}: {error.strerror}.") from error
    click.echo(f"Backed up {_summary(counts)}.", err=True)
    if site.settings.given_keys:
        click.echo("TURNPOST_SECRET_KEYS is not in the backup. Keep a copy of it.", err=True)
    _warn_of_missing_key(site)


@contextmanager
def _destination(name: str) -> Iterator[IO[bytes]]:
    if name == "-":
        if sys.stdout.isatty():
            raise BadBackup("A backup is not for a terminal. Redirect it, or name a file.")
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    path = Path(name).resolve()
    if path.exists() and not _may_be_replaced(path):
        raise BadBackup(f"{name} exists and is no backup, so it is left alone. Name another file.")
    with replacing(path) as draft:
        yield draft


def _may_be_replaced(path: Path) -> bool:
    """A slip of the hand must not write over the database, or its key."""
    if not path.is_file():
        return False
    try:
        with path.open("rb") as file:
            return not path.stat().st_size or bool(backup_file.read_header(file))
    except BadBackup:
        return False


@turnpost.command()
@click.argument("file", type=click.File("rb"))
@click.option("--check", "checking", is_flag=True, help="Check the file, and restore nothing.")
@click.option(
    "--nothing-lost", is_flag=True, help="The site was stopped before the backup. Tell nobody."
)
def restore(file: BinaryIO, checking: bool, nothing_lost: bool) -> None:
    """Load a backup into an empty database, of either kind. With -, read standard input."""
    with rereadable(file) as source:
        header = restoring.check(source)
        made = clock.stamp(header.made_at)
        if checking:
            click.echo(f"The backup of {made} is whole, and this release can restore it.")
            return
        site = Site.open(Settings.read())
        with site.database.writing() as session:
            counts = restoring.restore(session, header, source, tell=not nothing_lost)
            _keep_keys(site.settings, header.keys)
        forget_progress(site.settings)
    click.echo(f"Restored {_summary(counts)}, as of {made}. The time since counts as an outage.")
    if not nothing_lost:
        click.echo("Once the site runs, it tells the people at live tables.")
    _warn_of_missing_key(site)


def _keep_keys(settings: Settings, restored: list[str]) -> None:
    present = settings.generated_keys()
    if missing := [key for key in restored if key not in (*present, *settings.given_keys)]:
        # A key that is here already may be a later one, whose links have been mailed too.
        keys.keep(settings, [*present, *missing])
        click.echo(f"The backup's key is now in {settings.key_file}.")


def _warn_of_missing_key(site: Site) -> None:
    try:
        keys.check(site)
    except BadSetting as error:
        click.echo(f"Warning: {error}", err=True)


def _summary(counts: Counter[str]) -> str:
    return f"{counted(counts['game_table'], 'table')} and {counted(counts['player'], 'player')}"
