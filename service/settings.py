"""The operator's settings, read from the environment."""

import ipaddress
import logging
import os
import secrets
import tempfile
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, TypeVar
from urllib.parse import SplitResult, urlsplit

from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.rsa import RSAPrivateKey
from platformdirs import user_data_dir

from service.clock import Rate
from service.inputs.addresses import canonical, parse_address

T = TypeVar("T")

# A local part may have 64 octets, and a reply token takes 33 of them.
_LONGEST_LOCAL_PART = 31
_LOG_LEVELS = ("debug", "info", "warning", "error")


class BadSetting(Exception):
    """The message tells the operator what to change."""


class Listen(NamedTuple):
    host: str
    port: int

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"

    @property
    def url(self) -> str:
        everywhere = self.host in ("0.0.0.0", "::")
        return f"http://{Listen('localhost', self.port) if everywhere else self}"


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


@dataclass(frozen=True)
class Settings:
    data_dir: Path
    database_url: str = field(repr=False)
    redis_url: str | None = field(repr=False)
    http_listen: Listen
    smtp_listen: Listen
    base_url: str | None
    address: str
    relay: SplitResult | None = field(repr=False)
    imap: SplitResult | None = field(repr=False)
    webhook_password: str | None = field(repr=False)
    mailgun_key: str | None = field(repr=False)
    smtp_certificate: Path | None
    dkim_key: bytes | None = field(repr=False)
    dkim_selector: str
    send_rate: Rate | None
    given_keys: tuple[str, ...] = field(repr=False)
    rate_limits: bool
    organisers: tuple[str, ...] | None
    proxies: int
    web_processes: int
    metrics_token: str | None = field(repr=False)
    # None leaves it to whether the log goes to a terminal.
    log_format: str | None
    log_level: int
    allow_unsafe: tuple[str, ...]

    @classmethod
    def read(cls, environ: Mapping[str, str] = os.environ, *, port_host: str = "") -> "Settings":
        """`port_host` is the interface to listen on when only PORT is set."""

        def setting(name: str, parse: Callable[[str], T], default: T) -> T:
            try:
                return parse(text) if (text := environ.get(name, "").strip()) else default
            except ValueError as error:
                raise BadSetting(f"{name} is wrong: {error}.") from error

        data_dir = setting("TURNPOST_DATA_DIR", Path, Path(user_data_dir("turnpost")))
        data_dir = data_dir.expanduser().resolve()
        http = setting("PORT", lambda port: _listen(f"{port_host}:{port}"), _listen("8000"))
        return cls(
            data_dir=data_dir,
            database_url=setting("DATABASE_URL", _database, f"sqlite:///{data_dir}/turnpost.db"),
            redis_url=setting("REDIS_URL", lambda u: _url(u, "redis", "rediss").geturl(), None),
            http_listen=setting("TURNPOST_HTTP_LISTEN", _listen, http),
            smtp_listen=setting("TURNPOST_SMTP_LISTEN", _listen, _listen("2525")),
            base_url=setting("TURNPOST_BASE_URL", _base_url, None),
            address=setting("TURNPOST_ADDRESS", _sender, "play@localhost"),
            relay=setting("TURNPOST_RELAY_URL", _relay, None),
            imap=setting("TURNPOST_IMAP_URL", _imap, None),
            webhook_password=setting("TURNPOST_WEBHOOK_PASSWORD", str, None),
            mailgun_key=setting("TURNPOST_MAILGUN_KEY", str, None),
            smtp_certificate=setting("TURNPOST_SMTP_CERTIFICATE", Path, None),
            dkim_key=setting("TURNPOST_DKIM_KEY", _rsa_key, None),
            dkim_selector=setting("TURNPOST_DKIM_SELECTOR", str, "turnpost"),
            send_rate=setting("TURNPOST_SEND_RATE", Rate.parse, None),
            given_keys=setting("TURNPOST_SECRET_KEYS", _keys, ()),
            organisers=setting("TURNPOST_ORGANISERS", _organisers, None),
            proxies=setting("TURNPOST_PROXIES", _count, 0),
            web_processes=setting("WEB_CONCURRENCY", _count, 1),
            rate_limits=setting("TURNPOST_RATE_LIMITS", _switch, True),
            metrics_token=setting("TURNPOST_METRICS_TOKEN", str, None),
            log_format=setting("TURNPOST_LOG_FORMAT", lambda f: _one_of(f, "json", "text"), None),
            log_level=setting("TURNPOST_LOG_LEVEL", _log_level, logging.INFO),
            allow_unsafe=setting("TURNPOST_ALLOW_UNSAFE", _words, ()),
        )

    def folder(self) -> Path:
        """The data folder, made if need be. It holds every secret, so it is the owner's alone."""
        try:
            self.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise BadSetting(f"TURNPOST_DATA_DIR can't be used: {error}.") from error
        return self.data_dir

    @property
    def domain(self) -> str:
        return self.address.partition("@")[2]

    @property
    def is_local(self) -> bool:
        """Whether only this machine can reach the site. Another base URL means a proxy."""
        linked = urlsplit(self.base_url or self.http_listen.url).hostname or ""
        return is_loopback(self.http_listen.host) and is_loopback(linked) and not self.proxies

    def kept_file(self, name: str, make: Callable[[], str]) -> Path:
        """A private file in the data folder, made the first time that it is needed."""
        path = self.folder() / name
        if not path.exists():
            _write_once(path, make())
        return path

    @property
    def key_file(self) -> Path:
        return self.data_dir / "secret-key"

    def generated_keys(self) -> tuple[str, ...]:
        """Those in the key file, newest first. There are none until one is needed."""
        try:
            keys = _keys(self.key_file.read_text())
        except FileNotFoundError:
            return ()
        except (OSError, ValueError) as error:
            raise BadSetting(f"{self.key_file} can't be read: {error}.") from error
        if not keys:
            raise BadSetting(f"{self.key_file} is empty. Put the key back, or delete the file.")
        return keys

    @cached_property
    def secret_keys(self) -> tuple[str, ...]:
        """Newest first."""
        if self.given_keys:
            return self.given_keys
        self.kept_file(self.key_file.name, secrets.token_urlsafe)
        return self.generated_keys()


def _write_once(path: Path, text: str) -> None:
    # Processes that start together must end up with one key, and never see half of it.
    with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft:
        draft.write(text)
        draft.flush()
        os.fsync(draft.fileno())
        try:
            os.link(draft.name, path)
        except FileExistsError:
            return


def _listen(text: str) -> Listen:
    host, _, port = text.rpartition(":")
    if not port.isdecimal() or not 0 < int(port) < 65536:
        raise ValueError("it must be HOST:PORT, with a port from 1 to 65535")
    return Listen(host.strip("[]") or "127.0.0.1", int(port))


def _url(text: str, *schemes: str) -> SplitResult:
    try:
        url = urlsplit(text)
        port = url.port
    except ValueError:
        # Python's own message would quote a piece of the password.
        raise ValueError(
            "its port is no number. Percent-encode any / ? or # in a password"
        ) from None
    if url.scheme not in schemes or not url.hostname or port == 0:
        raise ValueError(f"it must start with {' or '.join(s + '://' for s in schemes)} and a host")
    return url


def _base_url(text: str) -> str:
    url = _url(text, "http", "https")
    if url.path.strip("/") or url.query or url.fragment:
        raise ValueError("it must have no path: give Turnpost a host name of its own")
    return url.geturl().rstrip("/")


def _relay(text: str) -> SplitResult:
    return _url(text, "smtp", "smtp+starttls", "smtps")


def _imap(text: str) -> SplitResult:
    url = _url(text, "imaps", "imap+starttls", "imap")
    if not (url.username and url.password):
        raise ValueError("it must hold a user and a password: imaps://USER:PASSWORD@HOST")
    return url


def _rsa_key(text: str) -> bytes:
    """The key itself, or the name of its file."""
    try:
        pem = text.encode() if text.startswith("-----") else Path(text).expanduser().read_bytes()
        key = serialization.load_pem_private_key(pem, None)
    except (OSError, TypeError, ValueError) as error:
        raise ValueError("it must be an RSA key in PEM with no password, or its file") from error
    if not isinstance(key, RSAPrivateKey):
        raise ValueError("it must be an RSA key")
    plain = serialization.NoEncryption()
    return key.private_bytes(serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, plain)


def _database(text: str) -> str:
    scheme, _, rest = text.partition("://")
    if scheme in ("postgres", "postgresql", "postgresql+psycopg"):
        if rest.partition("?")[0].count("@") > 1:
            # The rest of the password would be taken for the host, and be quoted in errors.
            raise ValueError("write any @ in its user or password as %40")
        return f"postgresql+psycopg://{rest}"
    if scheme != "sqlite" or len(rest) < 2:
        raise ValueError("it must start with postgresql:// or sqlite:/// and name a database")
    return text


def _sender(text: str) -> str:
    address = parse_address(text)
    local = address.partition("@")[0]
    if "+" in local or len(local) > _LONGEST_LOCAL_PART:
        raise ValueError(f"before the @ it may have {_LONGEST_LOCAL_PART} characters, and no +")
    return address


def _keys(text: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, text.split(","))))


def _one_of(text: str, *choices: str) -> str:
    if text.lower() not in choices:
        raise ValueError("it must be " + " or ".join(f'"{choice}"' for choice in choices))
    return text.lower()


def _switch(text: str) -> bool:
    return _one_of(text, "on", "off") == "on"


def _log_level(text: str) -> int:
    return logging.getLevelNamesMapping()[_one_of(text, *_LOG_LEVELS).upper()]


def _words(text: str) -> tuple[str, ...]:
    return tuple(text.lower().replace(",", " ").split())


def _count(text: str) -> int:
    if not text.isdecimal():
        raise ValueError("it must be a whole number")
    return int(text)


def _organisers(text: str) -> tuple[str, ...]:
    return tuple(
        canonical(entry)
        if entry in ("anyone", "nobody") or entry[0] == "@"
        else parse_address(entry)
        for entry in _words(text)
    )
