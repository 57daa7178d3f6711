"""The SQL tables. JSON is kept as text, because PostgreSQL's jsonb would reorder it."""

from service.store.models.history import (
    CheckpointsOwed,
    LedgerRow,
    LogEntry,
    PaperRow,
    SavedCheckpoint,
    TableEvent,
)
from service.store.models.messages import Inbox, Outbox, RawMail, StoppedAddress
from service.store.models.people import Address, FormerAddress, Player, SignIn
from service.store.models.site import Outage, Pulse, SiteValue, Tally
from service.store.models.tables import OpenQuestion, Seat, Table

__all__ = [
    "Address",
    "CheckpointsOwed",
    "FormerAddress",
    "Inbox",
    "LedgerRow",
    "LogEntry",
    "OpenQuestion",
    "Outage",
    "Outbox",
    "PaperRow",
    "Player",
    "Pulse",
    "RawMail",
    "SavedCheckpoint",
    "Seat",
    "SignIn",
    "SiteValue",
    "StoppedAddress",
    "Table",
    "TableEvent",
    "Tally",
]
