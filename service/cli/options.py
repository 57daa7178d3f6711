"""A game's options, as given with --set."""

from collections.abc import Iterable
from pathlib import Path

import click

from service.cli.base import pair
from service.engine import Refusal
from service.engine.game import AnyGame
from service.inputs.uploads import read_text

set_option = click.option(
    "--set", "options", type=pair("OPTION=VALUE"), multiple=True, help="An option of the game."
)


def typed_options(game: AnyGame, pairs: Iterable[tuple[str, str]]) -> dict[str, str]:
    """A file's text takes the place of its name, since the log must replay without the file."""
    files = [option.name for option in game.options if option.upload]
    return {
        name: read_file(value.removeprefix("@")) if name in files else value
        for name, value in pairs
    }


def read_file(name: str) -> str:
    try:
        with Path(name).expanduser().open("rb") as file:
            return read_text(name, file)
    except OSError as error:
        raise Refusal(f"{name} can't be read: {error.strerror}.") from error
