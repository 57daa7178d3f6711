"""Disputes, for finding them across tables. Their words, and those of rulings, are in the log."""

from datetime import datetime

from sqlalchemy import Index, text
from sqlmodel import Field

from service.store.models.base import Row

_OPEN, _NEW = text("ruling IS NULL"), text("ruling IS NULL AND NOT overdue")


class Dispute(Row, table=True):
    __table_args__ = (
        Index(None, "opened_at", sqlite_where=_OPEN, postgresql_where=_OPEN),
        Index("ix_dispute_not_overdue", "opened_at", sqlite_where=_NEW, postgresql_where=_NEW),
    )

    table_id: str = Field(foreign_key="game_table.id", primary_key=True)
    # The dispute's own entry, and the one that it is about.
    seq: int = Field(primary_key=True)
    entry: int
    # The name of the seat that opened it.
    seat: str
    opened_at: datetime
    # The entry that last settled it.
    ruling: int | None = None
    # Whether it has waited so long that it has gone on to the site's staff.
    overdue: bool = False
