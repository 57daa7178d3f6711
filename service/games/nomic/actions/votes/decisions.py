"""Close a vote: count it, apply it, score it and announce it. A correction does it over."""

from collections import Counter

from service.engine import Dealer, barred_lines, counted, describe_duration, listing
from service.games.nomic.actions.builders import Verdict, announce
from service.games.nomic.actions.currencies import pay
from service.games.nomic.actions.office import powers
from service.games.nomic.actions.proposing import enacting, left_to_keeper
from service.games.nomic.actions.votes import conditions, strength, tally
from service.games.nomic.actions.votes.tally import (
    ADOPTED,
    AGAINST,
    ENDORSE,
    FOR,
    PRESENT,
    REJECTED,
    SIDES,
    Tally,
)
from service.games.nomic.onlooking import secret_counts
from service.games.nomic.ruleset import amending
from service.games.nomic.ruleset.in_force import forget_old_revisions
from service.games.nomic.settings import UNANIMOUS
from service.games.nomic.state import Consequences, Decision, NomicState, Payment, Proposal
from service.games.pooker.state import POINTS

SHELF = "proposals"
# How many of the latest decisions an officer can correct.
CORRECTABLE = 20
_SCORING_BASE = 291
WAITING = "WAITING ON CONDITIONS"


def count(decision: Decision) -> Tally:
    sides = conditions.resolved(decision.proposal.votes, decision.results)
    return tally.count(sides, decision.strength_of)


def _counted(state: NomicState, dealer: Dealer, decision: Decision) -> tuple[Tally, bool]:
    """The count, and whether it leaves a condition unsettled."""
    if dealer.givens and secret_counts.is_sealed(decision):
        return secret_counts.count(state, dealer.givens, decision)
    return count(decision), bool(unsettled(decision))


def decide(state: NomicState, dealer: Dealer, proposal: Proposal) -> None:
    usual = state.number("strength")
    # From version 2 on, a vote that is counted late has the strength that it would have had.
    voters = [*proposal.votes, *(state.members if state.version > 1 else ())]
    strengths = {voter: strength.of(state, dealer, voter) for voter in voters}
    decision = Decision(proposal, {v: n for v, n in strengths.items() if n != usual}, usual)
    decision.bonus = strength.explained(state)
    state.proposals.remove(proposal)
    latest = state.decisions[1 - CORRECTABLE :]
    state.decisions = [*(d for d in waiting(state) if d not in latest), *latest, decision]
    state.last_voters = len(proposal.votes)
    if must_wait(state, dealer, decision):
        _announce_wait(state, dealer, decision)
    else:
        conclude(state, dealer, decision)


def conclude(state: NomicState, dealer: Dealer, decision: Decision) -> None:
    _conclude(state, dealer, decision, None, [])


def waiting(state: NomicState) -> list[Decision]:
    """Those whose votes are closed, and whose results hang on conditions."""
    return [decision for decision in state.decisions if not decision.result]


def unsettled(decision: Decision) -> dict[str, conditions.Conditional]:
    return conditions.unsettled(decision.proposal.votes, decision.results)


def _to_come(state: NomicState) -> list[int]:
    undecided = [*state.proposals, *(decision.proposal for decision in waiting(state))]
    return [proposal.number for proposal in undecided]


def is_to_come(state: NomicState, number: int | None) -> bool:
    return number in _to_come(state)


def _note_results(state: NomicState, decision: Decision) -> None:
    """Once it is decided, a proposal that closed after it settles none of its conditions."""
    named = {vote.proposal for vote in unsettled(decision).values()}
    for other in state.decisions:
        if other is decision and decision.result:
            return
        if other.result and other.proposal.number in named:
            decision.results.setdefault(other.proposal.number, other.result)


def must_wait(state: NomicState, dealer: Dealer, decision: Decision) -> bool:
    """Whether something may yet settle a condition, and that could change the result."""
    _note_results(state, decision)
    proposal = decision.proposal
    if dealer.givens and secret_counts.is_sealed(decision):
        return secret_counts.must_wait(state, dealer.givens, proposal.number, _to_come(state))
    can_rule = not proposal.secret and powers.holders(state, "votes")
    if not any(can_rule or is_to_come(state, v.proposal) for v in unsettled(decision).values()):
        return False
    possible = conditions.possible(proposal.votes, decision.results)

    def at_extreme(*order: str) -> str:
        sides = {voter: min(some, key=order.index) for voter, some in possible.items()}
        return tally.result(proposal.terms, tally.count(sides, decision.strength_of))

    return at_extreme(FOR, PRESENT, AGAINST) != at_extreme(AGAINST, PRESENT, FOR)


def _announce_wait(state: NomicState, dealer: Dealer, decision: Decision) -> None:
    proposal, period = decision.proposal, state.period("settling period")
    assert period
    left = {} if proposal.secret else unsettled(decision)
    lines = [f"{voter} voted {conditions.shown(str(vote))}." for voter, vote in left.items()]
    if proposal.secret or any(is_to_come(state, vote.proposal) for vote in left.values()):
        lines.append("A condition on another proposal is settled when that is decided.")
    if not all(is_to_come(state, vote.proposal) for vote in left.values()):
        lines.append(powers.who_may(state, "votes"))
    lines.append(f"What is not settled in {describe_duration(period)} counts as PRESENT.")
    head = f"The vote on proposal {proposal.number} is closed, and its result hangs on conditions."
    announce(
        dealer, SHELF, proposal.number, "\n".join([head, barred_lines("\n".join(lines))]), WAITING
    )


def cannot_become(state: NomicState, decision: Decision, result: str) -> str | None:
    why = amending.cannot_restore(state, decision.consequences)
    for act in (act for act in state.acts if act.proposal == decision.proposal.number and act.edit):
        why = f"The keeper of the rules has applied it, in act {act.number}."
    if why and result != decision.result:
        return f"Proposal {decision.proposal.number} can only be undone by another. {why}"
    return None


def redecide(
    state: NomicState, dealer: Dealer, decision: Decision, cause: str, result: str | None = None
) -> None:
    """Count again, or impose a result. What was done stands if the result is the same."""
    if not decision.result and not result:
        # It still waits, and `settling.tidy` sees whether it need.
        return
    _note_results(state, decision)
    lines, (counted_, _) = [], _counted(state, dealer, decision)
    if (result or tally.result(decision.proposal.terms, counted_)) != decision.result:
        lines = enacting.take_out(state, dealer, decision.consequences, cause)
        decision.result, decision.consequences = "", Consequences()
        left_to_keeper.take_away(state, decision.proposal.number)
    _conclude(state, dealer, decision, result, lines)


def _conclude(
    state: NomicState, dealer: Dealer, decision: Decision, imposed: str | None, lines: list[str]
) -> None:
    proposal, (counted_, is_unsettled) = decision.proposal, _counted(state, dealer, decision)
    working = [*_sides(decision, counted_), tally.working(proposal.terms, counted_)]
    working[-1:-1] = [*_conditions(decision, is_unsettled), *filter(None, [decision.bonus])]
    points = Counter[str]()
    if not decision.result:
        decision.result = imposed or tally.result(proposal.terms, counted_)
        # Scored first, so that no proposal sets its own reward.
        scores = _score(state, dealer, decision, counted_)
        for payment in decision.consequences.payments:
            points[payment.member] += payment.amount if payment.currency == POINTS else 0
        if decision.result == ADOPTED:
            done, left = enacting.carry_out(state, dealer, proposal, decision.consequences)
            lines += done
            if left:
                unopposed = not (counted_.noes or imposed)
                lines += left_to_keeper.hand_over(
                    state, dealer, proposal, left, unopposed=unopposed
                )
        lines += scores
        forget_old_revisions(state)
    verb = "has" if decision.result == tally.FAILED_QUORUM else "is"
    head = f"Proposal {proposal.number} by {proposal.author} {verb} {decision.result}"
    head += ", by an officer's correction of this count." if imposed else "."
    text = "\n".join([head, barred_lines("\n".join(working + lines).rstrip())])
    void = any(line.startswith("It has NO EFFECT") for line in lines)
    waits = any(w.number == proposal.number and not w.settled for w in state.waiting)
    status = decision.result + ", NO EFFECT" * void + ", WITH THE KEEPER" * waits
    verdict = Verdict(working[-1], dict(points))
    announce(dealer, SHELF, proposal.number, text, status, verdict=verdict)


def _sides(decision: Decision, counted_: Tally) -> list[str]:
    votes = decision.proposal.votes
    if decision.proposal.secret:
        return [f"In secret: FOR {counted_.ayes}, AGAINST {counted_.noes}."]

    def named(voter: str) -> str:
        vote = votes[voter]
        endorsing = f", endorsing {vote.removeprefix(ENDORSE)}" if _endorses(vote) else ""
        return f"{voter} ({decision.strength_of(voter)}{endorsing})"

    sides = conditions.resolved(votes, decision.results)
    voters = {side: [named(voter) for voter in sides if sides[voter] == side] for side in SIDES}
    return [f"{side.upper()}: {', '.join(names)}" for side, names in voters.items() if names]


def _endorses(vote: str) -> bool:
    return vote.startswith(ENDORSE) and not conditions.conditional(vote)


def _conditions(decision: Decision, is_unsettled: bool) -> list[str]:
    votes, left = decision.proposal.votes, unsettled(decision)
    if decision.proposal.secret:
        return ["A vote whose condition is not settled counts as PRESENT."] * is_unsettled
    return [
        f"{voter} voted {conditions.shown(vote)}."
        + " That is not settled, so it counts as PRESENT." * (voter in left)
        for voter, vote in votes.items()
        if conditions.conditional(vote)
    ]


def _score(state: NomicState, dealer: Dealer, decision: Decision, counted_: Tally) -> list[str]:
    proposal, adopted = decision.proposal, decision.result == ADOPTED
    author, base = [proposal.author], max(proposal.number - _SCORING_BASE, 0)
    share = tally.rounded(base * counted_.share) if state.is_on("share points") else 0
    sum_ = f"{base} x {counted_.ayes}/{counted_.ayes + counted_.noes}, rounded"
    awards = [(author, share, sum_)]
    if adopted:
        awards.append((author, state.number("adoption points"), "for the adoption"))
    elif decision.result == REJECTED:
        awards.append((author, -state.number("defeat penalty"), "for the defeat"))
    # The ledger is public, and would give a secret vote away.
    if adopted and proposal.terms.threshold != UNANIMOUS and not proposal.secret:
        sides = conditions.resolved(proposal.votes, decision.results)
        dissenters = [voter for voter, side in sides.items() if side == AGAINST]
        awards.append((dissenters, state.number("dissent points"), "for dissent"))
    lines = []
    for names, points, why in (award for award in awards if award[0] and award[1]):
        for name in names:
            decision.consequences.payments.append(payment := Payment(name, points, POINTS))
            pay(dealer, payment, "score", f"Proposal {proposal.number}")
        verb = "gain" if points > 0 else "lose"
        verb = f"each {verb}" if len(names) > 1 else f"{verb}s"
        lines.append(f"{listing(names)} {verb} {counted(abs(points), 'point')}: {why}.")
    return lines
