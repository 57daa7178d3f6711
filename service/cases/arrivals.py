"""How something that a seat sent arrived, as far as one reader may know."""

from dataclasses import dataclass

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


def arrival_of(evidence: Evidence, row: Inbox) -> Arrival:
    stored = evidence.session.get(RawMail, row.id)
    raw = stored.raw if stored else None
    return Arrival(
        row=row,
        signatures=describe_signatures(row, raw) if evidence.knows_people else [],
        route=route_of(raw, with_hosts=not evidence.playing) if raw else None,
        typed=without_tokens(row.text) if evidence.mail_is_open else None,
        mail=legible(raw) if raw and evidence.mail_is_open else None,
    )
