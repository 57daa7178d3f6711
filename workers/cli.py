"""The commands that run processes. They join the operator's commands under `turnpost`.

Each imports its servers when it runs, so that the other commands start quickly.
"""

import logging
import signal
import threading
from collections.abc import Callable
from dataclasses import replace

import click

from service.cli import turnpost
from service.cli.base import open_site
from service.games import find_game
from service.settings import BadSetting, Settings
from service.site import Site
from service.tables.loading import find_table, seats_at
from service.tables.lobby import Entrant, bots, start_table
from service.tables.tokens import seat_link
from workers.ports import or_any_free

__all__ = ["turnpost"]


def _start_logging() -> None:
    logging.basicConfig(format="%(asctime)s %(levelname)s %(name)s: %(message)s")
    for package in ("service", "workers"):
        logging.getLogger(package).setLevel(logging.INFO)
    # These two would log reply addresses, and every brief queue of requests.
    for chatty in ("mail.log", "waitress.queue"):
        logging.getLogger(chatty).setLevel(logging.ERROR)


def _wait_for_signal(watched: threading.Thread | None = None) -> None:
    stop = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stop.set())
    while not stop.wait(1):
        if watched and not watched.is_alive():
            raise click.ClickException("The Celery worker has died. Its error is logged above.")


def _serve(site: Site, once_ready: Callable[[], None] = lambda: None) -> None:
    from service.web import mailbox
    from workers.smtp import listening
    from workers.web import serving
    from workers.worker import working

    _start_logging()
    settings = site.settings
    with listening(site), working(site) as celery, serving(site):
        url = settings.base_url or settings.http_listen.url
        click.echo(f"Turnpost is at {url}, and takes mail at {settings.smtp_listen}.")
        if mailbox.is_safe(settings):
            click.echo(f"No relay is set, so read and answer mail at {url}/mailbox/")
        elif not settings.relay:
            click.echo(f"No relay is set, so mail stays in {settings.data_dir / 'mailbox'}")
        once_ready()
        _wait_for_signal(celery)


@turnpost.command()
def serve() -> None:
    """Run the web server, the SMTP listener and a worker in one process."""
    _serve(open_site())


@turnpost.command()
@click.argument("game_name", metavar="[GAME]", default="mad")
def demo(game_name: str) -> None:
    """Serve, with you at a table against bots. No mail leaves this machine."""
    game, settings = find_game(game_name), Settings.read()
    # Whatever the environment names, a demo must not touch a real site or send its mail.
    site = open_site(
        replace(
            settings,
            database_url=f"sqlite:///{settings.data_dir}/demo.db",
            redis_url=None,
            relay=None,
            http_listen=or_any_free(settings.http_listen),
            smtp_listen=or_any_free(settings.smtp_listen),
        )
    )

    def seat_the_newcomer() -> None:
        size = min(max(game.min_players, 3), game.max_players)
        entrants = [Entrant("guest", "guest@localhost"), *bots(size - 1)]
        table_id = start_table(site, game.name, entrants)
        with site.database.reading() as session:
            seat = seats_at(session, find_table(session, table_id))["guest"]
            click.echo(f"\nPlay {game.title} here:\n\n    {seat_link(site, session, seat)}\n")
        click.echo("Press Ctrl-C to stop.")

    _serve(site, seat_the_newcomer)


@turnpost.command()
def web() -> None:
    """Run the web server alone, under gunicorn."""
    from workers.web import run_gunicorn

    _start_logging()
    # A platform that sets PORT routes to it from outside the machine.
    run_gunicorn(open_site(Settings.read(port_host="0.0.0.0")))


@turnpost.command()
def worker() -> None:
    """Run a Celery worker alone. It needs REDIS_URL."""
    from workers.worker import working

    _start_logging()
    site = open_site()
    if not site.settings.redis_url:
        raise BadSetting("A separate worker needs REDIS_URL. Without Redis, run: turnpost serve")
    with working(site) as celery:
        click.echo("The worker is running.")
        _wait_for_signal(celery)


@turnpost.command()
def smtp() -> None:
    """Run the SMTP listener alone."""
    from workers.smtp import listening

    _start_logging()
    site = open_site()
    with listening(site):
        click.echo(f"Turnpost takes mail at {site.settings.smtp_listen}.")
        _wait_for_signal()
