"""The end of a sitting: queue the mail that it owes, and store its deadlines."""

from datetime import datetime

from service.store.models import Inbox
from service.tables.letters import queue_letters
from service.tables.list_copies import copy_to_list
from service.tables.sitting import Sitting


def rise(sitting: Sitting, heard: Inbox | None = None) -> datetime | None:
    """`heard` is owed an answer. Returns when the table next needs a worker."""
    queue_letters(sitting, heard)
    copy_to_list(sitting)
    return sitting.deadlines.save()
