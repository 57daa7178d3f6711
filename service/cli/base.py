"""The `turnpost` command group, and what its commands share."""

from collections.abc import Callable
from typing import Any

import click
from sqlalchemy.exc import DBAPIError

from service.audit.logfile import BadLog
from service.engine import Refusal
from service.ops import keys
from service.ops.backup_file import BadBackup
from service.settings import BadSetting, Settings
from service.site import Site
from service.store import schema


class _Group(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (Refusal, BadSetting, BadLog, BadBackup) as error:
            raise click.ClickException(str(error)) from error
        except DBAPIError as error:
            raise click.ClickException(f"The database can't be used: {error.orig}") from error


@click.group(cls=_Group, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="turnpost")
def turnpost() -> None:
    """Card games and nomics by email and by signed link. Settings come from the environment."""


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


def open_site(settings: Settings | None = None) -> Site:
    """The site that the environment describes, with its database brought up to date."""
    site = Site.open(settings or Settings.read())
    schema.migrate(site.database)
    return site


def open_signing_site() -> Site:
    """For a command that makes or reads links, and so needs the site's own keys."""
    site = open_site()
    keys.check(site)
    return site


@turnpost.command()
def migrate() -> None:
    """Create the database, or bring it up to this release."""
    open_site()
    click.echo("The database is up to date.")
