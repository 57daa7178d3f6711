"""The count of sealed ballots, as a replay is given it. It must be one that they could come to."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from math import gcd

from service.engine import Givens, Refusal
from service.games.nomic.actions.elections import runoff
from service.games.nomic.actions.votes import tally
from service.games.nomic.actions.votes.tally import SIDES, Tally
from service.games.nomic.office_state import Election
from service.games.nomic.state import Decision, NomicState

# In place of a side or a candidate. No seat can have it for a name.
SEALED = "?"
_TRUSTED = "the count of a secret vote"


@dataclass(frozen=True)
class _Count:
    ayes: int
    noes: int
    # Whether a vote had a condition that was not settled.
    unsettled: bool = False
    # The proposal that the same entry decided just before this one.
    after: int | None = None


def is_sealed(decision: Decision) -> bool:
    return SEALED in decision.proposal.votes.values()


def _could_add(strengths: Sequence[int], gains: Sequence[int]) -> bool:
    """Whether ballots of these strengths might add so much to each side."""
    step = gcd(*strengths) or 1
    return sum(gains) <= sum(strengths) and all(gain >= 0 and not gain % step for gain in gains)


def count(state: NomicState, givens: Givens, decision: Decision) -> tuple[Tally, bool]:
    """The count, and whether it left a condition unsettled."""
    number, votes = decision.proposal.number, decision.proposal.votes
    given = givens.need(f"count {number}", _Count, f"the ballots on proposal {number} are sealed")
    plain = {voter: vote for voter, vote in votes.items() if vote in SIDES}
    known = tally.count(plain, decision.strength_of)
    others = [decision.strength_of(voter) for voter in votes if voter not in plain]
    if not _could_add(others, [given.ayes - known.ayes, given.noes - known.noes]):
        raise Refusal(f"The ballots on proposal {number} can't come to the count that it gives.")
    if given.unsettled and state.version == 1:
        raise Refusal("Rules version 1 has no conditional votes.")
    givens.trust(_TRUSTED, number)
    return Tally(len(votes), given.ayes, given.noes), given.unsettled


def must_wait(state: NomicState, givens: Givens, number: int, to_come: Sequence[int]) -> bool:
    """Until its count is given. A sealed vote can hang only on another proposal's result."""
    if state.version == 1 or not (others := set(to_come) - {number}):
        return False
    givens.require(f"a sealed ballot on proposal {number} may have a condition")
    if givens.get(f"wait {number}", bool):
        givens.trust("that a secret vote hangs on a condition", number)
    given = givens.get(f"count {number}", _Count)
    return not given or given.after in others


def rounds(
    givens: Givens | None, election: Election
) -> Callable[[Sequence[str], Sequence[runoff.Ballot]], dict[str, int]]:
    """For `runoff.count`: how each round is added up, in turn."""
    if not (givens and [SEALED] in election.ballots.values()):
        return runoff.totals_of
    number = election.number
    why = f"the ballots in election {number} are sealed"
    given = iter(givens.need(f"rounds {number}", list[list[tuple[str, int]]], why))
    givens.trust(_TRUSTED, f"election {number}")
    before: Mapping[str, int] = {}

    def totals(running: Sequence[str], ballots: Sequence[runoff.Ballot]) -> dict[str, int]:
        nonlocal before
        now, known = dict(next(given, ())), runoff.totals_of(running, ballots)
        sealed = [strength for ranking, strength in ballots if SEALED in ranking]
        if not (
            now.keys() == known.keys()
            and _could_add(sealed, [now[name] - known[name] for name in running])
            # Votes pass only from those who are out, and none comes from nowhere.
            and all(now[name] >= before.get(name, 0) for name in running)
            and (not before or sum(now.values()) <= sum(before.values()))
        ):
            raise Refusal(f"The ballots in election {number} can't come to the rounds it gives.")
        before = now
        return now

    return totals
