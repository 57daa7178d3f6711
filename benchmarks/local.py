"""A site in the benchmark's own process, and a quick way to give its tables a long past."""

from contextlib import contextmanager

from service.cli.base import open_site
from service.notify.table_changes import log_of
from service.settings import Settings
from service.tables.loading import load_match, lock_table
from service.tables.locked_table import LockedTable


def local_site(folder, **environment):
    usual = {"TURNPOST_DATA_DIR": str(folder), "TURNPOST_RATE_LIMITS": "off"}
    return open_site(Settings.read(usual | environment))


@contextmanager
def locked_table(site, table_id):
    """Moves played in it are logged as ever, but share one transaction and queue no mail."""
    with site.database.writing() as session:
        table = lock_table(session, table_id)
        locked = LockedTable(site, log_of(session, table), load_match(session, table))
        yield locked
        locked.deadlines.save()
        for seat in locked.seats.values():
            seat.mailed_event = table.last_event
