"""The ruleset at any date, and each rule's past, rebuilt from the revisions in the archive."""

from collections.abc import Collection
from dataclasses import dataclass, replace

from service.engine import Archive

SHELF = "rules"


@dataclass(frozen=True)
class Revision:
    """A rule as one change left it."""

    number: int
    title: str
    text: str
    mutable: bool
    # founded, enacted, amended, transmuted, repealed or restored
    how: str
    # Such as "proposal 301 by north".
    cause: str
    at: str
    # Counts all revisions of all rules. A restored rule has its old stamp again.
    stamp: int = 0


def lives(archive: Archive, until: str = "") -> list[list[Revision]]:
    """Each rule's revisions, oldest first. `until` is a time or a date, as the log writes it."""
    every: list[list[Revision]] = []
    stamped: dict[int, tuple[list[Revision], Revision]] = {}
    for paper in archive.papers(SHELF):
        if until and paper.at[: len(until)] > until:
            break
        facts = dict(paper.facts)
        stamp, earlier = facts.get("stamp"), facts.pop("of", None)
        if earlier is None:
            every.append(life := [Revision(**facts, at=paper.at)])
        else:
            # A paper holds only what it changes of an earlier revision.
            life, revision = stamped[earlier]
            life.append(replace(revision, **facts, at=paper.at))
        if stamp:
            stamped[stamp] = life, life[-1]
    return every


def text_at(archive: Archive, stamps: Collection[int]) -> dict[int, str]:
    every = (revision for life in (lives(archive) if stamps else ()) for revision in life)
    return {revision.stamp: revision.text for revision in every if revision.stamp in stamps}


def in_force(archive: Archive, until: str = "") -> dict[int, Revision]:
    latest = [life[-1] for life in lives(archive, until) if life[-1].how != "repealed"]
    return {rule.number: rule for rule in sorted(latest, key=lambda rule: rule.number)}
