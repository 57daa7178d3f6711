"""Most mail is a plain reply from one seat. Several of those are looked up and stored at once.

Each goes the way of any other mail, but with no database. One that turns out to need it, or DNS,
has changed nothing by then, and is left to start again by itself.
"""

from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from datetime import datetime, timedelta
from typing import NamedTuple, NoReturn

from sqlalchemy import select
from sqlmodel import Session, col

from service import clock
from service.engine.game import AnyGame
from service.games import installed_game
from service.inbox.submit import Revoked, submit_mails
from service.mail.inbound.arrival import Arrival, Batched, NotAtHand
from service.mail.inbound.receive import take
from service.site import Site
from service.store.database import Database
from service.store.dialects import among
from service.store.fast.statements import columns, fetch, read_only
from service.store.models import Inbox, Seat, Standing, Table
from service.tables.restores import seats_stamped
from service.tables.tokens import Addressee, seat_id_in, token_in, unsealed

# A larger mail could keep the others of its batch waiting.
_LARGEST = 64 * 1024
_FOUND_LASTS = timedelta(seconds=5)

# A table that has been restored names no game here.
_GAME = select(col(Table.game)).where(col(Table.id) == Seat.table_id, col(Table.restore).is_(None))
_SEATS = select(_GAME.scalar_subquery(), *columns(Seat)).where(among(Seat.id, "ids"))


class Found(NamedTuple):
    """A reply address of a seat that is in a game. The site has the mail that it went out in."""

    address: str
    named: Addressee
    game: AnyGame | None
    at: datetime


class Reply(NamedTuple):
    to: Found
    raw: bytes
    # The envelope's.
    sender: str
    at: datetime


class _NoSession(Session):
    def get_bind(self, *_: object, **__: object) -> NoReturn:
        raise NotAtHand


class _NoDatabase(Database):
    def __init__(self) -> None:
        self._session = _NoSession()

    def reading(self, **_: bool) -> AbstractContextManager[Session]:  # type: ignore[override]
        return nullcontext(self._session)

    def writing(self, **_: bool) -> NoReturn:
        raise NotAtHand


def find_all(site: Site, addresses: Sequence[str]) -> list[Found | None]:
    """An address that is not found may still be ours."""
    settings, now = site.settings, clock.now()
    tokens = {address: token for address in addresses if (token := token_in(settings, address))}
    found = {}
    with site.database.reading(snapshot=False) as session:
        ids = [seat_id for seat_id in map(seat_id_in, tokens.values()) if seat_id]
        rows = fetch(session, _SEATS, ids=ids) if ids else ()
        seats = {row[1]: (row[0], read_only(Seat, row[1:])) for row in rows}
        for address, token in tokens.items():
            game, seat = seats.get(seat_id_in(token), (None, None))
            named = seat and seat.standing == Standing.SEATED and unsealed(settings, token, seat)
            if game and named and named.stamp:
                found[address] = Found(address, named, installed_game(game), now)
        kept = seats_stamped(session, [one.named.stamp for one in found.values()])
    return [
        one if one and kept[one.named.stamp] == one.named.seat.id else None
        for one in map(found.get, addresses)
    ]


def take_all(site: Site, replies: Sequence[Reply]) -> list[bool | Exception]:
    """For each, True if it is on disk, False if it is left to `receive`, or what has gone wrong."""
    cut_off = replace(site, database=_NoDatabase())
    mails = [_to_store(cut_off, reply) for reply in replies]
    stored = iter(submit_mails(site, list(filter(None, mails))))
    results = (next(stored) if mail else None for mail in mails)
    return [
        False if isinstance(result, Revoked | None) else isinstance(result, Inbox) or result
        for result in results
    ]


def _to_store(site: Site, reply: Reply) -> tuple[Inbox, bytes] | None:
    to, raw, sender, at = reply
    if len(raw) > _LARGEST or at - to.at > _FOUND_LASTS:
        return None
    batched = Batched(to.named, to.game, [])
    try:
        take(site, Arrival(raw, [to.address], at, batched=batched), sender)
        (mail,) = batched.to_store
    except Exception:
        # It must not fail the others. Any real fault will come again, and be answered for.
        return None
    return mail
