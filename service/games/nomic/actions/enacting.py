"""Carry out an adopted proposal, whole or not at all, and take it back after a correction."""

from collections.abc import Sequence

from service.engine import Dealer, listing
from service.games.nomic.actions import pooker
from service.games.nomic.actions.currencies import (
    MAX_CURRENCIES,
    currencies,
    pay,
    sum_of,
    take_back,
)
from service.games.nomic.ruleset import amending
from service.games.nomic.ruleset.drafts import ALL, OF_RULES, Change
from service.games.nomic.state import Consequences, NomicState, Payment, Proposal

MAX_OFFICES = 50
SETTINGS_SHELF = "settings"
# As the strength of a change, it puts a member back to the usual one.
_USUAL = -1


def obstacle(state: NomicState, dealer: Dealer, changes: Sequence[Change]) -> str | None:
    """Why these changes could not take effect now. Leaving is no way to escape them."""
    known, offices = currencies(dealer), [*map(str.casefold, state.officers)]
    for change in changes:
        everyone = change.member == ALL and change.kind in ("grant", "revoke")
        if change.member and not everyone and change.member not in dealer.seats:
            return f"{change.member} is not a member."
        if change.kind == "create" and _singular(change.name) in map(_singular, known):
            return f"The currency {change.name}, or one typed like it, exists already."
        if change.kind in ("grant", "revoke") and change.name not in known:
            return f'There is no currency "{change.name}", only {listing(known)}.'
        known += [change.name] if change.kind == "create" else []
        offices += [change.name.casefold()] if change.kind == "appoint" else []
    if len(known) > MAX_CURRENCIES + 1 or len(set(offices)) > MAX_OFFICES:
        return (
            f"There may be {MAX_CURRENCIES} currencies besides points, and {MAX_OFFICES} offices."
        )
    return amending.obstacle(state, changes)


def _singular(currency: str) -> str:
    return currency.removesuffix("s")


def carry_out(
    state: NomicState, dealer: Dealer, proposal: Proposal, done: Consequences
) -> list[str]:
    """Returns what was done, a line for each change."""
    changes = proposal.draft.changes
    if why := amending.conflict(state, proposal.bases) or obstacle(state, dealer, changes):
        return [f"It has NO EFFECT, and must be proposed anew. {why}"]
    cause, lines = f"proposal {proposal.number} by {proposal.author}", []
    for change in changes:
        if change.kind in OF_RULES:
            lines.append(amending.revise(state, dealer, change, proposal.number, cause, done))
        elif change.kind in ("grant", "revoke"):
            lines.append(_move_assets(state, dealer, change, proposal.number, done))
        else:
            done.inverses[:0] = _inverse(state, change)
            lines.append(adjust(state, dealer, change, cause))
    return lines


def take_out(state: NomicState, dealer: Dealer, done: Consequences, cause: str) -> list[str]:
    """A currency that was created stays, since members may hold it by now."""
    lines = amending.restore(state, dealer, done, cause)
    lines += [adjust(state, dealer, change, cause) for change in done.inverses]
    for payment in done.payments:
        take_back(dealer, payment, cause.capitalize())
    return lines + (["What it paid and took is reversed."] if done.payments else [])


def _move_assets(
    state: NomicState, dealer: Dealer, change: Change, number: int, done: Consequences
) -> str:
    everyone = state.members if change.kind == "grant" else dealer.seats
    for name in everyone if change.member == ALL else [change.member]:
        held = max(dealer.balance(name, change.name), 0)
        amount = change.amount if change.kind == "grant" else -min(change.amount, held)
        done.payments.append(Payment(name, amount, change.name))
        pay(dealer, done.payments[-1], change.kind, f"Proposal {number}")
    who, what = change.member.replace(ALL, "Each member"), sum_of(change.amount, change.name)
    return f"{who} gets {what}." if change.kind == "grant" else f"{who} loses up to {what}."


def office_named(state: NomicState, typed: str) -> str:
    offices = (o for o in (pooker.OFFICE, *state.officers) if o.casefold() == typed.casefold())
    return next(offices, typed[0].upper() + typed[1:])


def _inverse(state: NomicState, change: Change) -> list[Change]:
    if change.kind == "set":
        return [Change("set", name=change.name, value=state.settings[change.name])]
    if change.kind == "weigh":
        own = state.strengths.get(change.member, _USUAL)
        return [Change("weigh", member=change.member, amount=own)]
    if change.kind in ("appoint", "vacate"):
        holder = state.officers.get(office_named(state, change.name))
        back = [Change("appoint", name=change.name, member=holder)] if holder else []
        return [Change("vacate", name=change.name), *back]
    return []


def adjust(state: NomicState, dealer: Dealer, change: Change, cause: str) -> str:
    """Change the machinery. Returns what was done, in words."""
    name, member = change.name, change.member
    if change.kind == "set":
        state.settings[name] = change.value
        state.relaxes = state.relaxes and name != "threshold"
        dealer.file(SETTINGS_SHELF, name, value=change.value, cause=cause)
        return amending.noted(state, f'The setting "{name}" is now {change.value}', cause)
    if change.kind == "weigh":
        state.strengths[member] = change.amount
        state.strengths = {name: own for name, own in state.strengths.items() if own != _USUAL}
        return f"The vote of {member} has strength {state.strength_of(member)}."
    if change.kind == "create":
        dealer.books.currencies.append(name)
        return f"There is a new currency, {name}."
    if change.kind == "appoint" and member not in state.members:
        return f"{member} has left, and is not appointed."
    if change.kind == "appoint":
        state.officers[office_named(state, name)] = member
        return f"{member} is the {office_named(state, name)}."
    if change.kind == "vacate":
        state.officers.pop(office := office_named(state, name), None)
        return f"The office of {office} is vacant."
    return "Its resolution is for the members and officers to carry out."
