"""The SQL tables. JSON is kept as text, because PostgreSQL's jsonb would reorder it."""

from datetime import datetime

from sqlalchemy import BigInteger, Index, Integer, UniqueConstraint, text
from sqlmodel import Field, SQLModel

SQLModel.metadata.naming_convention = {
    "ix": "ix_%(table_name)s_%(column_0_N_name)s",
    "uq": "uq_%(table_name)s_%(column_0_N_name)s",
    "fk": "fk_%(table_name)s_%(column_0_name)s",
    "pk": "pk_%(table_name)s",
}

# SQLite counts up only in a column of type INTEGER, which has 64 bits there anyway.
_SERIAL = BigInteger().with_variant(Integer, "sqlite")
_TO_A_SEAT = text("notice_seat_id IS NOT NULL")


class SiteValue(SQLModel, table=True):
    __tablename__ = "site_value"

    name: str = Field(primary_key=True)
    value: str


class Player(SQLModel, table=True):
    id: int = Field(default=None, primary_key=True)
    # Where mail goes. It is one of the player's Address rows.
    email: str
    # Part of a sign-in. A new one signs the player out everywhere.
    nonce: str
    # What each new seat of theirs starts with.
    notify: str = "turn"
    zone: str | None = None
    away_until: datetime | None = None
    digest_at: datetime | None = Field(default=None, index=True)
    # Deadlines met and missed in seats that they have since given up.
    on_time: int = 0
    late: int = 0


class Address(SQLModel, table=True):
    """An address from which a player's replies are accepted."""

    email: str = Field(primary_key=True)
    player_id: int = Field(foreign_key="player.id", index=True)


class FormerAddress(SQLModel, table=True):
    """One that the player has removed. Deleting the account must still find its mail."""

    __tablename__ = "former_address"

    player_id: int = Field(foreign_key="player.id", primary_key=True)
    email: str = Field(primary_key=True)
    removed_at: datetime


class Table(SQLModel, table=True):
    __tablename__ = "game_table"

    id: str = Field(primary_key=True)
    game: str
    version: int
    options: str
    created_at: datetime
    timing: str
    secret: str
    seed: str = ""
    # lobby or cancelled; then playing, paused, dormant, halted or finished
    status: str = Field(index=True)
    public: bool = False
    organiser_id: int | None = Field(default=None, foreign_key="player.id", index=True)
    # In the lobby: how many seats the join link still offers.
    open_seats: int = 0
    # A mailing list that gets the public events, and the last event that it has had.
    list_address: str | None = None
    listed_event: int = 0
    rematch_of: str | None = Field(default=None, index=True)
    stopped_at: datetime | None = None
    # Deadlines that have passed since any player last sent anything.
    unanswered: int = 0
    # Set to call a worker: bots have moves left, or a deadline may need extending.
    resume_at: datetime | None = Field(default=None, index=True)
    last_seq: int = 0
    last_hash: str
    public_seq: int = 0
    public_hash: str = ""
    last_event: int = 0
    # A cache: the game as it stood after entry `checkpoint_seq`.
    checkpoint: str | None = None
    checkpoint_seq: int = 0

    @property
    def has_started(self) -> bool:
        return bool(self.seed)


class Seat(SQLModel, table=True):
    __table_args__ = (UniqueConstraint("table_id", "name"),)

    id: int = Field(default=None, primary_key=True)
    table_id: str = Field(foreign_key="game_table.id")
    name: str
    # None for a bot, the operator, or a deleted account.
    player_id: int | None = Field(default=None, foreign_key="player.id", index=True)
    # invited, or applied through the join link; then seated or declined.
    # Or moderator, and retired once their account is deleted
    standing: str = "seated"
    # Part of the seat's link and reply addresses. A new one revokes them all.
    nonce: str
    # The latest entry that this seat may see and the public may not.
    private_seq: int = 0
    private_hash: str = ""
    mailed_event: int = 0
    # turn, all, digest or off
    notify: str = "turn"
    zone: str | None = None
    away_until: datetime | None = None
    # How much of the table's allowance for absence is used or booked.
    away_used_seconds: int = 0
    on_time: int = 0
    late: int = 0
    # Deadlines missed in a row.
    misses: int = 0
    # The time of the bounce that has had its one extension.
    bounce_allowed: datetime | None = None
    orders: str | None = None
    muted: bool = False
    # For a moderator: whether they were dealt in too, and whether they have opened the secrets.
    dealt_in: bool = False
    unsealed: bool = False
    # pause, resume or draw
    consent: str | None = None
    consent_at: datetime | None = None

    @property
    def expected(self) -> bool:
        return self.standing in ("invited", "seated")


class OpenQuestion(SQLModel, table=True):
    """Who is awaited, and until when. `due` is None where no answer is owed, or no clock runs."""

    __tablename__ = "question"

    table_id: str = Field(foreign_key="game_table.id", primary_key=True)
    seat: str = Field(primary_key=True)
    key: str = Field(primary_key=True)
    owed: bool = False
    opened_at: datetime
    due: datetime | None = None
    # The time that it was given when it opened.
    seconds: int = 0
    reminded: bool = False
    # Time lost before this has been given back.
    credited_to: datetime
    # When a worker must next look at it: for its reminder, or its default.
    wake_at: datetime | None = Field(default=None, index=True)


class LogEntry(SQLModel, table=True):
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
    readers: str


class TableEvent(SQLModel, table=True):
    """Something told to one seat, or to everyone ("*"). `number` orders them and is never shown."""

    __tablename__ = "event"

    table_id: str = Field(foreign_key="game_table.id", primary_key=True)
    audience: str = Field(primary_key=True)
    number: int = Field(primary_key=True)
    seq: int
    at: datetime
    text: str


class LedgerRow(SQLModel, table=True):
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


class PaperRow(SQLModel, table=True):
    """Something that the rules have filed. Like a checkpoint it is derived from the log."""

    __tablename__ = "paper"
    __table_args__ = (Index(None, "table_id", "shelf", "name"),)

    id: int = Field(default=None, primary_key=True, sa_type=_SERIAL)
    table_id: str = Field(foreign_key="game_table.id")
    shelf: str
    name: str
    at: str
    facts: str
    # Its texts in lower case, for searching.
    words: str


class Inbox(SQLModel, table=True):
    """Something a seat sent. It is stored before it is acknowledged."""

    __table_args__ = (
        UniqueConstraint("seat_id", "fingerprint"),
        Index(None, "status", "table_id", "id"),
    )

    id: int = Field(default=None, primary_key=True, sa_type=_SERIAL)
    table_id: str = Field(foreign_key="game_table.id")
    seat_id: int = Field(foreign_key="seat.id")
    # Equal for two deliveries of one thing.
    fingerprint: str
    received_at: datetime
    # How it reached us: mail, link, account (the settings page) or operator
    via: str
    text: str
    # What it answers: the question with this key, or the seat's questions numbered up to `mark`.
    key: str | None = None
    mark: int = 0
    sender: str | None = None
    message_id: str | None = None
    # Set where the service has written the row for the player. See `tables.errands`.
    errand: str | None = None
    # Why the mail could not be read, where its way in had no means of refusing it.
    fault: str | None = None
    # waiting, then the result in `outcome`
    status: str = "waiting"
    outcome: str | None = None

    @property
    def is_mail(self) -> bool:
        """Whether it is a mail as someone wrote it, and not one command."""
        return self.via == "mail" and not self.errand

    @property
    def answered_by_mail(self) -> bool:
        """Otherwise whoever sent it is waiting for its outcome."""
        return self.via == "mail" or bool(self.errand)

    @property
    def relayed(self) -> bool:
        return self.errand == "relayed"


class RawMail(SQLModel, table=True):
    """The mail behind an inbox row, as it arrived."""

    __tablename__ = "raw_mail"

    inbox_id: int = Field(foreign_key="inbox.id", primary_key=True, sa_type=BigInteger)
    raw: bytes


class Outbox(SQLModel, table=True):
    """A mail that is owed. `letter` is what it says, as of the transaction that queued it."""

    __table_args__ = (
        Index(None, "seat_id", "status"),
        Index(None, "seat_id", "queued_at"),
        # Partial, so that the letters of a move don't pay for it.
        Index(None, "notice_seat_id", sqlite_where=_TO_A_SEAT, postgresql_where=_TO_A_SEAT),
    )

    id: int = Field(default=None, primary_key=True, sa_type=_SERIAL)
    table_id: str | None = Field(default=None, foreign_key="game_table.id")
    # Set for a Letter. Any other mail is a Notice.
    seat_id: int | None = Field(default=None, foreign_key="seat.id")
    # Set for a Notice that can be answered for a seat, such as an invitation.
    notice_seat_id: int | None = Field(default=None, foreign_key="seat.id")
    # With either: what its reply address is made from. A reply never needs `letter`.
    nonce: str | None = None
    mark: int = 0
    # The inbox row that it answers.
    inbox_id: int | None = Field(default=None, foreign_key="inbox.id", sa_type=BigInteger)
    kind: str
    recipient: str
    message_id: str = Field(unique=True)
    in_reply_to: str | None = None
    # Empty once the mail is old, and will not be sent again.
    letter: str
    queued_at: datetime
    # queued and sending; then sent, merged, void, withheld or failed; later perhaps bounced
    status: str = Field(default="queued", index=True)
    # When to try next, or when the sender's lease ends. None once no try is to come.
    due: datetime | None = Field(default=None, index=True)
    attempts: int = 0
    sent_at: datetime | None = None
    error: str | None = None


class StoppedAddress(SQLModel, table=True):
    """An address that gets no mail until its owner says so."""

    __tablename__ = "stopped_address"

    email: str = Field(primary_key=True)
    # bounce, complaint or unsubscribe
    cause: str
    reason: str
    at: datetime


class Tally(SQLModel, table=True):
    """One use of something that is capped. Rows are deleted once they no longer count."""

    __table_args__ = (Index(None, "name", "expires"),)

    id: int = Field(default=None, primary_key=True, sa_type=_SERIAL)
    name: str
    expires: datetime = Field(index=True)


class Pulse(SQLModel, table=True):
    """When a part of the service last showed that it works."""

    source: str = Field(primary_key=True)
    at: datetime


class Outage(SQLModel, table=True):
    id: int = Field(default=None, primary_key=True)
    source: str
    start: datetime
    end: datetime = Field(index=True)
