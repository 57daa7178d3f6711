"""The commands that run processes. They join the operator's commands under `turnpost`.

Each imports its servers when it runs, so that the other commands start quickly.
"""

import gc
import logging
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import NoReturn

import click
from sqlalchemy.exc import SQLAlchemyError

from service import keys, production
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

_WATCH_SECONDS = 3

log = logging.getLogger(__name__)


def _start(role: str, settings: Settings) -> Site:
    """The site for a process, unless its settings are unsafe or its keys are not the site's."""
    production.check(settings, split=role != "serve")
    site = open_site(settings)
    keys.adopt(site)
    _start_logging(settings, role)
    return site


def _start_logging(settings: Settings, role: str) -> None:
    from service import logs

    logs.start(settings, role)


def _announce(site: Site, news: str) -> None:
    from service import logs

    # A collector reads both streams, and expects nothing but JSON.
    if logs.is_json(site.settings):
        log.info("%s", news)
    else:
        click.echo(news)


def _told_to_stop() -> threading.Event:
    """Called before any work begins, so that no signal finds a process unready for it."""
    stop = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stop.set())
    return stop


def _run_until(stop: threading.Event, site: Site, watched: threading.Thread | None = None) -> None:
    # What is loaded by now stays, so no collection need walk it.
    gc.freeze()
    while not stop.wait(_WATCH_SECONDS):
        if watched and not watched.is_alive():
            _give_up("The Celery worker has died. Its error is logged above.")
        # An outage of the database is for the sweeps to report.
        with suppress(SQLAlchemyError), site.database.reading() as session:
            if not keys.are_current(site.settings, session):
                _give_up("The site now signs with a key that this process lacks. Start it again.")


def _give_up(reason: str) -> NoReturn:
    log.critical("%s", reason)
    sys.exit(1)


def _serve(site: Site, once_ready: Callable[[], None] = lambda: None) -> None:
    from service.web import mailbox
    from workers.smtp import listening
    from workers.web import serving
    from workers.worker import working

    settings, stop = site.settings, _told_to_stop()
    # The ways in stop first, so that the worker can still answer what they have in hand.
    with working(site) as celery, listening(site), serving(site):
        url = settings.base_url or settings.http_listen.url
        _announce(site, f"Turnpost is at {url}, and takes mail at {settings.smtp_listen}.")
        if mailbox.is_safe(settings):
            _announce(site, f"No relay is set, so read and answer mail at {url}/mailbox/")
        elif not settings.relay:
            _announce(site, f"No relay is set, so mail stays in {settings.data_dir / 'mailbox'}")
        once_ready()
        _run_until(stop, site, celery)


@turnpost.command()
def serve() -> None:
    """Run the web server, the SMTP listener and a worker in one process."""
    _serve(_start("serve", Settings.read()))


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
            imap=None,
            base_url=None,
            log_format=settings.log_format or "text",
            http_listen=or_any_free(settings.http_listen),
            smtp_listen=or_any_free(settings.smtp_listen),
        )
    )
    _start_logging(site.settings, "demo")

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
    """Run the web server alone."""
    from workers import web_alone

    # A platform that sets PORT routes to it from outside the machine.
    site = _start("web", Settings.read(port_host="0.0.0.0"))
    news = f"The web server is starting at {site.settings.http_listen}."
    web_alone.run(site, lambda: _announce(site, news))


@turnpost.command()
def worker() -> None:
    """Run a Celery worker alone. It needs REDIS_URL."""
    from workers.worker import working

    settings = Settings.read()
    if not settings.redis_url:
        raise BadSetting("A separate worker needs REDIS_URL. Without Redis, run: turnpost serve")
    site, stop = _start("worker", settings), _told_to_stop()
    with working(site) as celery:
        _announce(site, "The worker is running.")
        _run_until(stop, site, celery)


@turnpost.command()
def smtp() -> None:
    """Run the SMTP listener alone."""
    from workers.smtp import listening

    site, stop = _start("smtp", Settings.read()), _told_to_stop()
    with listening(site):
        _announce(site, f"Turnpost takes mail at {site.settings.smtp_listen}.")
        _run_until(stop, site)
