"""What is found out about a mail before any lock is taken: where it goes, and who signed it."""

import re
from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from sqlmodel import Session

from service.engine.game import AnyGame
from service.inbox.verdict import Verdict
from service.inputs.addresses import canonical
from service.lobby.plans import welcomes_strangers
from service.mail.inbound.fresh_mail import tables_named
from service.mail.inbound.routing import addressees, asks_for_help, is_for_the_site
from service.mail.reading import Incoming
from service.mail.reading.mime import HEADER_END
from service.settings import Listen, Settings
from service.site import Site
from service.store.models import Address, Inbox
from service.tables.tokens import Addressee, addressee

_SIGNED = re.compile(rb"^dkim-signature:", re.IGNORECASE | re.MULTILINE)
_MOST_TRIED = 20


class NotAtHand(Exception):
    """A mail in a batch needs the database or DNS, and the others must not wait for that."""


class Batched(NamedTuple):
    """What a batch has looked up for a mail's one recipient, whom no restore has touched."""

    named: Addressee
    game: AnyGame | None
    # Where the mail's row is left with its raw mail, for the batch to store.
    to_store: list[tuple[Inbox, bytes]]


class Arrival(NamedTuple):
    raw: bytes
    # The envelope's, where known.
    recipients: Sequence[str]
    at: datetime
    verdict: Verdict | None = None
    # Why the mail could not be read. If so, `raw` is only its headers.
    fault: str | None = None
    batched: Batched | None = None


class Destinations(NamedTuple):
    # Those for which the mail has a token.
    seats: list[Addressee]
    # The other tables whose address it has, if its From is a player's. They may not exist.
    tables: list[str]


def destinations(
    settings: Settings, session: Session, arrival: Arrival, mail: Incoming
) -> Destinations:
    envelope, batched = arrival.recipients, arrival.batched
    seats = [batched.named] if batched else addressees(settings, session, envelope, mail)
    tables = tables_named(settings, envelope, mail)
    # Our own mail is signed too, and someone may have had it sent to a table's address.
    if not tables or is_for_the_site(settings, [mail.sender]):
        return Destinations(seats, [])
    author = session.get(Address, mail.sender)
    addresses = [*envelope, *mail.recipients[:_MOST_TRIED]]
    if seats and not any(addressee(settings, session, address) for address in addresses):
        # People start a fresh mail from any old one, even one that was forwarded to them.
        seats = [
            named
            for named in seats
            if named.seat.table_id in tables
            and (not author or author.player_id == named.seat.player_id)
        ]
    reached = {named.seat.table_id for named in seats}
    return Destinations(seats, [table for table in tables if author and table not in reached])


def _may_be_for_the_site(
    settings: Settings, session: Session, envelope: Sequence[str], mail: Incoming
) -> bool:
    if settings.address not in map(canonical, [*envelope, *mail.recipients]):
        return False
    is_player = session.get(Address, mail.sender) is not None
    return is_player or (welcomes_strangers(settings) and asks_for_help(mail))


def with_verdict(site: Site, mail: Incoming, arrival: Arrival) -> Arrival:
    """A mail that nobody would get is not checked. Outside a batch, it may wait for DNS."""
    if (server := site.settings.dns_resolver) == "off" or mail.kind != "human":
        return arrival
    if not _is_signed(arrival.raw):
        return arrival._replace(verdict=Verdict())
    with site.database.reading(snapshot=False) as session:
        seats, tables = destinations(site.settings, session, arrival, mail)
        envelope = arrival.recipients
        if not (seats or tables or _may_be_for_the_site(site.settings, session, envelope, mail)):
            return arrival
    # Meanwhile no default is played in place of its move.
    with site.intake.storing(arrival.at):
        return arrival._replace(verdict=_check(server, mail, arrival, decisive=not seats))


def _is_signed(raw: bytes) -> bool:
    gap = HEADER_END.search(raw)
    return bool(_SIGNED.search(raw, 0, gap.end() if gap else len(raw)))


def _check(server: Listen | None, mail: Incoming, arrival: Arrival, *, decisive: bool) -> Verdict:
    # Imported here because they bring dkimpy and a DNS library, which unsigned mail does not need.
    from service.mail.inbound.authentication import authenticate
    from service.mail.resolver import resolver_at

    resolver, waits = resolver_at(server), not arrival.batched
    verdict = authenticate(
        resolver, arrival.raw, mail.sender, arrival.at, decisive=decisive, waits=waits
    )
    if not waits and any(signature.state == "unknown" for signature in verdict.signatures):
        raise NotAtHand
    return verdict
