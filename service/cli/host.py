"""`turnpost host`. It needs no database, and none of a site's settings."""

from functools import partial
from pathlib import Path

import click

from service.cli import turnpost
from service.cli.options import Parsed, shell_line
from service.host.directory import Directory
from service.host.link import Link
from service.host.referee import Referee


@turnpost.command()
@click.argument("link", metavar="REFEREE_LINK")
@click.argument("command", metavar="-- COMMAND...", nargs=-1, required=True)
@click.option(
    "--dir",
    "path",
    metavar="DIR",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    help="Where the rounds and the program's state are kept.",
)
@click.option("--once", is_flag=True, help="Handle what is waiting, and exit.")
@click.option(
    "--check",
    type=Parsed("COMMAND", shell_line),
    help="Run this on each submission, and give its sender the output.",
)
def host(link: str, command: tuple[str, ...], path: Path, once: bool, check: str | None) -> None:
    """Have a program referee a freeform table, from this machine."""
    referee = Referee(Link(link), Directory(path), command, check, partial(click.echo, err=True))
    try:
        referee.once() if once else referee.until_the_end()
    except KeyboardInterrupt:
        click.echo("\nA command that has started is left to finish.", err=True)
        raise
    except OSError as error:
        raise click.ClickException(f"{path} can't be used: {error.strerror}.") from error
