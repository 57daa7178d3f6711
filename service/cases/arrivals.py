"""How something that a seat sent arrived, as far as one reader may know."""

from dataclasses import dataclass

from sqlmodel import Session

from service.cases.legible import Route, legible, route_of, without_tokens
from service.cases.signatures import describe_signatures
from service.moderation.evidence import Evidence
from service.store.models import Inbox, RawMail


@dataclass(frozen=True)
class Arrival:
    row: Inbox
    signatures: list[str]
    # None if it was no mail, or is no longer kept.
    route: Route | None
    # None if they may not be shown. The mail is also None where the route is.
    typed: str | None
    mail: str | None


def arrival_of(session: Session, row: Inbox, *, words: bool, domains: bool, hosts: bool) -> Arrival:
    """The flags say whether the reader may know its words, who signed it, and who carried it."""
    stored = session.get(RawMail, row.id)
    raw = stored.raw if stored else None
    return Arrival(
        row=row,
        signatures=describe_signatures(row, raw) if domains else [],
        route=route_of(raw, with_hosts=hosts) if raw else None,
        typed=without_tokens(row.text) if words else None,
        mail=legible(raw) if raw and words else None,
    )


def moderators_arrival(evidence: Evidence, row: Inbox) -> Arrival:
    words, domains = evidence.mail_is_open, evidence.knows_people
    return arrival_of(
        evidence.session, row, words=words, domains=domains, hosts=not evidence.playing
    )
