"""The operator as a moderator, and the audit of the whole database."""

import sys
from collections.abc import Iterator

import click
from sqlmodel import Session, col, func, select

from service.audit.database import replay_stored
from service.audit.logfile import BadLog
from service.cli.base import open_signing_site, open_site, turnpost
from service.engine import Refusal
from service.site import Site
from service.store.models import Table
from service.tables.advance import advance
from service.tables.awaiting import WaitingRoom
from service.tables.loading import find_table, load_match
from service.tables.lobby import operators_seat
from service.tables.moderating.acts import commands
from service.tables.submit import submit_for

_ACTS = "\b\n" + "\n".join(f"{c.usage}: {c.help}" for c in commands(["seat"]))


@turnpost.command(epilog=_ACTS, context_settings={"ignore_unknown_options": True})
@click.argument("table_id", metavar="TABLE")
@click.argument("act", nargs=-1, required=True)
@click.option("--reason", required=True, help="It is logged, and shown to every player.")
def moderate(table_id: str, act: tuple[str, ...], reason: str) -> None:
    """Do at TABLE what a moderator can."""
    done = _act(open_signing_site(), table_id, " ".join(act), reason)
    click.echo(f'Done: "{done}".')


@turnpost.command()
@click.argument("table_id", metavar="TABLE")
@click.option("--reason", default="the fault is mended", show_default=True)
def retry(table_id: str, reason: str) -> None:
    """Set a halted or paused TABLE going again."""
    site = open_signing_site()
    _act(site, table_id, "retry", reason)
    with site.database.reading() as session:
        if find_table(session, table_id).status == "halted":
            raise click.ClickException("The table has halted again: the fault is still there.")
    click.echo("The table is going again.")


def _act(site: Site, table_id: str, act: str, reason: str) -> str | None:
    with site.database.writing() as session:
        seat = operators_seat(session, find_table(session, table_id))
    row = submit_for(site, seat, f"{act} because {reason}", "operator")
    advance(site, seat.table_id)
    outcome = WaitingRoom(site.database).outcome_of(row.id, patience=5)
    if outcome is None:
        raise click.ClickException(
            "It is stored, but the table's rules raise. See the error above."
        )
    if outcome.result != "applied":
        raise click.ClickException(outcome.steps[0].reason or "")
    return outcome.steps[0].move


@turnpost.command()
def audit() -> None:
    """Replay every table, and compare its log, checkpoint and ledger. Run it before an upgrade."""
    site, faults, sound = open_site(), [], 0
    with site.database.reading() as session:
        count = session.exec(select(func.count()).select_from(Table)).one()
    bar = click.progressbar(_table_ids(site), count, "Auditing", file=sys.stderr, show_pos=True)
    with bar as progress:
        for table_id in progress:
            with site.database.reading() as session:
                fault = _fault(session, session.get_one(Table, table_id))
            faults += [f"Table {table_id}: {fault}"] if fault else []
            sound += not fault
    click.echo("\n".join([*faults, f"{sound} of {sound + len(faults)} tables are sound."]))
    sys.exit(1 if faults else 0)


def _table_ids(site: Site) -> Iterator[str]:
    """They are read a page at a time, since a site may have millions."""
    query, after = select(Table.id).order_by(col(Table.id)).limit(1000), ""
    while True:
        with site.database.reading() as session:
            page = session.exec(query.where(Table.id > after)).all()
        if not page:
            return
        yield from page
        after = page[-1]


def _fault(session: Session, table: Table) -> str | None:
    try:
        replayed = replay_stored(session, table)
        if replayed and replayed.snapshot() != load_match(session, table).snapshot():
            return "Its checkpoint is not the game that its log gives."
    except BadLog as fault:
        return str(fault)
    except (ValueError, LookupError, Refusal) as error:
        return f"It can't be loaded: {type(error).__name__}."
    return None
