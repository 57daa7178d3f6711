"""The end of a sitting: queue the mail that it owes, and store its deadlines."""

from datetime import datetime

from service.notify.mailing_list import copy_to_list
from service.notify.queue import queue_updates
from service.store.models import Inbox
from service.tables.locked_table import LockedTable


def queue_mail_and_save(locked: LockedTable, heard: Inbox | None = None) -> datetime | None:
    """`heard` is owed an answer. Returns when the table next needs a worker."""
    queue_updates(locked, heard)
    copy_to_list(locked)
    return locked.deadlines.save()
