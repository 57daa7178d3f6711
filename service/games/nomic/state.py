"""What a nomic remembers between moves: the business that is open, and none of its history."""

from dataclasses import dataclass, field
from datetime import timedelta
from typing import NamedTuple

from service.engine import parse_duration
from service.games.nomic.actions.votes.tally import Terms
from service.games.nomic.defined import Defined
from service.games.nomic.office_state import Claim, Election, Office, Report
from service.games.nomic.ruleset.drafts import Change, Draft
from service.games.nomic.ruleset.rule import Rule
from service.games.nomic.settings import DEADLINE, OFF
from service.games.pooker.state import PookerState


@dataclass
class Member:
    # The first proposal on which they may vote.
    since: int
    # The number of the report that was being gathered when they last acted or talked.
    heard: int
    active: bool = True


@dataclass
class Proposal:
    number: int
    author: str
    draft: Draft
    terms: Terms
    # The stamp that each rule it changes had when it was proposed.
    bases: dict[str, int]
    secret: bool
    votes: dict[str, str] = field(default_factory=dict)
    extended: bool = False


@dataclass
class Payment:
    """From the Bank to a member, or back if the amount is negative."""

    member: str
    amount: int
    currency: str


@dataclass
class Consequences:
    """What a decision did, so that an officer's correction can take it back."""

    # The stamps of the rules that it touched, by their numbers before and after.
    before: dict[str, int] = field(default_factory=dict)
    after: dict[str, int] = field(default_factory=dict)
    were_immutable: list[str] = field(default_factory=list)
    enacted: list[str] = field(default_factory=list)
    # The changes that put the machinery and the offices back.
    inverses: list[Change] = field(default_factory=list)
    payments: list[Payment] = field(default_factory=list)


@dataclass
class Decision:
    proposal: Proposal
    # The voters' strengths at the close, where they were not the usual one.
    strengths: dict[str, int]
    strength: int
    # Nothing, while it hangs on conditional votes.
    result: str = ""
    consequences: Consequences = field(default_factory=Consequences)
    # Those of the other proposals that its conditional votes name.
    results: dict[int, str] = field(default_factory=dict)
    # How the strengths followed a currency, in words.
    bonus: str = ""

    def strength_of(self, voter: str) -> int:
        return self.strengths.get(voter, self.strength)


@dataclass
class Case:
    number: int
    caller: str
    statement: str
    # Who may not judge it, and who has declined to since the last report.
    barred: list[str]
    recused: list[str] = field(default_factory=list)
    # Where members propose in turn, the judge is sought backwards from this seat.
    mover: str | None = None
    judge: str | None = None
    verdict: str | None = None
    # Those who are appealing this judgement, and those who have appealed an earlier one.
    appellants: list[str] = field(default_factory=list)
    appealed: list[str] = field(default_factory=list)
    # The last verdict that was appealed. It stands after all if no other judge is found.
    set_aside: str | None = None
    # How many reports have found it with no judge.
    waited: int = 0
    # The officer's act that it challenges.
    act: int | None = None


@dataclass
class Intent:
    number: int
    author: str
    action: str
    # It needs this much support, or else fewer than this many objections.
    support: int = 0
    objections: int = 0
    supporters: list[str] = field(default_factory=list)
    objectors: list[str] = field(default_factory=list)
    # Whether the time to object is over.
    ripe: bool = False
    # Or else it needs this period of notice, or consent by this ratio.
    notice: str = ""
    consent: str = ""
    # It was performed with not one objection allowed, and the keeper has yet to cite it.
    may_reword: bool = False


@dataclass
class Correction:
    proposal: int
    # None if the result itself was corrected.
    voter: str | None
    earlier: str


class Undo(NamedTuple):
    """One thing that an action changed. `fact` names its kind: see `actions.mending.undoing`."""

    fact: str
    key: tuple[str, ...]
    before: str
    after: str


class Action(NamedTuple):
    """A member's action, kept for as long as an officer can reverse it."""

    number: int
    member: str
    words: str
    report: int
    undo: list[Undo]


@dataclass
class Missed:
    """Words that looked like an action, and were not carried out."""

    number: int
    author: str
    words: str
    # The commands that they may have meant.
    reading: list[str]
    report: int
    # The proposals that were open when it was sent, and what its writer held.
    open_votes: list[int]
    held: dict[str, int]
    # Whether the writer's time to answer is over, so that it is before the officers.
    queued: bool = False
    # What the writer has since acted on, such as "vote 301".
    since: list[str] = field(default_factory=list)


@dataclass
class Waiting:
    """An adopted proposal, of which some parts are left to the keeper of the rules."""

    number: int
    title: str
    index: str
    # Whether nobody voted against it.
    unopposed: bool
    parts: int
    # The start of what they say.
    text: str
    # The report in which the keeper dealt with it. Until the next, they can add to their edit.
    settled: int = 0
    # Whether the keeper has applied some of it.
    is_begun: bool = False


@dataclass
class Act:
    """An officer's act, kept for as long as it can be challenged."""

    number: int
    officer: str
    report: int
    payment: Payment | None = None
    correction: Correction | None = None
    record: str | None = None
    challenged: bool = False
    # For an edit by the keeper of the rules: the proposal that it cites, and what it did.
    proposal: int | None = None
    edit: Consequences | None = None
    # A missed action that it dismissed.
    dismissed: Missed | None = None
    # For an action that it counted or reversed.
    undo: list[Undo] = field(default_factory=list)


@dataclass
class Turn:
    mover: str
    # The proposal made in this turn, while its vote is open.
    proposal: int | None = None
    has_withdrawn: bool = False


@dataclass
class NomicState:
    settings: dict[str, str]
    # The rules version that the table began with, and the one that it runs on.
    first_version: int
    version: int
    members: dict[str, Member] = field(default_factory=dict)
    # The balances of members who were moved in, and have not joined yet.
    unclaimed: dict[str, dict[str, int]] = field(default_factory=dict)
    # Where it is not the usual one. Like a debt, it outlasts leaving and returning.
    strengths: dict[str, int] = field(default_factory=dict)
    officers: dict[str, str] = field(default_factory=dict)
    # From version 2 on, every office, whether it is held or vacant.
    offices: dict[str, Office] = field(default_factory=dict)
    elections: list[Election] = field(default_factory=list)
    reports: list[Report] = field(default_factory=list)
    claims: list[Claim] = field(default_factory=list)
    # Each rule's label and the stamp of its latest revision.
    rules: dict[str, int] = field(default_factory=dict)
    # By their stamps: see `ruleset.in_force`.
    revisions: dict[int, Rule] = field(default_factory=dict)
    immutable: list[str] = field(default_factory=list)
    highest_rule: int = 0
    # Numbers that rules have had, and that a proposal could otherwise give out again.
    retired: list[int] = field(default_factory=list)
    waiting: list[Waiting] = field(default_factory=list)
    missed: list[Missed] = field(default_factory=list)
    actions: list[Action] = field(default_factory=list)
    proposals: list[Proposal] = field(default_factory=list)
    # The latest few, which an officer can still correct.
    decisions: list[Decision] = field(default_factory=list)
    last_voters: int = 0
    cases: list[Case] = field(default_factory=list)
    intents: list[Intent] = field(default_factory=list)
    # The latest few that were performed or withdrawn, which an officer can open again.
    ended_intents: list[Intent] = field(default_factory=list)
    defined: Defined = field(default_factory=Defined)
    acts: list[Act] = field(default_factory=list)
    turn: Turn | None = None
    circuits: int = 0
    # Whether unanimity gives way to a majority after two circuits.
    relaxes: bool = False
    report: int = 1
    # What the next report will say of the rules.
    changed: list[str] = field(default_factory=list)
    pooker: PookerState | None = None
    # Who has been dealt into Pooker, and in which round.
    dealt_in: dict[str, int] = field(default_factory=dict)

    def is_on(self, setting: str) -> bool:
        return self.settings[setting] != OFF

    def number(self, setting: str) -> int:
        """0 if it is off."""
        return int(self.settings[setting]) if self.is_on(setting) else 0

    def period(self, setting: str) -> timedelta | None:
        """None for the table's time for a move."""
        value = self.settings[setting]
        return None if value == DEADLINE else parse_duration(value)

    def strength_of(self, name: str) -> int:
        return self.strengths.get(name, self.number("strength"))

    @property
    def active(self) -> list[str]:
        return [name for name, member in self.members.items() if member.active]
