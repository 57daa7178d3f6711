"""A closed vote that hangs on conditions waits for an officer, or for another proposal's result."""

from collections.abc import Iterator
from functools import partial

from service.engine import Ask, Choice, Command, Dealer, Move, listing
from service.games.nomic.actions.builders import (
    Handlers,
    about,
    reason_slot,
    since_version_2,
    timer,
)
from service.games.nomic.actions.office import officers, powers
from service.games.nomic.actions.votes import conditions, corrections, decisions
from service.games.nomic.actions.votes.tally import PRESENT
from service.games.nomic.state import Decision, NomicState

POWER = "votes"


def _decision(state: NomicState, number: int) -> Decision:
    return next(decision for decision in state.decisions if decision.proposal.number == number)


def tidy(state: NomicState, dealer: Dealer) -> None:
    """One result may settle a condition on another proposal, and that one's on a third."""
    must_wait = partial(decisions.must_wait, state, dealer)
    while ready := [decision for decision in decisions.waiting(state) if not must_wait(decision)]:
        decisions.conclude(state, dealer, ready[0])


def timers(state: NomicState) -> Iterator[Ask]:
    for number in (decision.proposal.number for decision in decisions.waiting(state)):
        prompt = f"Unsettled votes on {number} count as PRESENT"
        yield timer("end settling", number, prompt, state.period("settling period"))


def owed(state: NomicState) -> str | None:
    waiting = {
        str(decision.proposal.number): voter
        for decision in decisions.waiting(state)
        for voter, vote in decisions.unsettled(decision).items()
        if not decision.proposal.secret and not decisions.is_to_come(state, vote.proposal)
    }
    if not waiting:
        return None
    number, voter = next(iter(waiting.items()))
    how = f'"settle {number} for {voter} as true because ...", or as false or unclear'
    return f"Settle the conditional votes on proposal {listing(waiting)}: {how}."


def _vote(decision: Decision, voter: str, truth: str) -> str:
    vote = decisions.unsettled(decision)[voter]
    return {"true": vote.then, "false": vote.otherwise}.get(truth, PRESENT)


def commands(state: NomicState, dealer: Dealer, seat: str) -> Iterator[Command]:
    def check(proposal: int, name: str, truth: str, reason: str) -> str | None:
        if name not in (voters := decisions.unsettled(decision := _decision(state, proposal))):
            return f"On {proposal}, the unsettled votes are those of {listing(voters)}."
        return corrections.obstacle(state, proposal, name, _vote(decision, name, truth))

    # One that is decided was counted with those votes as PRESENT, and can be counted again.
    ours = [d for d in state.decisions[::-1] if not d.proposal.secret and decisions.unsettled(d)]
    voters = [voter for decision in ours for voter in decisions.unsettled(decision)]
    command = about(
        "settle",
        "Rule on the condition of a member's vote.",
        *("proposal", [decision.proposal for decision in ours], "with a condition to settle"),
        Choice("name", voters, dealer.seat_names, "{} has no vote to settle.", lead="for"),
        Choice("truth", ("true", "false", "unclear"), lead="as"),
        reason_slot(),
        check=check,
        cues=("condition", "conditional", "evaluate"),
        minor=False,
    )
    yield since_version_2(state, powers.needing(state, seat, POWER, command))


def _settle(state: NomicState, dealer: Dealer, move: Move) -> None:
    number, voter, truth = move["proposal"], move["name"], move["truth"]
    decision = _decision(state, number)
    cast, vote = conditions.shown(decision.proposal.votes[voter]), _vote(decision, voter, truth)
    details = f"The vote: {cast}.\nIt counts as {conditions.shown(vote)}.\nReason: {move['reason']}"
    deed = f"rules the condition of {voter} on proposal {number} {truth}"
    act = officers.minute(state, dealer, move, deed, details)
    text = f"In act {act.number}, {move.seat} {deed}."
    dealer.file(decisions.SHELF, number, text=text, status=decision.result or decisions.WAITING)
    act.correction = corrections.make(state, dealer, number, voter, vote, f"act {act.number}")


def _end(state: NomicState, dealer: Dealer, move: Move) -> None:
    decisions.conclude(state, dealer, _decision(state, move["number"]))


HANDLERS: Handlers = {"settle": _settle, "end settling": _end}
