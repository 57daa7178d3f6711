"""Read what a replay must be given out of what everyone was told.

Stored tables keep the words of the release that wrote them, so no wording may be dropped here.
"""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from service.engine import BANK, PublicRecord
from service.games.nomic.actions import cases
from service.games.nomic.actions.elections import stages
from service.games.nomic.actions.votes import decisions
from service.games.nomic.ruleset import history

_NAME = r"([^\s:]+)"
_END = r"\.(?: \(Action \d+\))?\Z"
_JUDGE = re.compile(rf"Case (\d+): It is assigned to {_NAME}\.\Z")
_SILENT = re.compile(r"Inactive after long silence: (.+)\.\Z")
_ACTIVE = re.compile(rf"{_NAME} is active again\.\Z")
_DECIDED = re.compile(rf"Proposal (\d+) by {_NAME} (?:is ADOPTED|is REJECTED|has FAILED QUORUM)")
_IN_SECRET = re.compile(r".*\n\| In secret: FOR (\d+), AGAINST (\d+)\.\n(\| A vote whose)?")
_WAITS = re.compile(r"The vote on proposal (\d+) is closed, .*\n\| A condition on another")
_ELECTED = re.compile(r"Election (\d+), for .* is elected\.\n(\| \d+ members? voted, in secret)?")
_ROUND = re.compile(r"^\| Round \d+: (.+)\.$", re.MULTILINE)
_SECRET_VOTE = re.compile(rf"{_NAME} has voted on proposal (\d+)\.\Z")
_SECRET_BALLOT = re.compile(rf"{_NAME} has voted in the election for (.+)\.\Z")
# Each with the command that it tells of.
_OPEN_VOTES = {
    re.compile(rf"{_NAME} votes (FOR|AGAINST|PRESENT) on proposal (\d+){_END}"): "vote {} {}",
    re.compile(rf"{_NAME} endorses {_NAME} on proposal (\d+){_END}"): "endorse {} on {}",
    re.compile(rf"{_NAME} votes on proposal (\d+): (.+){_END}"): "vote on {}: {}",
    re.compile(rf"{_NAME} votes for (?>(.+?) in the election for )(.+){_END}"): "elect {} as {}",
}

Given = tuple[str, Any]


def givens(record: PublicRecord, *, sealed: bool) -> dict[str, Any]:
    announced = _announced(record)
    found = dict(_of_results(announced))
    for text in announced:
        if judge := _JUDGE.match(text):
            found[f"judge {judge[1]}"] = judge[2]
    for text in record.told:
        if silent := _SILENT.match(text):
            found["silent"] = re.split(", | and ", silent[1])
        found.update(_of_a_sealed_move(text) if sealed else ())
    # Only a Trade in Pooker pays a fee to anyone but the Bank.
    if traders := [t.source for t in record.transfers if t.kind == "fee" and t.target != BANK]:
        found["trade"] = traders
    return found


def _announced(record: PublicRecord) -> Sequence[str]:
    """What a rollback causes is filed and not told. An old table's papers may not be at hand."""
    shelves = (cases.SHELF, decisions.SHELF, stages.SHELF)
    filed = [str(paper.facts.get("text")) for paper in record.papers if paper.shelf in shelves]
    return filed or record.told


def _of_results(announced: Sequence[str]) -> Iterator[Given]:
    after: dict[str, int] = {}
    for text in announced:
        if decided := _DECIDED.match(text):
            if count := _IN_SECRET.match(text):
                sides = {"ayes": int(count[1]), "noes": int(count[2])}
                unsettled = {"unsettled": True} if count[3] else {}
                yield f"count {decided[1]}", sides | unsettled | after
            after = {"after": int(decided[1])}
        elif waits := _WAITS.match(text):
            yield f"wait {waits[1]}", True
        elif (elected := _ELECTED.match(text)) and elected[2]:
            rounds = [re.findall(r"(?<!\S)(\S+) (\d+)", totals) for totals in _ROUND.findall(text)]
            yield f"rounds {elected[1]}", [[[name, int(n)] for name, n in r] for r in rounds]


def _of_a_sealed_move(text: str) -> Iterator[Given]:
    if active := _ACTIVE.match(text):
        yield "active", active[1]
    elif vote := _SECRET_VOTE.match(text):
        yield "secret vote", [vote[1], int(vote[2])]
    elif ballot := _SECRET_BALLOT.match(text):
        yield "secret ballot", [ballot[1], ballot[2]]
    elif cast := _open_vote(text):
        yield "open vote", cast


def _open_vote(text: str) -> list[str] | None:
    """The voter, and their command."""
    for pattern, command in _OPEN_VOTES.items():
        if found := pattern.match(text):
            return [found[1], command.format(*found.groups()[1:])]
    return None


def deeds(record: PublicRecord) -> Iterator[str]:
    yield from ("public ballot" for text in record.told if _open_vote(text))
    announced = _announced(record)
    yield from ("decision" for text in announced if _DECIDED.match(text) or _ELECTED.match(text))
    for paper in record.papers:
        if paper.shelf == history.SHELF and paper.facts["how"] not in ("founded", *history.NOTES):
            yield "rule change"
