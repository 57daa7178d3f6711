"""What a member of a nomic can see. It goes into every mail, so the archive has the long texts."""

from dataclasses import dataclass

from service.games.pooker.view import PookerView


@dataclass(frozen=True)
class SeenMember:
    active: bool
    bot: bool
    strength: int
    balances: dict[str, int]


@dataclass(frozen=True)
class SeenProposal:
    number: int
    author: str
    title: str
    text: str
    # Whether `text` is only the start.
    cut: bool
    # What it takes to be adopted, in words.
    terms: str
    secret: bool
    voters: int
    # Each vote is for, against, present or "endorse NAME". In a secret vote, only the viewer's.
    votes: dict[str, str]
    may_vote: bool
    # Why it could not take effect if it were adopted now.
    conflict: str | None


@dataclass(frozen=True)
class SeenCase:
    number: int
    caller: str
    statement: str
    judge: str | None
    # Set while the judgement may be appealed.
    verdict: str | None
    appellants: list[str]


@dataclass(frozen=True)
class SeenIntent:
    number: int
    author: str
    action: str
    # Such as "with 2 support".
    condition: str
    supporters: list[str]
    objectors: list[str]
    # What keeps it from being carried out now.
    obstacle: str | None


@dataclass(frozen=True)
class NomicView:
    # None for a spectator.
    me: str | None
    members: dict[str, SeenMember]
    currencies: list[str]
    # Each office and its holder.
    officers: dict[str, str]
    settings: dict[str, str]
    rules: int
    next_proposal: int
    # Whose turn it is, where members propose in turn.
    mover: str | None
    proposals: list[SeenProposal]
    cases: list[SeenCase]
    intents: list[SeenIntent]
    roll_commitment: str
    pooker: PookerView | None
