"""Claims of error. Each stays open until an officer admits or denies it."""

import json
import re
from collections.abc import Iterator
from dataclasses import KW_ONLY, asdict, dataclass, replace
from typing import Any, NamedTuple

from service.engine import (
    Command,
    Dealer,
    Dice,
    Move,
    Passage,
    Refusal,
    Worded,
    barred_lines,
    excerpt,
    listing,
)
from service.games.nomic.actions.builders import (
    Handlers,
    about,
    action,
    announce,
    find,
    since_version_2,
)
from service.games.nomic.actions.mending.undoing import Fact, Key
from service.games.nomic.actions.office import powers
from service.games.nomic.actions.office.office_names import named
from service.games.nomic.actions.reporting import published
from service.games.nomic.office_state import Claim
from service.games.nomic.state import NomicState, Undo

SHELF, POWER = published.CLAIMS_SHELF, "records"
MAX_OPEN, MAX_OPEN_EACH, MAX_WORDS = 200, 10, 5000
_AGAINST = re.compile(
    r"\s*(?:in|on|against) +(?:the +)?(?:report +#?(?P<number>\d{1,9})|(?P<books>books)"
    r"|(?P<office>[^:\n]{1,40}?)(?:['’]s)?(?: +report)?) *(?::|\n|\Z)",
    re.IGNORECASE,
)
_TABLES_OWN = ("table", "weekly")


class _Claimed(NamedTuple):
    words: str
    report: int = 0
    office: str = ""


@dataclass(frozen=True)
class _ClaimSlot(Passage):
    """Its text may start by naming a report, a report's office, or the books."""

    _: KW_ONLY
    state: NomicState
    # The last number that a report was given.
    latest: int

    def settle(self, found: str) -> Any:
        start = _AGAINST.match(found)
        target = start and self._named(start)
        words = super().settle((found[start.end() :] if start and target else found).strip())
        if not words.strip(" .:"):
            raise Refusal('Say what is wrong, as in "claim error: I have 7 points, not 4".')
        return _Claimed(words, *(target or self._open(self.latest) or (0, "")))

    def _open(self, number: int) -> tuple[int, str] | None:
        report = published.numbered(self.state, number)
        return (number, report.office) if report and not report.revised_by else None

    def _named(self, start: re.Match[str]) -> tuple[int, str] | None:
        if start["books"]:
            return 0, ""
        if start["number"]:
            if target := self._open(number := int(start["number"])):
                return target
            fate = "stands, or has been revised" if 0 < number <= self.latest else "does not exist"
            remedy = 'If the books are wrong now, send "claim error in the books: WHAT IS WRONG".'
            raise Refusal(f"Report {number} {fate}. {remedy}")
        office = named(self.state, start["office"])
        if office not in self.state.offices:
            if office.casefold() not in _TABLES_OWN:
                return None
            office = ""
        theirs = [r.number for r in self.state.reports if r.office == office and not r.revised_by]
        return max(theirs, default=0), office

    def write(self, value: Any) -> str:
        books = f"{value.office}'s report" if value.office else "books"
        return f"in {f'report {value.report}' if value.report else f'the {books}'}: {value.words}"

    def sample(self, dice: Dice) -> Any:
        return self.settle(self.example)

    def every(self) -> list[Any]:
        return [self.settle(self.example)]


def answerers(state: NomicState, claim: Claim) -> list[str]:
    """The holder of its office, or else whoever keeps the records."""
    holder = state.officers.get(claim.office)
    return [holder] if holder else powers.holders(state, POWER)


def subject(claim: Claim) -> str:
    return f"report {claim.report}" if claim.report else "the books"


def commands(state: NomicState, dealer: Dealer, seat: str) -> Iterator[Command]:
    own = [claim for claim in state.claims if claim.author == seat]
    full = f"{MAX_OPEN} claims may be open at once, and {MAX_OPEN_EACH} of yours."
    latest = max(dealer.next_number(published.SERIES), state.report) - 1
    example = "My balance is wrong."
    claim = action(
        "claim error",
        Worded(
            'Dispute the latest report, or another: "claim error in report 2: ...".',
            tapped="Dispute the latest report, or another.",
        ),
        [_ClaimSlot("error", example=example, most=MAX_WORDS, state=state, latest=latest)],
        aliases=("claim of error", "claim an error", "coe"),
        cues=("error", "mistake", "report is wrong"),
        barred=full if len(own) >= MAX_OPEN_EACH or len(state.claims) >= MAX_OPEN else None,
        daily=30,
    )
    unanswered, which = [claim for claim in own if not claim.admitted], "of yours that is open"
    cues = ("retract my claim", "drop my claim")
    withdraw = about("withdraw claim", "Give up a claim.", "claim", unanswered, which, cues=cues)
    yield since_version_2(state, claim)
    yield since_version_2(state, withdraw)


def _read(state: NomicState, key: Key) -> str:
    claims = (claim for claim in state.claims if str(claim.number) == key[0])
    return next((json.dumps(asdict(claim)) for claim in claims), "")


def _write(state: NomicState, dealer: Dealer, key: Key, value: str, cause: str) -> None:
    """A report that has stood meanwhile stays so, and the claim is then against the books."""
    claim = Claim(**json.loads(value or _read(state, key)))
    state.claims = [other for other in state.claims if other.number != claim.number]
    if value:
        is_open = published.numbered(state, claim.report)
        state.claims.append(claim if is_open else replace(claim, report=0, admitted=False))
    now = "open again" if value else "void"
    note(state, dealer, claim, f"Claim {claim.number} is {now}, by {cause}.", now.upper())


_CLAIM = Fact("claim", _read, _write)


def note(state: NomicState, dealer: Dealer, claim: Claim, text: str, status: str) -> None:
    announce(dealer, SHELF, claim.number, text, status, urgent=False)
    published.file_status(state, dealer, claim.report, text)


def changed(state: NomicState, before: Claim) -> list[Undo]:
    return [_CLAIM.changed(state, json.dumps(asdict(before)), before.number)]


def _claim(state: NomicState, dealer: Dealer, move: Move) -> list[Undo]:
    words, report, office = move["error"]
    claim = Claim(dealer.number("claim"), move.seat, excerpt(words, 300), report, office)
    state.claims.append(claim)
    lines = [words] if excerpt(words, 100) != words else []
    lines += [] if report else ["No report is open to it, so it is against the books themselves."]
    who = listing(answerers(state, claim), "or")
    lines.append(f"It stays open until {who} answers it." if who else powers.who_may(state, POWER))
    head = f"Claim {claim.number} by {move.seat}, against {subject(claim)}: {excerpt(words, 100)}"
    note(state, dealer, claim, "\n".join([head, *map(barred_lines, lines)]), "OPEN")
    return [_CLAIM.changed(state, "", claim.number)]


def _withdraw(state: NomicState, dealer: Dealer, move: Move) -> list[Undo]:
    state.claims.remove(claim := find(state.claims, move["claim"]))
    note(state, dealer, claim, f"{move.seat} withdraws claim {claim.number}.", "WITHDRAWN")
    return changed(state, claim)


HANDLERS: Handlers = {"claim error": _claim, "withdraw claim": _withdraw}
