"""What has happened at a table."""

from datetime import datetime

from sqlalchemy import BigInteger, Index, text
from sqlmodel import Field

from service.store.models.base import SERIAL, Row

_WITH_FILES = text("files IS NOT NULL")


class LogEntry(Row, table=True):
    """A link of the hash chain. Append-only, as are events and transfers."""

    __tablename__ = "entry"

    table_id: str = Field(foreign_key="game_table.id", primary_key=True)
    seq: int = Field(primary_key=True)
    at: str
    actor: str
    via: str
    move: str
    key: str | None
    detail: str
    salt: str
    commitment: str
    hash: str
    note: str | None
    note_salt: str | None
    # What it was read from, if a player sent it.
    inbox_id: int | None = Field(default=None, sa_type=BigInteger)
    # Who may see it while the game runs: "*", or seat names with spaces between.
    # A reader behind "~" has had an unsigned message, and gets its entry once the game is over.
    readers: str


class TableEvent(Row, table=True):
    """Something told to one seat, or to everyone ("*"). `number` orders them and is never shown."""

    __tablename__ = "event"
    __table_args__ = (
        Index(None, "table_id", "audience", sqlite_where=_WITH_FILES, postgresql_where=_WITH_FILES),
    )

    table_id: str = Field(foreign_key="game_table.id", primary_key=True)
    audience: str = Field(primary_key=True)
    number: int = Field(primary_key=True)
    seq: int
    at: datetime
    text: str
    # As JSON: the name, size and commitment of each file that its audience may fetch.
    files: str | None = None
    # The entry whose note it shows, which its audience then gets in their exports.
    shown: int | None = None
    # Its own entry, if it shows a post.
    post: int | None = None
    # See `Dealer.tell`. The facts are JSON.
    weight: str | None = None
    facts: str | None = None


class LedgerRow(Row, table=True):
    __tablename__ = "transfer"

    table_id: str = Field(foreign_key="game_table.id", primary_key=True)
    seq: int = Field(primary_key=True)
    position: int = Field(primary_key=True)
    source: str
    target: str
    asset: str
    amount: int = Field(sa_type=BigInteger)
    kind: str
    memo: str


class PaperRow(Row, table=True):
    """Something that the rules have filed. Like a checkpoint it is derived from the log."""

    __tablename__ = "paper"
    __table_args__ = (Index(None, "table_id", "shelf", "name"),)

    id: int = Field(default=None, primary_key=True, sa_type=SERIAL)
    table_id: str = Field(foreign_key="game_table.id")
    shelf: str
    name: str
    at: str
    facts: str
    # Its texts in lower case, for searching.
    words: str
    # The entry that filed it. Release 0.1.0 kept none: see `CheckpointsOwed`.
    seq: int | None = None
    # Whether a rollback has undone that entry. A later rollback may bring it back.
    undone: bool = False


class SavedCheckpoint(Row, table=True):
    """A cache: the game as it stood after an entry. A replay starts from the nearest."""

    __tablename__ = "saved_checkpoint"
    table_id: str = Field(foreign_key="game_table.id", primary_key=True)
    seq: int = Field(primary_key=True)
    checkpoint: str


class CheckpointsOwed(Row, table=True):
    """A table whose log a worker has yet to replay, to save checkpoints and number its papers."""

    __tablename__ = "checkpoints_owed"
    table_id: str = Field(foreign_key="game_table.id", primary_key=True)
