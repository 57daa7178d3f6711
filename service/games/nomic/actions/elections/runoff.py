"""Count ranked ballots by instant runoff, and show the working."""

from collections.abc import Callable, Sequence

from service.engine import listing

# A voter's candidates, the favourite first, and the voter's strength.
Ballot = tuple[Sequence[str], int]


def totals_of(running: Sequence[str], ballots: Sequence[Ballot]) -> dict[str, int]:
    totals = dict.fromkeys(running, 0)
    for ranking, strength in ballots:
        if choice := next((name for name in ranking if name in totals), None):
            totals[choice] += strength
    return totals


def count(
    candidates: Sequence[str],
    ballots: Sequence[Ballot],
    draw: Callable[[Sequence[str]], tuple[str, str]],
    add_up: Callable[[Sequence[str], Sequence[Ballot]], dict[str, int]] = totals_of,
) -> tuple[str | None, list[str]]:
    """The winner, if any vote counts, and the working. `draw` gives who is out by lot, and how."""
    running, rounds, working = list(candidates), list[dict[str, int]](), list[str]()
    while True:
        rounds.append(totals := add_up(running, ballots))
        order, cast = sorted(running, key=lambda name: -totals[name]), sum(totals.values())
        working.append(f"Round {len(rounds)}: {', '.join(f'{n} {totals[n]}' for n in order)}.")
        if not cast:
            return None, [*working, "No vote counts for any candidate."]
        if 2 * totals[order[0]] > cast:
            return order[0], [*working, f"{order[0]} has more than half of {cast}."]
        if out := [name for name in running if not totals[name]]:
            working.append(f"Out, with no votes: {listing(out)}.")
        else:
            last, why = _last(running, rounds, draw)
            out = [last]
            working.append(f"{last} is out, {why}.")
        running = [name for name in running if name not in out]


def _last(
    running: Sequence[str],
    rounds: Sequence[dict[str, int]],
    draw: Callable[[Sequence[str]], tuple[str, str]],
) -> tuple[str, str]:
    tied = list(running)
    for number, totals in reversed(list(enumerate(rounds, start=1))):
        least = min(totals[name] for name in tied)
        if len(tied := [name for name in tied if totals[name] == least]) == 1:
            is_now = number == len(rounds)
            return tied[0], "with the fewest" if is_now else f"tied but behind in round {number}"
    return draw(tied)
