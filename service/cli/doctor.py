"""`turnpost doctor`: try each part of the site, and say what to fix."""

from collections.abc import Callable
from datetime import timedelta

import click
from sqlalchemy.exc import DBAPIError

from service.cli import turnpost
from service.cli.base import open_signing_site
from service.cli.options import Parsed
from service.doctor.dns_records import record_checks
from service.doctor.fault import Advice, Fault
from service.doctor.installation import (
    check_database,
    check_files,
    check_pulse,
    check_settings,
    check_staff,
)
from service.doctor.loop import check_bounce, check_loop, check_sending
from service.doctor.mail_servers import check_mailbox, check_relay, check_sign_in
from service.doctor.outbox import check_outbox
from service.doctor.stores import check_broker, check_connections
from service.engine.durations import parse_duration
from service.inputs.addresses import parse_address
from service.settings import BadSetting

_NEEDED_TO_MAIL = {"oauth", "relay", "mailbox", "loop"}


@turnpost.command()
@click.option(
    "--wait",
    type=Parsed("DURATION", parse_duration),
    default="30s",
    show_default=True,
    help="How long a test mail or its bounce may take to come back.",
)
@click.option(
    "--bounce-to",
    type=Parsed("ADDRESS", parse_address),
    help="An address that does not exist, for the test of bounces.",
)
def doctor(wait: timedelta, bounce_to: str | None) -> None:
    """Check the settings, database, broker, relay and DNS, and that mail and bounces come back.

    Run it with the site's own settings, while the site is running.
    """
    try:
        site = open_signing_site()
    except BadSetting as error:
        raise click.ClickException(f"FAIL settings: {error}") from error
    except DBAPIError as error:
        fix = "Check DATABASE_URL, and that the server is running."
        raise click.ClickException(f"FAIL database: {error.orig}\n{fix}") from error
    checks: dict[str, Callable[[], str]] = {
        "settings": lambda: check_settings(site),
        "database": lambda: check_database(site),
        "connections": lambda: check_connections(site),
        "files": lambda: check_files(site),
        "staff": lambda: check_staff(site),
        "pulse": lambda: check_pulse(site),
        "broker": lambda: check_broker(site),
        **({"oauth": lambda: check_sign_in(site)} if site.settings.oauth_client_id else {}),
        "relay": lambda: check_relay(site),
        "mailbox": lambda: check_mailbox(site),
        **record_checks(site.settings),
        "outbox": lambda: check_outbox(site),
        "sending": lambda: check_sending(site),
        "loop": lambda: check_loop(site, wait),
        "bounce": lambda: check_bounce(site, wait, bounce_to),
    }
    failed: list[str] = []
    for name, check in checks.items():
        try:
            if name in ("loop", "bounce") and _NEEDED_TO_MAIL.intersection(failed):
                click.echo(f"skip {name}: mend the above first.")
            else:
                click.echo(f"ok   {name}: {check()}")
        except Advice as advice:
            click.echo(f"warn {name}: {advice}")
        except Fault as fault:
            failed.append(name)
            click.echo(f"FAIL {name}: {fault}")
    if failed:
        raise click.ClickException(f"To mend: {', '.join(failed)}.")
