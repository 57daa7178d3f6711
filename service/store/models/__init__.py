"""The SQL tables. JSON is kept as text, because PostgreSQL's jsonb would reorder it."""

from service.store.models.disputes import Dispute
from service.store.models.files import FileChunk, SentFile
from service.store.models.history import (
    CheckpointsOwed,
    LedgerRow,
    LogEntry,
    PaperRow,
    SavedCheckpoint,
    TableEvent,
)
from service.store.models.lists import FollowedList
from service.store.models.messages import Inbox, Outbox, RawMail, StoppedAddress
from service.store.models.offers import SeatOffer
from service.store.models.people import Address, FormerAddress, Player, SignIn
from service.store.models.posts import Post
from service.store.models.site import Outage, Pulse, SentForm, SiteValue, Tally
from service.store.models.site_checkpoints import SiteCheckpointRow, SiteDraft, SiteLeaf, SiteNode
from service.store.models.states import (
    Dkim,
    InboxStatus,
    OfferState,
    Office,
    OutboxStatus,
    Silence,
    Source,
    Standing,
    Subscription,
    TableStatus,
    Via,
)
from service.store.models.tables import OpenQuestion, Seat, Table

__all__ = [
    "Address",
    "CheckpointsOwed",
    "Dispute",
    "Dkim",
    "FileChunk",
    "FollowedList",
    "FormerAddress",
    "Inbox",
    "InboxStatus",
    "LedgerRow",
    "LogEntry",
    "OfferState",
    "Office",
    "OpenQuestion",
    "Outage",
    "Outbox",
    "OutboxStatus",
    "PaperRow",
    "Player",
    "Post",
    "Pulse",
    "RawMail",
    "SavedCheckpoint",
    "Seat",
    "SeatOffer",
    "SentFile",
    "SentForm",
    "SignIn",
    "Silence",
    "SiteCheckpointRow",
    "SiteDraft",
    "SiteLeaf",
    "SiteNode",
    "SiteValue",
    "Source",
    "Standing",
    "StoppedAddress",
    "Subscription",
    "Table",
    "TableEvent",
    "TableStatus",
    "Tally",
    "Via",
]
