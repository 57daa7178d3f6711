"""Proposing and withdrawing."""

from collections.abc import Collection, Iterator
from dataclasses import KW_ONLY, dataclass
from functools import partial
from typing import Any

from service.engine import Command, Dealer, Dice, Move, Passage, Worded, barred_lines
from service.games.nomic.actions.builders import Handlers, about, action, announce, find
from service.games.nomic.actions.mending.undoing import Fact, Key
from service.games.nomic.actions.office.powers import CLERK
from service.games.nomic.actions.proposing import enacting
from service.games.nomic.actions.votes import tally
from service.games.nomic.actions.votes.decisions import SHELF
from service.games.nomic.ruleset import amending, diffs, drafts
from service.games.nomic.ruleset.drafts import Draft
from service.games.nomic.ruleset.edits import amended
from service.games.nomic.ruleset.in_force import rule_of
from service.games.nomic.ruleset.rule import Rule
from service.games.nomic.settings import UNANIMOUS
from service.games.nomic.state import NomicState, Proposal, Undo

MAX_OPEN, MAX_OPEN_EACH = 100, 20


@dataclass(frozen=True)
class DraftSlot(Passage):
    _: KW_ONLY
    # The offices that there are, whose names are nobody's own words.
    offices: Collection[str] = ()

    def holds_own_words(self, value: Any) -> bool:
        return drafts.holds_own_words(value, self.offices)

    def settle(self, found: str) -> Any:
        return drafts.read(super().settle(found))

    def write(self, value: Any) -> str:
        return drafts.write(value)

    def sample(self, dice: Dice) -> Any:
        return drafts.read(self.example)

    def every(self) -> list[Any]:
        return [drafts.read(self.example)]


def propose_command(state: NomicState, dealer: Dealer, seat: str, **flags: Any) -> Command:
    def check(changes: Draft) -> str | None:
        if changes.index and state.is_on("plain votes"):
            return "Proposals have no adoption index here."
        return enacting.obstacle(state, dealer, changes.changes, changes.index)

    own = sum(proposal.author == seat for proposal in state.proposals)
    if own >= MAX_OPEN_EACH or len(state.proposals) >= MAX_OPEN:
        flags["barred"] = f"{MAX_OPEN} proposals may be open at once, and {MAX_OPEN_EACH} of yours."
    mutable = [number for number in state.rules if number not in state.immutable][:1]
    crowded = len(state.rules) - len(state.immutable) >= (state.number("mutable rules") or 10**9)
    first = f"amend {mutable[0]}" if crowded else "enact"
    return action(
        "propose",
        Worded(
            'Put a change to the vote: "enact: TEXT", "amend N: TEXT", "repeal N" and more.',
            tapped="Put a change to the vote.",
        ),
        [
            DraftSlot(
                "changes",
                example=f"{first}: Be kind to newcomers.",
                most=drafts.MAX_DRAFT,
                offices=[CLERK, *state.officers],
            )
        ],
        check=check,
        minor=False,
        previewed=True,
        daily=50,
        **flags,
    )


def commands(state: NomicState, dealer: Dealer, seat: str) -> Iterator[Command]:
    turn = state.turn
    if not turn:
        yield propose_command(state, dealer, seat)
    elif turn.mover != seat or turn.proposal:
        waiting = f"proposal {turn.proposal} is open" if turn.proposal else f"{turn.mover} is next"
        yield propose_command(
            state, dealer, seat, barred=f"Members propose in turn, and {waiting}."
        )
    own = [proposal for proposal in state.proposals if proposal.author == seat]
    yield about("withdraw proposal", "Take it back, and end its vote.", "proposal", own, "of yours")


def amends(state: NomicState, dealer: Dealer, draft: Draft) -> list[list[object]]:
    """For the archive's diffs: each rule that it amends, that rule's stamp, and its new text."""
    if state.version == 1:
        whole = (change for change in draft.changes if change.kind == "amend")
        return [[int(change.rule), state.rules[change.rule], change.text] for change in whole]
    rules: dict[str, Rule] = {}
    for change in (change for change in draft.changes if change.kind in drafts.AMENDMENTS):
        old = rules.get(change.rule) or rule_of(state, dealer, change.rule)
        rules[change.rule] = amended(old, change)
    return [[label, state.rules[label], rule.text] for label, rule in rules.items()]


def _propose(state: NomicState, dealer: Dealer, move: Move) -> list[Undo]:
    draft, number = move["changes"], dealer.number("proposal")
    strict = amending.needs_unanimity(state, draft.changes)
    terms = tally.Terms(
        quorum=tally.quorum(state.settings["quorum"], state.last_voters, len(state.members)),
        threshold=UNANIMOUS if strict else state.settings["threshold"],
        index=draft.index,
    )
    bases, secret = amending.bases(state, draft.changes), state.is_on("secret votes")
    state.proposals.append(Proposal(number, move.seat, draft, terms, bases, secret))
    if state.turn:
        state.turn.proposal = number
    needs = f"It needs {terms}.{' The vote is secret.' * secret}"
    amended_rules = amends(state, dealer, draft)
    if state.version == 1:
        hint = f'\nTo see just what it changes, send "proposal {number}".' * bool(amended_rules)
        body = f"{drafts.spell_out(draft.changes)}\n\n{needs}{hint}"
    else:
        body = f"{diffs.described(draft.changes, partial(rule_of, state, dealer))}\n\n{needs}"
    text = f"Proposal {number} by {move.seat}: {drafts.title_of(draft)}\n{barred_lines(body)}"
    announce(dealer, SHELF, number, text, "OPEN", amends=amended_rules)
    return [_PROPOSAL.changed(state, "", number)]


def _is_open(state: NomicState, key: Key) -> str | None:
    return "open" if any(str(proposal.number) == key[0] for proposal in state.proposals) else None


def _strike(state: NomicState, dealer: Dealer, key: Key, value: str, cause: str) -> None:
    state.proposals.remove(find(state.proposals, number := int(key[0])))
    announce(dealer, SHELF, number, f"Proposal {number} is struck out by {cause}.", "STRUCK OUT")
    if state.turn and state.turn.proposal == number:
        state.turn.proposal = None


_PROPOSAL = Fact("proposal", _is_open, _strike)


def _withdraw(state: NomicState, dealer: Dealer, move: Move) -> None:
    number = move["proposal"]
    state.proposals.remove(find(state.proposals, number))
    announce(dealer, SHELF, number, f"{move.seat} withdraws proposal {number}.", "WITHDRAWN")
    # An author may mend a slip once. A second withdrawal ends the turn, so nobody can stall.
    if (turn := state.turn) and turn.proposal == number and not turn.has_withdrawn:
        turn.proposal, turn.has_withdrawn = None, True


HANDLERS: Handlers = {"propose": _propose, "withdraw proposal": _withdraw}
