"""The SQL tables. JSON is kept as text, because PostgreSQL's jsonb would reorder it."""

from service.store.models.history import LedgerRow, LogEntry, PaperRow, TableEvent
from service.store.models.people import Address, FormerAddress, Player
from service.store.models.post import Inbox, Outbox, RawMail, StoppedAddress
from service.store.models.site import Outage, Pulse, SiteValue, Tally
from service.store.models.tables import OpenQuestion, Seat, Table

__all__ = [
    "Address",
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
    "Seat",
    "SiteValue",
    "StoppedAddress",
    "Table",
    "TableEvent",
    "Tally",
]
