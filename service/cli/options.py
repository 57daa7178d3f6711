"""A game's options, as given with --set."""

import codecs
from collections.abc import Iterable
from pathlib import Path

import click

from service.cli.base import pair
from service.engine import Refusal
from service.engine.game import AnyGame

MAX_FILE = 100_000

set_option = click.option(
    "--set", "options", type=pair("OPTION=VALUE"), multiple=True, help="An option of the game."
)


def typed_options(game: AnyGame, pairs: Iterable[tuple[str, str]]) -> dict[str, str]:
    """A file's text takes the place of its name, since the log must replay without the file."""
    files = [option.name for option in game.options if option.from_file]
    return {
        name: _read(value.removeprefix("@")) if name in files else value for name, value in pairs
    }


def _read(name: str) -> str:
    try:
        with Path(name).expanduser().open("rb") as file:
            content = file.read(MAX_FILE + 1)
    except OSError as error:
        raise Refusal(f"{name} can't be read: {error.strerror}.") from error
    if len(content) > MAX_FILE:
        raise Refusal(f"{name} is larger than {MAX_FILE:,} bytes.")
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return content.decode("utf-16", errors="replace")
    if b"\0" in content:
        raise Refusal(f"{name} is not text. From a spreadsheet, save it as CSV.")
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError:
        # What Excel writes on Windows unless it is told otherwise.
        return content.decode("cp1252", errors="replace")
