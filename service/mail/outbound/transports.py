"""Where outgoing mail is handed over: an SMTP relay, or the local mailbox."""

import mailbox
import re
import smtplib
import ssl
import time
from contextlib import suppress
from typing import Protocol
from urllib.parse import SplitResult, unquote

from service.settings import Settings

TIMEOUT = 15
_IDLE_SECONDS = 10
_OUR_FAULT = re.compile(
    r"relay(ing| access)? (is )?(denied|not)|authenticat|sending (quota|limit)|5\.4\.5\b",
    re.IGNORECASE,
)
_UNKNOWN = re.compile(r"5\.1\.[1-36]\b|unknown|no such|not exist|not found", re.IGNORECASE)
_PORTS = {"smtp": 25, "smtp+starttls": 587, "smtps": 465}


class Deferred(Exception):
    """This mail may go through later."""


class Unreachable(Deferred):
    """No mail can go through for now."""


class Rejected(Exception):
    """This mail will never go through."""


class NoSuchAddress(Rejected):
    """Nor will any other mail to its recipient."""


class Transport(Protocol):
    def send(self, recipient: str, message: bytes) -> None: ...

    def close_if_idle(self) -> None:
        """There is nothing to send for now."""


def transport_for(settings: Settings) -> Transport:
    return Relay(settings.relay, settings.address) if settings.relay else LocalMailbox(settings)


def local_mailbox(settings: Settings) -> mailbox.Maildir:
    folder = settings.folder() / "mailbox"
    for part in ("tmp", "new", "cur"):
        (folder / part).mkdir(parents=True, exist_ok=True)
    return mailbox.Maildir(folder)


class LocalMailbox:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings

    def send(self, recipient: str, message: bytes) -> None:
        try:
            local_mailbox(self._settings).add(message.replace(b"\r\n", b"\n"))
        except OSError as error:
            raise Unreachable(f"The local mailbox can't be written: {error}") from error

    def close_if_idle(self) -> None:
        """It holds nothing open."""


class Relay:
    """Connects for the first mail, and keeps the connection while more keep coming."""

    def __init__(self, url: SplitResult, sender: str) -> None:
        self._url = url
        self._sender = sender
        self._connection: smtplib.SMTP | None = None
        self._used = 0.0

    def send(self, recipient: str, message: bytes) -> None:
        reused = self._connection is not None
        connection = self._connection or self.connect()
        self._used = time.monotonic()
        try:
            connection.sendmail(self._sender, [recipient], message)
        except smtplib.SMTPRecipientsRefused as error:
            raise _verdict(*error.recipients[recipient], at_recipient=True) from error
        except smtplib.SMTPDataError as error:
            raise _verdict(error.smtp_code, error.smtp_error) from error
        except OSError as error:
            self.close()
            if not reused:
                # A refused sender comes here too. That is ours to mend, so the mail must wait.
                raise Unreachable(f"The relay failed: {error}") from error
            # Relays hang up on a connection that has idled, or has carried many mails.
            self.send(recipient, message)

    def close_if_idle(self) -> None:
        if time.monotonic() - self._used > _IDLE_SECONDS:
            self.close()

    def connect(self) -> smtplib.SMTP:
        url = self._url
        host, port = url.hostname or "", url.port or _PORTS[url.scheme]
        name = self._sender.partition("@")[2]
        try:
            if url.scheme == "smtps":
                context = ssl.create_default_context()
                self._connection = smtplib.SMTP_SSL(
                    host, port, name, timeout=TIMEOUT, context=context
                )
            else:
                self._connection = smtplib.SMTP(host, port, name, timeout=TIMEOUT)
            if url.scheme == "smtp+starttls":
                self._connection.starttls(context=ssl.create_default_context())
            if url.username:
                self._connection.login(unquote(url.username), unquote(url.password or ""))
        except OSError as error:
            self.close()
            raise Unreachable(f"The relay at {host}:{port} can't be used: {error}") from error
        return self._connection

    def close(self) -> None:
        connection, self._connection = self._connection, None
        if connection:
            with suppress(OSError):
                connection.quit()
            connection.close()


def _verdict(code: int, reply: bytes | str, *, at_recipient: bool = False) -> Exception:
    text = " ".join((reply.decode(errors="replace") if isinstance(reply, bytes) else reply).split())
    reason = f"The relay answered {code} {text}"
    # Wanting a sign-in, refusing to relay or having had its fill says nothing against this mail.
    if code < 500 or code == 530 or _OUR_FAULT.search(text):
        return Deferred(reason)
    return NoSuchAddress(reason) if at_recipient and _UNKNOWN.search(text) else Rejected(reason)
