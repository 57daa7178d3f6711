"""Where the offer of a seat to a substitute stands."""

from datetime import datetime, timedelta
from typing import Any, NamedTuple

from sqlalchemy import Case, case, exists
from sqlalchemy.orm import aliased
from sqlmodel import Session, col, select

from service import clock
from service.store.models import (
    OfferState,
    Outbox,
    OutboxStatus,
    Player,
    Seat,
    SeatOffer,
    Table,
    TableStatus,
)

LASTS = timedelta(days=7)
INVITATION = "invitation"
_MOST_TO_ONE_PLAYER = 100

_GUEST = aliased(Seat)
_UNDELIVERED = exists().where(
    col(Outbox.notice_seat_id) == SeatOffer.guest_id,
    col(Outbox.kind) == INVITATION,
    col(Outbox.status).in_([OutboxStatus.BOUNCED, OutboxStatus.FAILED, OutboxStatus.WITHHELD]),
)
_ENDINGS = {
    OfferState.DECLINED: "{} has declined to take your seat.",
    OfferState.UNDELIVERED: "The mail to {} could not be delivered. Is the address right?",
    OfferState.EXPIRED: f"{{}} has not answered in {LASTS.days} days, so your offer has run out.",
}


class Offer(NamedTuple):
    """`state` is true now. The row's own may still say "open", until someone has been told."""

    row: SeatOffer
    seat: Seat
    state: OfferState

    @property
    def is_open(self) -> bool:
        return self.state == OfferState.OPEN

    @property
    def ending(self) -> str | None:
        """For whoever made it, if it has failed."""
        words = _ENDINGS.get(self.state)
        return words and words.format(self.row.address or "The person you asked")


def _state(now: datetime) -> Case[str]:
    is_revoked = col(SeatOffer.moderator_id).is_(None) & (col(SeatOffer.nonce) != Seat.nonce)
    endings = (
        (col(Table.status) == TableStatus.FINISHED, OfferState.LAPSED),
        (is_revoked, OfferState.WITHDRAWN),
        # Their account has been deleted.
        (col(_GUEST.player_id).is_(None), OfferState.DECLINED),
        (_UNDELIVERED, OfferState.UNDELIVERED),
        (col(SeatOffer.expires_at) <= now, OfferState.EXPIRED),
    )
    return case(*((when, str(state)) for when, state in endings), else_=str(OfferState.OPEN))


def _offers(session: Session, *which: Any, most: int = 1) -> list[Offer]:
    found = (
        select(SeatOffer, Seat, _state(clock.now()))
        .join(Seat, col(Seat.id) == SeatOffer.seat_id)
        .join(Table, col(Table.id) == Seat.table_id)
        .join(_GUEST, col(_GUEST.id) == SeatOffer.guest_id)
        .where(*which)
        .order_by(col(SeatOffer.guest_id).desc())
        .limit(most)
    )
    return [
        Offer(row, seat, OfferState(state) if row.state == OfferState.OPEN else row.state)
        for row, seat, state in session.exec(found)
    ]


def offer_to(session: Session, guest_id: int) -> Offer:
    return _offers(session, SeatOffer.guest_id == guest_id)[0]


def latest_offer(session: Session, seat: Seat) -> Offer | None:
    """No earlier one can still be open."""
    return next(iter(_offers(session, SeatOffer.seat_id == seat.id)), None)


def own_offer(session: Session, seat: Seat) -> Offer | None:
    """The latest, if the seat's present link has made it, and its player has cause to see it."""
    offer = latest_offer(session, seat)
    if not offer or offer.row.moderator_id or offer.row.nonce != seat.nonce:
        return None
    is_news = offer.ending and clock.now() < offer.row.expires_at + LASTS
    return offer if offer.is_open or is_news else None


def open_to(session: Session, player: Player) -> list[Seat]:
    """The player's own seats, through which they can answer."""
    theirs = (_GUEST.player_id == player.id, SeatOffer.state == OfferState.OPEN)
    offers = _offers(session, *theirs, most=_MOST_TO_ONE_PLAYER)
    return [session.get_one(Seat, offer.row.guest_id) for offer in offers if offer.is_open]


def seats_on_offer(session: Session, table_id: str) -> set[str]:
    here = (Seat.table_id == table_id, SeatOffer.state == OfferState.OPEN)
    return {o.seat.name for o in _offers(session, *here, most=_MOST_TO_ONE_PLAYER) if o.is_open}


def ended_unannounced(session: Session, most: int) -> list[Offer]:
    has_ended = _state(clock.now()) != str(OfferState.OPEN)
    return _offers(session, SeatOffer.state == OfferState.OPEN, has_ended, most=most)
