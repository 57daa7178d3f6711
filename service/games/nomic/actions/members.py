"""Joining, leaving, and going inactive."""

from collections.abc import Iterator

from service.engine import EVERYONE, Command, Dealer, Givens, Move, Refusal, listing
from service.games.nomic.actions import intents
from service.games.nomic.actions.builders import Handlers, action
from service.games.nomic.actions.currencies import pay
from service.games.nomic.actions.elections import stages
from service.games.nomic.actions.office import offices
from service.games.nomic.state import Member, NomicState, Payment
from service.games.pooker.state import POINTS

HEARD = "that a member was active, by a sealed entry"


def admit(state: NomicState, dealer: Dealer, seat: str, *, returning: bool = False) -> None:
    """A member who returns finds their balances as they left them, debts included."""
    state.members[seat] = Member(since=dealer.next_number("proposal"), heard=state.report)
    names = [name for name in state.unclaimed if name.casefold() == seat.casefold()]
    start = {} if returning else {POINTS: state.number("starting points")}
    for currency, amount in (state.unclaimed.pop(names[0]) if names else start).items():
        pay(dealer, Payment(seat, amount, currency), "deal", "Opening balance")
    offices.welcome(state, dealer, seat)


def dismiss(state: NomicState, dealer: Dealer, seat: str) -> None:
    """Votes already cast, and proposals already made, stand."""
    del state.members[seat]
    for office in offices.held_by(state, seat):
        dealer.tell(offices.vacate(state, dealer, office, "leaves the nomic"), to=EVERYONE)
    stages.strike(state, dealer, seat)
    intents.drop_those_of(state, dealer, seat)


def hear(state: NomicState, dealer: Dealer, seat: str) -> None:
    member = state.members[seat]
    if not member.active:
        dealer.tell(f"{seat} is active again.", to=EVERYONE)
    member.active, member.heard = True, state.report


def retire_the_silent(state: NomicState, dealer: Dealer) -> None:
    """At each report. Whoever has said nothing since enough earlier ones goes inactive."""
    most = state.number("silence")
    silent = [n for n in state.active if most and state.report - state.members[n].heard >= most]
    if dealer.givens and silent:
        silent = _given_silent(state, dealer.givens, silent)
    for name in silent:
        state.members[name].active = False
    if silent:
        dealer.tell(f"Inactive after long silence: {listing(silent)}.", to=EVERYONE)
        dealer.tell("Anything that you do or say makes you active again.", to=silent, urgent=True)


def unheard(report: int) -> str:
    """An onlooker's mark for a sealed entry, which any member may have made."""
    return f"sealed in report {report}"


def _given_silent(state: NomicState, givens: Givens, in_public: list[str]) -> list[str]:
    """Of those who were silent in public, each sealed entry since may have kept one active."""
    reports = range(state.report, max(state.report - state.number("silence"), 0), -1)
    if not (sealed := sum(givens.marked(unheard(report)) for report in reports)):
        return in_public
    givens.require("who goes inactive depends on who made the sealed entries")
    named = givens.get("silent", list[str]) or []
    if len(spared := [name for name in in_public if name not in named]) > sealed:
        raise Refusal(f"Too few entries are sealed to have kept {listing(spared)} active.")
    for name in spared:
        givens.trust(HEARD, name)
    return [name for name in in_public if name in named]


def commands(state: NomicState, dealer: Dealer, seat: str) -> Iterator[Command]:
    active = state.members[seat].active
    yield action(
        "go inactive",
        "Be skipped in turns, votes and judging, until you next act.",
        barred=None if active else "You are inactive already.",
    )
    barred = "You are active already." if active else None
    yield action("go active", "Take part again.", barred=barred, minor=False)


def _go_inactive(state: NomicState, dealer: Dealer, move: Move) -> None:
    state.members[move.seat].active = False
    dealer.tell(f"{move.seat} goes inactive.", to=EVERYONE)


HANDLERS: Handlers = {
    "go inactive": _go_inactive,
    "go active": lambda state, dealer, move: hear(state, dealer, move.seat),
}
