"""Options that commands share, among them a game's own, as given with --set."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import click

from service.engine import Refusal
from service.engine.game import AnyGame
from service.inputs.uploads import read_text

json_flag = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


class Parsed(click.ParamType):  # type: ignore[type-arg]
    """A value that `parse` reads, or refuses with a ValueError."""

    def __init__(self, name: str, parse: Callable[[str], object]) -> None:
        self.name = name
        self._parse = parse

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        try:
            return self._parse(value)
        except ValueError as error:
            self.fail(f"{error}.", param, ctx)


def pair(form: str) -> Parsed:
    def parse(text: str) -> tuple[str, str]:
        name, equals, value = text.partition("=")
        if not equals or not name.strip():
            raise ValueError(f"{text!r} is not of the form {form}")
        return name.strip(), value

    return Parsed(form, parse)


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
