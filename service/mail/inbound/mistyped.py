"""Notice an address that is nearly that of one of its sender's tables. It plays nothing."""

import logging
from collections.abc import Iterable
from difflib import get_close_matches

from sqlmodel import Session, select

from service.inputs.addresses import canonical
from service.mail.inbound.routing import is_for_the_site
from service.settings import Settings
from service.store.models import Address, Seat, Table
from service.tables.tokens import address_to_show

_MOST_TRIED = 20
# Six of an id's eight characters are right. Ids are random, so no word comes as close by chance.
_ALIKE = 0.75
_LONGEST_SLIP = 16

log = logging.getLogger(__name__)


def plus_parts(settings: Settings, addresses: Iterable[str]) -> list[str]:
    """Of those addresses that are the site's."""
    ours = (a for a in map(canonical, addresses) if is_for_the_site(settings, [a]))
    parts = (address.partition("@")[0].partition("+")[2] for address in ours)
    return list(dict.fromkeys(part for part in parts if part and part.isprintable()))[:_MOST_TRIED]


def tables_meant(session: Session, sender: str, parts: Iterable[str]) -> dict[str, str]:
    """For each plus part that is nearly the id of a table of the sender's, that id."""
    parts = [part for part in parts if len(part) <= _LONGEST_SLIP and not session.get(Table, part)]
    if not (parts and (address := session.get(Address, sender))):
        return {}
    theirs = session.exec(select(Seat.table_id).where(Seat.player_id == address.player_id)).all()
    return {part: near for part in parts for near in get_close_matches(part, theirs, 1, _ALIKE)}


def corrections(
    settings: Settings, session: Session, sender: str, addresses: Iterable[str]
) -> dict[str, str]:
    """By mistyped plus part, what to tell the sender."""
    told = {}
    for part, table_id in tables_meant(session, sender, plus_parts(settings, addresses)).items():
        log.info("A mail to a mistyped address of table %s is not played", table_id)
        meant = address_to_show(settings, table_id) or f"table {table_id}"
        told[part] = f"No table has that address. Did you mean {meant}?"
    return told
