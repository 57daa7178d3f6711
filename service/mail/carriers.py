"""Where outgoing mail is handed over: an SMTP relay, or the local mailbox."""

import mailbox
import smtplib
import ssl
from contextlib import suppress
from typing import Protocol
from urllib.parse import SplitResult, unquote

from service.settings import Settings

TIMEOUT = 15
_PORTS = {"smtp": 25, "smtp+starttls": 587, "smtps": 465}


class Deferred(Exception):
    """This mail may go through later."""


class Unreachable(Deferred):
    """No mail can go through for now."""


class Rejected(Exception):
    """This mail will never go through."""


class Carrier(Protocol):
    def carry(self, recipient: str, message: bytes) -> None: ...

    def close(self) -> None: ...


def carrier_for(settings: Settings) -> Carrier:
    return Relay(settings.relay, settings.address) if settings.relay else LocalCarrier(settings)


def local_mailbox(settings: Settings) -> mailbox.Maildir:
    folder = settings.folder() / "mailbox"
    for part in ("tmp", "new", "cur"):
        (folder / part).mkdir(parents=True, exist_ok=True)
    return mailbox.Maildir(folder)


class LocalCarrier:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings

    def carry(self, recipient: str, message: bytes) -> None:
        try:
            local_mailbox(self._settings).add(message.replace(b"\r\n", b"\n"))
        except OSError as error:
            raise Unreachable(f"The local mailbox can't be written: {error}") from error

    def close(self) -> None:
        """It holds nothing open."""


class Relay:
    """Connects for the first mail, and keeps the connection until `close`."""

    def __init__(self, url: SplitResult, sender: str) -> None:
        self._url = url
        self._sender = sender
        self._connection: smtplib.SMTP | None = None

    def carry(self, recipient: str, message: bytes) -> None:
        connection = self._connection or self._connect()
        try:
            connection.sendmail(self._sender, [recipient], message)
        except smtplib.SMTPRecipientsRefused as error:
            self.close()
            raise _verdict(*error.recipients[recipient]) from error
        except smtplib.SMTPDataError as error:
            self.close()
            raise _verdict(error.smtp_code, error.smtp_error) from error
        except OSError as error:
            # A refused sender comes here too. That is ours to mend, so the mail must wait.
            self.close()
            raise Unreachable(f"The relay failed: {error}") from error

    def _connect(self) -> smtplib.SMTP:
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


def _verdict(code: int, reply: bytes | str) -> Exception:
    text = reply.decode(errors="replace") if isinstance(reply, bytes) else reply
    # 530 asks us to sign in, which says nothing against this mail.
    kind = Rejected if code >= 500 and code != 530 else Deferred
    return kind(f"The relay answered {code} {text}")
