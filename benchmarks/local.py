"""A site in the benchmark's own process, and a quick way to give its tables a long past."""

from contextlib import contextmanager

from service import clock
from service.cli.base import open_site
from service.settings import Settings
from service.tables.loading import load_match, lock_table, seats_at
from service.tables.locked_table import LockedTable
from service.tables.log import Log


def local_site(folder, **environment):
    usual = {"TURNPOST_DATA_DIR": str(folder), "TURNPOST_RATE_LIMITS": "off"}
    return open_site(Settings.read(usual | environment))


@contextmanager
def locked_table(site, table_id):
    """Moves played in it are logged as ever, but share one transaction and queue no mail."""
    with site.database.writing() as session:
        table = lock_table(session, table_id)
        log = Log(session, table, seats_at(session, table), clock.now())
        locked = LockedTable(site, log, load_match(session, table))
        yield locked
        locked.deadlines.save()
        for seat in locked.seats.values():
            seat.mailed_event = table.last_event
