"""What the players and the relay saw. Times are seconds since the epoch."""

import threading
from collections import Counter
from dataclasses import dataclass, field

Span = tuple[float, float]


@dataclass
class Delivery:
    """A mail that the relay took."""

    message_id: str
    at: float
    receipt: str | None = None
    size: int = 0


@dataclass
class Turn:
    """The first mail to put some questions to a seat."""

    table: str
    seat: str
    at: float
    owed: bool
    # The player's tries that the service turned away, each with the pause that followed it.
    rebuffs: list[Span] = field(default_factory=list)


@dataclass
class Sent:
    """One move, however often it was delivered. `id` is its Message-ID or Idempotency-Key."""

    id: str
    via: str
    turn: Turn
    move: str
    # The id of another answer to the same question. Only one of the two may be played.
    rival: str | None = None
    # The SMTP or HTTP status that ended each delivery, and when the first came.
    statuses: list[int] = field(default_factory=list)
    answered_at: float | None = None
    receipt: str | None = None


@dataclass
class Record:
    deliveries: list[Delivery] = field(default_factory=list)
    turns: list[Turn] = field(default_factory=list)
    sent: list[Sent] = field(default_factory=list)
    # When a way in was shut on purpose.
    outages: list[Span] = field(default_factory=list)
    # The tables that were made to misbehave, and may halt.
    troublemakers: set[str] = field(default_factory=set)
    # From then on the players answer nothing new.
    stopped_at: float = float("inf")
    # Broken promises that showed while the run went on.
    troubles: list[str] = field(default_factory=list)
    faults: Counter = field(default_factory=Counter)
    counts: Counter = field(default_factory=Counter)

    def __post_init__(self):
        self._counting = threading.Lock()

    def count(self, name):
        with self._counting:
            self.counts[name] += 1
