"""Collect replies from an ordinary mailbox, which its owner may go on using."""

import logging
import ssl
import time
from contextlib import suppress
from typing import Any
from urllib.parse import SplitResult, unquote

from imapclient import SEEN, IMAPClient
from imapclient.exceptions import IMAPClientError

from service.deadlines.outages import beat
from service.mail.inbound.receive import receive_unrefusable
from service.mail.reading import MAX_BYTES
from service.site import Site
from service.store.errors import is_outage
from service.store.models import SiteValue

_TIMEOUT = 60
_WAIT_SECONDS = 4
_LONGEST_PAUSE = 300
TROUBLES = (IMAPClientError, OSError)

log = logging.getLogger(__name__)


def connect(url: SplitResult) -> Any:
    """A client that is signed in. Raises one of TROUBLES."""
    context = ssl.create_default_context()
    client = IMAPClient(
        url.hostname or "",
        url.port,
        ssl=url.scheme == "imaps",
        ssl_context=context,
        timeout=_TIMEOUT,
    )
    try:
        if url.scheme == "imap+starttls":
            client.starttls(context)
        client.login(unquote(url.username or ""), unquote(url.password or ""))
    except TROUBLES:
        client.shutdown()
        raise
    return client


def folder(url: SplitResult) -> str:
    return unquote(url.path.strip("/")) or "INBOX"


class Collector:
    """Keeps its place by UID, so a mail that someone has opened is still collected.

    It marks as read the mail that was about a game, touches no other, and deletes nothing.
    """

    def __init__(self, site: Site) -> None:
        assert site.settings.imap
        self._site, self._url = site, site.settings.imap
        self._client: Any = None
        self._place = ""
        self._next_uid = 1
        self._pause = self._resume_at = 0.0
        # Past the place that is kept: whether each mail was taken, and if not, when to try again.
        self._tried: dict[tuple[str, int], tuple[bool, float]] = {}

    def collect(self, *, wait: bool = True) -> None:
        if time.monotonic() < self._resume_at:
            return
        try:
            self._client = self._client or self._open()
            self._take_new_mail()
            self._pause = 0
            while wait and self._wait_for_more():
                self._take_new_mail()
        except TROUBLES as error:
            # Providers lock an account whose password is tried again and again.
            self._pause = min(2 * self._pause + 1, _LONGEST_PAUSE)
            self._resume_at = time.monotonic() + self._pause
            log.warning("The mailbox can't be read, so it is left for %d s: %s", self._pause, error)
            self.close()

    def close(self) -> None:
        client, self._client = self._client, None
        if client:
            with suppress(*TROUBLES):
                client.shutdown()

    def _open(self) -> Any:
        url = self._url
        self._client = connect(url)
        selected = self._client.select_folder(folder(url))
        # UIDs mean nothing in another folder, or after the server has renumbered this one.
        self._place = f"imap:{url.username}@{url.hostname}/{folder(url)}:{selected[b'UIDVALIDITY']}"
        self._next_uid = selected.get(b"UIDNEXT", 1)
        return self._client

    def _take_new_mail(self) -> None:
        self._client.noop()
        with self._site.database.reading() as session:
            place = session.get(SiteValue, self._place)
        if place is None:
            # On a first visit, mail that has been read is the owner's own past.
            unread = sorted(self._client.search(["UNSEEN"]))
            is_whole = all([self._try(uid) for uid in unread if uid < self._next_uid])  # noqa: C419
            last = self._next_uid - 1
            if is_whole:
                self._keep_place(last)
        else:
            is_whole, last = True, int(place.value)
        # "n:*" also matches the newest mail when that is below n.
        for uid in sorted(
            uid for uid in self._client.search(["UID", f"{last + 1}:*"]) if uid > last
        ):
            if is_whole := self._try(uid) and is_whole:
                self._keep_place(uid)
        if is_whole:
            self._tried.clear()
        beat(self._site, "imap")

    def _try(self, uid: int) -> bool:
        """A mail that can't be taken is tried again, and keeps no later one out meanwhile."""
        taken, again_at = self._tried.get((self._place, uid), (False, 0.0))
        if not taken and time.monotonic() >= again_at:
            try:
                self._take(uid)
                taken = True
            except Exception as error:
                if isinstance(error, TROUBLES) or is_outage(error):
                    raise
                log.exception("Mail %s of the mailbox can't be taken, and is left unread", uid)
            self._tried[self._place, uid] = taken, time.monotonic() + _LONGEST_PAUSE
        return taken

    def _take(self, uid: int) -> None:
        # One byte past the limit is enough to know that a mail is too large.
        fetched = self._client.fetch([uid], [f"BODY.PEEK[]<0.{MAX_BYTES + 1}>"]).get(uid, {})
        raw = next((value for name, value in fetched.items() if name.startswith(b"BODY[")), None)
        if raw and receive_unrefusable(self._site, raw, []) == "taken":
            self._client.add_flags([uid], [SEEN], silent=True)

    def _keep_place(self, uid: int) -> None:
        with self._site.database.writing() as session:
            session.merge(SiteValue(name=self._place, value=str(uid)))

    def _wait_for_more(self) -> bool:
        """Returns whether the server has announced new mail."""
        if not self._client.has_capability("IDLE"):
            time.sleep(_WAIT_SECONDS)
            return False
        self._client.idle()
        news = [*self._client.idle_check(_WAIT_SECONDS), *self._client.idle_done()[1]]
        return any(b"EXISTS" in response for response in news)
