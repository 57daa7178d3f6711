"""The jobs that play tables: the inbox and the deadlines of quick ones, and all of heavy ones."""

import sys
import threading
import time
from contextlib import nullcontext
from functools import partial

from service import wakeups
from service.play.advance import process_deadlines, process_inbox
from service.play.lanes import HeavyLane, QuickLane, Weights
from service.play.sharing import Share
from service.right_of_way import urgently
from service.site import Site
from workers.jobs import Job

# A thread lets go of Python's lock some fifty times for one move, and beside a busy thread it waits
# this long each time to get it back. Switching so often would slow a crowd of quick tables.
_SHORT_SWITCH = 0.0001
# The mail of a heavy table is written after its transaction, and is heavy too.
_SHORT_FOR_SECONDS = 10


class Lanes:
    def __init__(self, site: Site, stopping: threading.Event) -> None:
        self._site, weights = site, Weights()
        # SQLite has one writer at a time, so its workers would gain nothing by sharing.
        self._share = None if site.database.is_sqlite else Share(site.database)
        self._usual_switch, self._heavy_at = sys.getswitchinterval(), 0.0

        self.heavy = Job("heavy tables", self._play_heavy, stopping)
        self._quick_inbox = QuickLane(weights, self.heavy.start, self._share)
        self._heavy_inbox = HeavyLane(site, weights, partial(site.wakeups.send, wakeups.ADVANCE))
        # The timer comes back for any deadline that is left.
        self._heavy_deadlines = HeavyLane(site, weights, lambda: None)
        quick_deadlines = QuickLane(weights, self.heavy.start)
        self.inbox = Job("inbox", self._play_quick, stopping)
        self.deadlines = Job(
            "deadlines", lambda: process_deadlines(site, quick_deadlines), stopping
        )

    def _play_quick(self) -> int:
        if self._heavy_at and time.monotonic() - self._heavy_at > _SHORT_FOR_SECONDS:
            self._heavy_at = 0.0
            sys.setswitchinterval(self._usual_switch)
        # On SQLite it is often waiting for the one lock, whose holder must then not be slowed.
        goes_first = self._heavy_at and not self._site.database.is_sqlite
        with urgently() if goes_first else nullcontext():
            found = process_inbox(self._site, self._quick_inbox)
        return found or bool(self._share and self._share.is_held)

    def _play_heavy(self) -> bool:
        self._heavy_at = time.monotonic()
        sys.setswitchinterval(_SHORT_SWITCH)
        found = process_inbox(self._site, self._heavy_inbox)
        return process_deadlines(self._site, self._heavy_deadlines) or found > 0
