"""Show that a part of the service can serve. A gap in its pulse extends deadlines."""

import logging
from collections.abc import Callable
from contextlib import AbstractContextManager

from service import clock
from service.deadlines.outages import PULSE_SECONDS, beat
from service.inbox.submit import try_storing
from service.site import Site
from workers.periodic import repeating

# A way in that takes longer to answer is blocked.
PROBE_SECONDS = 5

# Calls at a way in as a visitor would, and raises OSError unless it is served.
Probe = Callable[[], None]

log = logging.getLogger(__name__)


class Heartbeat:
    def __init__(self, site: Site, source: str, probe: Probe | None = None) -> None:
        self._site, self._source, self._probe = site, source, probe
        # The database's `seconds_locked` at the last beat. None unless that beat succeeded.
        self._locked: float | None = None

    def __call__(self) -> None:
        site, locked = self._site, self._locked
        self._locked = None
        if self._probe and not self._takes_input(self._probe):
            return
        with site.intake.storing(clock.now()):
            if site.intake.failed:
                try_storing(site)
            beat(site, self._source, interrupted=locked is None, locked=locked)
        self._locked = site.database.seconds_locked

    def _takes_input(self, probe: Probe) -> bool:
        try:
            probe()
        except OSError as error:
            log.warning("The %s port is blocked, so deadlines are held: %s", self._source, error)
            return False
        self._site.intake.wait_for_earlier()
        return True


def heartbeat(site: Site, source: str, probe: Probe | None = None) -> AbstractContextManager[None]:
    return repeating(f"{source} pulse", Heartbeat(site, source, probe), PULSE_SECONDS)
