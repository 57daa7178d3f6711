"""Mail goes to the relay over several connections at once, each with a thread of its own."""

import logging
import re
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import closing

from service.mail.outbound.send import MAX_BYTES
from service.mail.outbound.transports import (
    IDLE_SECONDS,
    Rejected,
    Relay,
    Transport,
    transport_for,
)
from service.notify.carriers import BATCH, Carrier, Outgoing
from service.notify.channel import Crowded, Unreachable
from service.site import Site

# A mail waits this long for a connection that is open, before another is opened for it.
_PATIENCE = 0.02
# After a relay has turned a connection away: for how long the pool stays as small as it is, and,
# if it has none at all, for how long it leaves the mail to other workers.
_SHRUNK_SECONDS, _REST_SECONDS = 60.0, 2.0
# More would only stand in front of mail that has yet to be queued.
_CLAIMED_FOR_EACH = 4
_ABOUT_CONNECTIONS = re.compile(
    r"(?i)too many [\w ]{0,80}(?:connections|sessions)|concurren|simultaneous"
)

log = logging.getLogger(__name__)


def way_out(site: Site) -> Transport | Carrier[bytes]:
    if url := site.settings.relay:
        return RelayPool(lambda: Relay(site, url), site.settings.relay_connections)
    return transport_for(site)


def _is_one_too_many(fault: Exception) -> bool:
    """Microsoft answers 432 to a mail that comes beside too many others.

    A 421 may as well be about the recipient, once that is named, and any connection would get it.
    """
    if not isinstance(fault, Rejected):
        return False
    is_ours = fault.before_recipient or bool(_ABOUT_CONNECTIONS.search(str(fault)))
    return fault.code == 432 or (fault.code == 421 and is_ours)


class RelayPool(Carrier[bytes]):
    """Connections are opened one at a time, so a wrong password is not tried twenty times over."""

    def __init__(self, new_relay: Callable[[], Relay], size: int) -> None:
        self._new_relay, self._size = new_relay, size
        self._lock = threading.Lock()
        self._all_tried = threading.Condition(self._lock)
        self._waiting: list[Outgoing[bytes]] = []
        # By recipient. Each gets one mail at a time, and so in order.
        self._started: dict[str, Outgoing[bytes]] = {}
        self._tried: list[Outgoing[bytes]] = []
        # The last to fall idle is the first to be woken, so that those not needed stay idle.
        self._idle: list[threading.Condition] = []
        self._threads, self._is_connecting = 0, False
        self._shrunk_to, self._shrunk_until, self._resting_until = size, 0.0, 0.0

    @property
    def _most(self) -> int:
        return self._shrunk_to if time.monotonic() < self._shrunk_until else self._size

    def room(self) -> int:
        with self._lock:
            held = sum(len(mail.message) for mail in (*self._waiting, *self._started.values()))
            batch = min(BATCH, _CLAIMED_FOR_EACH * self._most)
            is_full = len(self._waiting) >= batch / 2 or held > MAX_BYTES
            return 0 if is_full or time.monotonic() < self._resting_until else batch

    def add(self, messages: Sequence[Outgoing[bytes]]) -> None:
        with self._lock:
            self._waiting += messages
            self._call_for_help()

    def withdraw(self) -> list[Outgoing[bytes]]:
        with self._lock:
            waiting, self._waiting = self._waiting, []
        return waiting

    def tried(self, seconds: float | None) -> list[Outgoing[bytes]]:
        with self._lock:
            self._all_tried.wait_for(lambda: not (self._waiting or self._started), seconds)
            tried, self._tried = self._tried, []
        return tried

    def _next(self) -> Outgoing[bytes] | None:
        return next((m for m in self._waiting if m.row.recipient not in self._started), None)

    def _call_for_help(self) -> None:
        """Each thread calls it as it takes a mail, so as many wake as there is work for."""
        if not (mail := self._next()):
            return
        if self._idle:
            self._idle.pop().notify()
            return
        is_needed = not self._threads or time.monotonic() - mail.ready_at > _PATIENCE
        if is_needed and not self._is_connecting and self._threads < self._most:
            threading.Thread(target=self._run, name="relay", daemon=True).start()
            self._threads, self._is_connecting = self._threads + 1, True

    def _run(self) -> None:
        with closing(self._new_relay()) as relay:
            called = threading.Condition(self._lock)
            goes_on = self._connect(relay)
            while goes_on and (mail := self._take(called)):
                goes_on = self._send(relay, mail)

    def _connect(self, relay: Relay) -> bool:
        fault = None
        try:
            relay.connect()
        except Exception as error:
            fault = error
        with self._lock:
            self._is_connecting = False
            if fault:
                self._leave(fault)
        return not fault

    def _take(self, called: threading.Condition) -> Outgoing[bytes] | None:
        """None once the connection has long been idle."""
        with self._lock:
            while not (mail := self._next()):
                self._idle.append(called)
                called.wait(IDLE_SECONDS)
                if called in self._idle:
                    self._idle.remove(called)
                    self._threads -= 1
                    return None
            self._waiting.remove(mail)
            self._started[mail.row.recipient] = mail
            self._call_for_help()
        return mail

    def _send(self, relay: Relay, mail: Outgoing[bytes]) -> bool:
        """Returns whether the connection is of further use."""
        fault = None
        try:
            relay.send(mail.row.recipient, mail.message)
        except Exception as error:
            fault = error
        is_cut_off = isinstance(fault, Unreachable)
        with self._lock:
            del self._started[mail.row.recipient]
            if fault and (is_cut_off or (_is_one_too_many(fault) and self._threads > 1)):
                self._waiting.insert(0, mail)
                self._leave(fault)
                return False
            mail.error = fault
            self._finish([mail])
        return True

    def _leave(self, fault: Exception) -> None:
        """The mail that waits fails only with the last connection."""
        self._threads -= 1
        if self._threads:
            log.info("A connection to the relay is lost, and leaves %s: %s", self._threads, fault)
            self._shrunk_to, self._shrunk_until = self._threads, time.monotonic() + _SHRUNK_SECONDS
            self._call_for_help()
            return
        # With no connection left, the fault was not in how many we had.
        self._shrunk_until = 0.0
        if isinstance(fault, Crowded):
            self._resting_until = time.monotonic() + _REST_SECONDS
        waiting, self._waiting = self._waiting, []
        for mail in waiting:
            mail.error = fault
        self._finish(waiting)

    def _finish(self, mails: Sequence[Outgoing[bytes]]) -> None:
        self._tried += mails
        if not (self._waiting or self._started):
            self._all_tried.notify()
