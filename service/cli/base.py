"""Opening the site for a command, and `turnpost migrate`."""

import click

from service.cli import turnpost
from service.ops import keys
from service.settings import Settings
from service.site import Site
from service.store import schema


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
