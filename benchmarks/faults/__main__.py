"""python -m benchmarks.faults [--serve] [--faults N] [--moves N] [--seed S]"""

import json
import shutil
import signal
import sys
import tempfile
from pathlib import Path

import click
import pytest

from benchmarks.faults.run import Plan, run

_SHOWN = 30


@click.command()
@click.option("--serve", is_flag=True, help="Test `turnpost serve` on SQLite.")
@click.option("--faults", type=click.IntRange(1), default=Plan.faults, help="How many.")
@click.option("--moves", type=click.IntRange(1), default=Plan.moves, help="At least so many.")
@click.option("--seed", default=Plan.seed, help="Fixes the order and length of the faults.")
@click.option("--hurry", is_flag=True, help="Cut short the leases on mail, for a short run.")
@click.option("--mount/--no-mount", default=True, help="Whether the full disk may be a tmpfs.")
def main(**options):
    """Play many tables while the site is broken again and again, then check its promises."""
    # The servers are in sessions of their own, and end only if this process unwinds.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    logs = Path(tempfile.mkdtemp(prefix="turnpost-faults-"))
    try:
        figures = run(Plan(**options), logs)
    except pytest.skip.Exception as missing:
        raise click.UsageError(str(missing)) from missing
    broken = figures["broken"]
    for name, value in figures.items():
        if isinstance(value, dict):
            click.echo("\n".join([_label(name), *(f"  {_label(k):28}{value[k]}" for k in value)]))
        elif name != "broken":
            click.echo(f"{_label(name):30}{value}")
    if broken:
        click.echo("\n".join([f"{len(broken)} BROKEN PROMISES. Logs: {logs}", *broken[:_SHOWN]]))
    else:
        click.echo("Every promise was kept.")
        shutil.rmtree(logs)
    click.echo(json.dumps(figures))
    sys.exit(1 if broken else 0)


def _label(name):
    return name.replace("_", " ")


main()
