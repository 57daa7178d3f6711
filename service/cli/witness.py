"""`turnpost witness`. It needs no database, and none of a site's settings."""

import re
import sys
from contextlib import nullcontext
from pathlib import Path
from time import sleep
from typing import BinaryIO

import click
from platformdirs import user_data_path

from service.cli import turnpost
from service.cli.options import Parsed, shell_line
from service.ops.atomic_files import rereadable
from service.witness.folder import Folder
from service.witness.remote import site_address
from service.witness.watch import Outcome, Witness

_SECONDS_BETWEEN_LOOKS = 3600


@turnpost.command()
@click.argument("url", type=Parsed("URL", site_address))
@click.option(
    "--dir",
    "path",
    metavar="DIR",
    type=click.Path(file_okay=False, path_type=Path),
    help="Where the checkpoints are kept. The default is in your data folder.",
)
@click.option("--once", is_flag=True, help="Look once, and exit. Otherwise it looks each hour.")
@click.option("--log", type=click.File("rb"), help="Look once, and check this export as well.")
@click.option(
    "--on-alarm",
    type=Parsed("COMMAND", shell_line),
    help="Run this with each new alarm as its input, and go on looking.",
)
@click.option("--accept", is_flag=True, help="End the alarms that stand, and exit.")
def witness(
    url: str,
    path: Path | None,
    once: bool,
    log: BinaryIO | None,
    on_alarm: str | None,
    accept: bool,
) -> None:
    """Keep the checkpoints of the site at URL, and raise an alarm if its history changes.

    The exit status is 1 for an alarm or a failed check, and 3 if the site could not be read.
    """
    if accept and log:
        raise click.UsageError("--accept checks nothing, so it can't be given with --log.")
    name = re.sub(r"[^\w.-]", "_", url.partition("://")[2].lower())
    folder = Folder(path or user_data_path("turnpost-witness") / name)
    watcher = Witness(url, folder, click.echo, on_alarm)
    try:
        if accept:
            watcher.accept()
            return
        with rereadable(log) if log else nullcontext() as export:
            outcome = watcher.look(export)
        # An alarm that nobody is told of is more likely to be seen if the witness stops.
        while not (once or log) and (on_alarm or outcome != Outcome.FAILED):
            sleep(_SECONDS_BETWEEN_LOOKS)
            outcome = watcher.look()
    except OSError as error:
        raise click.ClickException(f"{folder.path} can't be used: {error.strerror}.") from error
    sys.exit(int(outcome))
