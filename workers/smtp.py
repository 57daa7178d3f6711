"""The SMTP listener. It takes mail for this site's own addresses, and never relays."""

import asyncio
import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from aiosmtpd.smtp import SMTP, Envelope, Session, TLSSetupException

from service.mail.inbound import Undeliverable, receive
from service.mail.reading import MAX_BYTES, Unreadable
from service.mail.routing import is_ours
from service.site import Site
from workers.certificate import server_context
from workers.ports import bind
from workers.sweeper import GRACE_SECONDS, pulsing

MAX_RECIPIENTS = 20

log = logging.getLogger(__name__)


class _Server(SMTP):
    # The standard allows 1,000 octets, but some clients send HTML as one long line.
    line_length_limit = 1_000_000


class Handler:
    def __init__(self, site: Site) -> None:
        self._site = site
        # Mails that are being stored, whose senders still wait for the answer.
        self.in_hand = 0

    async def handle_RCPT(  # noqa: N802
        self, server: SMTP, session: Session, envelope: Envelope, address: str, options: list[str]
    ) -> str:
        if len(envelope.rcpt_tos) >= MAX_RECIPIENTS:
            return "452 4.5.3 Too many recipients"
        if not await asyncio.to_thread(is_ours, self._site, address):
            return "550 5.1.1 No such address here. Reply to one of your game's mails."
        envelope.rcpt_tos.append(address)
        return "250 2.1.5 OK"

    async def handle_DATA(self, server: SMTP, session: Session, envelope: Envelope) -> str:  # noqa: N802
        raw, sender = envelope.original_content or b"", (envelope.mail_from or "").strip("<>")
        self.in_hand += 1
        try:
            await asyncio.to_thread(receive, self._site, raw, envelope.rcpt_tos, sender)
        except Unreadable as error:
            return f"554 5.6.0 {error}"
        except Undeliverable as error:
            return f"550 5.1.1 {error}"
        finally:
            self.in_hand -= 1
        return "250 2.0.0 Stored"

    async def handle_exception(self, error: Exception) -> str:
        if isinstance(error, TLSSetupException):
            log.info("A sender's TLS handshake failed")
            return "454 4.7.0 TLS failed"
        # aiosmtpd would answer 500, and the sender would give the mail up for good.
        log.error("A mail could not be stored", exc_info=error)
        return "451 4.3.0 The mail could not be stored. Try again later."


async def _wind_down(server: asyncio.Server, handler: Handler) -> None:
    """A sender that is cut off before its answer sends again, so the wait only spares it that."""
    server.close()
    give_up = time.monotonic() + GRACE_SECONDS
    while handler.in_hand and time.monotonic() < give_up:
        await asyncio.sleep(0.02)


@contextmanager
def listening(site: Site) -> Iterator[None]:
    tls = server_context(site.settings)
    sock = bind(site.settings.smtp_listen, "TURNPOST_SMTP_LISTEN")
    loop = asyncio.new_event_loop()
    handler, name = Handler(site), site.settings.domain

    def connect() -> SMTP:
        return _Server(
            handler,
            hostname=name,
            ident="Turnpost",
            data_size_limit=MAX_BYTES,
            enable_SMTPUTF8=True,
            tls_context=tls,
            loop=loop,
        )

    server = loop.run_until_complete(loop.create_server(connect, sock=sock))
    thread = threading.Thread(target=loop.run_forever, name="smtp", daemon=True)
    thread.start()
    try:
        with pulsing(site, "smtp"):
            yield
    finally:
        asyncio.run_coroutine_threadsafe(_wind_down(server, handler), loop).result()
        loop.call_soon_threadsafe(loop.stop)
        thread.join(timeout=5)
