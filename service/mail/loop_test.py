"""A mail that the site sends to itself, to show that the whole loop works."""

import re
import secrets
from collections.abc import Iterable
from datetime import timedelta

from sqlmodel import Session

from service.notify.queue import Notice, queue
from service.settings import Settings
from service.site import Site
from service.store import rate_limits
from service.store.models import Outbox, OutboxStatus

_LASTS = timedelta(hours=1)


def send(site: Site) -> Outbox:
    """Its address has a plus part, like a reply address, and works for an hour."""
    address = site.settings.address.replace("@", f"+probe{secrets.token_hex(8)}@")
    notice = Notice(subject="Turnpost's test of its own mail", text="Nothing needs doing.")
    with site.database.writing() as session:
        rate_limits.record(session, f"probe:{address}", _LASTS)
        return queue(site.settings, session, "probe", address, notice)


def _looks_like_one(settings: Settings, address: str) -> bool:
    return re.sub(r"\+probe[0-9a-f]{16}@", "+@", address.lower()) == settings.address.replace(
        "@", "+@"
    )


def is_awaited(settings: Settings, session: Session, address: str) -> bool:
    return (
        _looks_like_one(settings, address)
        and rate_limits.used(session, f"probe:{address.lower()}") > 0
    )


def arrived(site: Site, addresses: Iterable[str]) -> bool:
    """Note the arrival, if this is a probe."""
    for address in (address for address in addresses if _looks_like_one(site.settings, address)):
        with site.database.writing() as session:
            if is_awaited(site.settings, session, address):
                rate_limits.record(session, f"back:{address.lower()}", _LASTS)
                return True
    return False


def is_back(session: Session, row: Outbox) -> bool:
    return rate_limits.used(session, f"back:{row.recipient}") > 0


def call_off(site: Site, row: Outbox) -> None:
    """Nobody waits for it any longer, so it is not to be sent."""
    with site.database.writing() as session:
        probe = session.get_one(Outbox, row.id)
        probe.status, probe.due = OutboxStatus.WITHHELD, None
