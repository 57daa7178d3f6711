"""Enact, amend, repeal and transmute. Each revision is filed as what it changes of the last."""

from collections.abc import Iterable, Mapping, Sequence

from service.engine import Dealer
from service.games.nomic.ruleset.drafts import OF_RULES, Change
from service.games.nomic.ruleset.history import SHELF
from service.games.nomic.ruleset.text import Rule
from service.games.nomic.state import Consequences, NomicState

MAX_RULES = 5000
_REPORTED = 100
_DONE = {"enact": "enacted", "amend": "amended", "repeal": "repealed", "transmute": "transmuted"}


def found(state: NomicState, dealer: Dealer, rules: Iterable[Rule]) -> None:
    for rule in rules:
        _put(state, rule.number, stamp := dealer.number("stamp"), mutable=rule.mutable)
        dealer.file(SHELF, rule.number, stamp=stamp, how="founded", cause="", **vars(rule))


def _put(state: NomicState, number: int, stamp: int, *, mutable: bool) -> None:
    state.rules[number], state.highest_rule = stamp, max(state.highest_rule, number)
    state.immutable += [] if mutable else [number]


def _take(state: NomicState, number: int) -> int:
    state.immutable = [other for other in state.immutable if other != number]
    return state.rules.pop(number)


def bases(state: NomicState, changes: Sequence[Change]) -> dict[int, int]:
    return {change.rule: state.rules[change.rule] for change in changes if change.rule}


def conflict(state: NomicState, stamps: Mapping[int, int]) -> str | None:
    """Which of these rules is no longer as it was."""
    for number, stamp in stamps.items():
        if state.rules.get(number) != stamp:
            fate = "has been changed" if number in state.rules else "is gone, or renumbered,"
            return f"Rule {number} {fate} since."
    return None


def obstacle(state: NomicState, changes: Sequence[Change]) -> str | None:
    """Why these changes can't be made, one after the other, to the rules as they stand."""
    changes = [change for change in changes if change.kind in OF_RULES]
    if len(changes) > 1 and state.is_on("renumbering"):
        return "Here a changed rule takes its proposal's number, so a proposal changes one rule."
    gone, immutable, total = set[int](), set(state.immutable), len(state.rules)
    for change in changes:
        if change.kind == "enact":
            total += 1
        elif change.rule not in state.rules or change.rule in gone:
            return f"There is no rule {change.rule}."
        elif change.kind == "transmute":
            immutable ^= {change.rule}
        elif change.rule in immutable:
            return f"Rule {change.rule} is immutable. It must be transmuted first."
        elif change.kind == "repeal":
            gone.add(change.rule)
    return _beyond_bounds(state, total - len(gone), total - len(gone) - len(immutable))


def _beyond_bounds(state: NomicState, total: int, mutable: int) -> str | None:
    now, most = len(state.rules) - len(state.immutable), state.number("mutable rules")
    if total > MAX_RULES:
        return f"A ruleset holds at most {MAX_RULES:,} rules."
    # A ruleset that was moved in above the limit can still be amended, and made smaller.
    if most and mutable > max(most, now):
        return f"There may be at most {most} mutable rules."
    return "There must be at least one mutable rule." if most and now and not mutable else None


def needs_unanimity(state: NomicState, changes: Sequence[Change]) -> bool:
    return any(change.kind == "transmute" and change.rule in state.immutable for change in changes)


def revise(
    state: NomicState, dealer: Dealer, change: Change, proposal: int, cause: str, done: Consequences
) -> str:
    """Returns what was done, in words."""
    old, how = change.rule, _DONE[change.kind]
    mutable = (old not in state.immutable) != (change.kind == "transmute")
    if old and old not in done.after:
        done.before[old] = state.rules[old]
        done.were_immutable += [old] if old in state.immutable else []
    done.after.pop(old, None)
    number = old or state.highest_rule + 1
    if state.is_on("renumbering") and change.kind != "repeal" and proposal not in state.rules:
        number = proposal
    facts: dict[str, object] = {"of": _take(state, old)} if old else {"title": ""}
    facts |= {name: text for name, text in (("title", change.title), ("text", change.text)) if text}
    stamp = dealer.number("stamp")
    if change.kind != "repeal":
        _put(state, number, stamp, mutable=mutable)
        done.after[number] = stamp
    done.enacted += [] if old else [number]
    facts |= {"number": number, "mutable": mutable, "how": how, "cause": cause}
    dealer.file(SHELF, number, stamp=stamp, **facts)
    how = f"made {'' if mutable else 'im'}mutable" if change.kind == "transmute" else how
    renumbered = f", and is now rule {number}" if old and number != old else ""
    return noted(state, f"Rule {old or number} is {how}{renumbered}", cause)


def restore(state: NomicState, dealer: Dealer, done: Consequences, cause: str) -> list[str]:
    """Take a decision's revisions back. The caller has made sure that none has a `conflict`."""
    lines = []
    for number in done.after:
        stamp = _take(state, number)
        if number in done.enacted:
            dealer.file(SHELF, number, of=stamp, how="repealed", cause=cause)
            lines.append(noted(state, f"Rule {number} is struck out", cause))
    for number, stamp in done.before.items():
        _put(state, number, stamp, mutable=number not in done.were_immutable)
        dealer.file(SHELF, number, of=stamp, how="restored", cause=cause)
        lines.append(noted(state, f"Rule {number} is restored", cause))
    return lines


def noted(state: NomicState, what: str, cause: str) -> str:
    """The sentence for a change, which the next report will repeat."""
    if len(state.changed) < _REPORTED:
        state.changed.append(f"{what} ({cause}).")
    elif len(state.changed) == _REPORTED:
        state.changed.append("More have changed than a report can list.")
    return f"{what}."
