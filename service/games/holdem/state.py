"""All that a game must remember, apart from where the cards are."""

from dataclasses import dataclass, field
from typing import Literal

from service.games.holdem.states import STATES

Phase = Literal["homes", "introductions", "discards", "showdown", "actions", "epilogue"]

LAUNCH, DISARM = "launch", "disarm"


@dataclass
class Round:
    number: int = 0
    # How many cards each seat has discarded, and who has finished.
    discards: dict[str, int] = field(default_factory=dict)
    stood: list[str] = field(default_factory=list)
    # What was laid face up. Actions move these cards in secret, and the record stays.
    board: list[str] = field(default_factory=list)
    revealed: dict[str, list[str]] = field(default_factory=dict)
    folded: list[str] = field(default_factory=list)
    winners: list[str] = field(default_factory=list)
    # Whose hand an action may have changed, and who has looked through which pile.
    changed: list[str] = field(default_factory=list)
    saw_deck: list[str] = field(default_factory=list)
    saw_board: list[str] = field(default_factory=list)
    # The winner who is looking through the deck now.
    searching: str | None = None


@dataclass(frozen=True)
class Finding:
    """What one seat learnt of another. The role may have changed since that round."""

    role: str
    round: int
    home: str | None


@dataclass
class Vote:
    proposer: str
    motion: str
    ballots: dict[str, bool]


@dataclass
class Ending:
    reason: str
    winners: list[str]
    # Those who have yet to tell how it ended.
    narrators: list[str]


@dataclass
class HoldemState:
    phase: Phase = "homes"
    # The book's dealer: the seat that holds the button.
    button: str = ""
    year: int | None = None
    homes: dict[str, str] = field(default_factory=dict)
    surviving: list[str] = field(default_factory=lambda: list(STATES))
    not_admitted: list[str] = field(default_factory=list)
    round: Round = field(default_factory=Round)
    # Hands that ended the last round unseen, and that their owners may still show.
    face_down: dict[str, list[str]] = field(default_factory=dict)
    findings: dict[str, dict[str, Finding]] = field(default_factory=dict)
    vote: Vote | None = None
    # The round in which each motion last failed.
    failed: dict[str, int] = field(default_factory=dict)
    ending: Ending | None = None
