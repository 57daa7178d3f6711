"""What Pooker remembers between moves. Hands and points are not here: the dealer holds those."""

from dataclasses import dataclass, field

POINTS = "points"


@dataclass
class Offer:
    sender: str
    recipient: str
    gives: list[str]
    wants: list[str]
    # Each side counts only its own offers, so a number tells nothing of anyone else's.
    numbers: dict[str, int]


@dataclass
class OpenOffer:
    label: str
    sender: str
    gives: list[str]
    wants: list[str]
    # The round in which it was made.
    round: int


@dataclass
class Notice:
    wants: list[str]
    has: list[str]


@dataclass
class Motion:
    mover: str
    votes: dict[str, bool]


@dataclass
class Showdown:
    declarer: str | None = None
    # An empty arrangement means that the player shows nothing.
    shown: dict[str, list[list[str]]] = field(default_factory=dict)


@dataclass
class PookerState:
    players: list[str]
    # The account that collects fees: the house Dealer's, or a member's.
    collector: str
    sealed: bool = False
    round: int = 1
    ready: list[str] = field(default_factory=list)
    # Who has made a Motion in this round, and how many offers each has made in it.
    movers: list[str] = field(default_factory=list)
    offers_made: dict[str, int] = field(default_factory=dict)
    offers: list[Offer] = field(default_factory=list)
    trades: int = 0
    motion: Motion | None = None
    showdown: Showdown | None = None
    # What was shown in a Showdown that was settled in this round.
    settled: dict[str, list[list[str]]] = field(default_factory=dict)
    # Set once the last round has ended.
    closing: bool = False
    # Version 2: notices, open offers, offers for any card of a kind, and a round's deadline that
    # outlasts a Showdown.
    open_market: bool = False
    open_offers: list[OpenOffer] = field(default_factory=list)
    notices: dict[str, Notice] = field(default_factory=dict)
