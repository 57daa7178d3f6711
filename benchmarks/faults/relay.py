"""The relay that takes the site's mail, and misbehaves when it is told to."""

import asyncio
import email
import re
import time
from collections import deque
from contextlib import contextmanager

from aiosmtpd.controller import Controller

from benchmarks.faults.record import Delivery
from benchmarks.faults.stack import HOST

_SHORT_HANG = 3
_TRY_LATER = "451 4.3.0 Try again later"


class Mail:
    """Read with the quick old parser, since the run shares its cores with the site."""

    def __init__(self, raw):
        message = email.message_from_bytes(raw)
        plain = next(part for part in message.walk() if part.get_content_type() == "text/plain")
        self.text = plain.get_payload(decode=True).decode().replace("\r\n", "\n")
        self.id, self.to, self.subject = message["Message-ID"], message["To"], message["Subject"]
        self.table, self.seat = message["X-Turnpost-Table"], self.to.partition(".")[0]
        self.reply_to = email.utils.parseaddr(message["Reply-To"] or "")[1]

    def find(self, pattern):
        found = re.search(pattern, self.text)
        return found and found[1]


class Relay:
    def __init__(self, record, reader):
        self._record, self._reader = record, reader
        # What it does to the next mails: "refuse", "hang" or "drop".
        self.upcoming = deque()
        self._spell, self._spell_ends = None, 0

    def misbehave_for(self, seconds, how):
        self._spell, self._spell_ends = how, time.monotonic() + seconds

    async def handle_DATA(self, server, session, envelope):  # noqa: N802
        left = self._spell_ends - time.monotonic()
        how = self._spell if left > 0 else self.upcoming.popleft() if self.upcoming else None
        if how:
            self._record.count(f"relay_{how}")
        if how == "refuse":
            return _TRY_LATER
        if how == "hang":
            # If the sender hangs up meanwhile, this is cancelled and the mail is not taken.
            await asyncio.sleep(max(left, _SHORT_HANG))
        mail = Mail(envelope.original_content)
        receipt, size = mail.find(r"Receipt: (\w+)"), len(envelope.original_content)
        self._record.deliveries.append(Delivery(mail.id, time.time(), receipt, size))
        self._reader(mail)
        if how == "drop":
            server.transport.abort()
        return "250 OK"

    async def handle_exception(self, error):
        self._record.troubles.append(f"The relay could not read a mail: {error!r}")
        return _TRY_LATER

    @contextmanager
    def listening(self, port):
        controller = Controller(self, HOST, port, server_hostname="relay", ready_timeout=30)
        controller.start()
        try:
            yield self
        finally:
            controller.stop()
