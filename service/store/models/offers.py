"""Seats that have been offered to a substitute."""

from datetime import datetime

from sqlmodel import Field

from service.store.models.base import Row
from service.store.models.states import OfferState, stored


class SeatOffer(Row, table=True):
    __tablename__ = "seat_offer"

    # Whoever is asked has a seat that is not in the game, for its link and its reply address.
    guest_id: int = Field(foreign_key="seat.id", primary_key=True)
    seat_id: int = Field(foreign_key="seat.id", index=True)
    # The seat's, when it was offered. Whatever revokes that link revokes the offer too.
    nonce: str
    # None if the seat's own player made the offer.
    moderator_id: int | None = Field(default=None, foreign_key="seat.id")
    # As it was given. The guest's mail may go to another, which is not for the offerer to know.
    address: str
    expires_at: datetime
    state: OfferState = Field(default=OfferState.OPEN, index=True, sa_type=stored(OfferState))
