"""The ruleset at any date, and each rule's past, rebuilt from the revisions in the archive."""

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


def lives(archive: Archive, until: str = "") -> list[list[Revision]]:
    """Each rule's revisions, oldest first. `until` is a time or a date, as the log writes it."""
    every: list[list[Revision]] = []
    by_number: dict[int, list[Revision]] = {}
    for paper in archive.papers(SHELF):
        if until and paper.at[: len(until)] > until:
            break
        facts = dict(paper.facts)
        was, back = facts.pop("was", None), facts.pop("back", 1)
        if was is None:
            every.append(life := [Revision(**facts, at=paper.at)])
        else:
            # A paper holds only what has changed. A restoration starts from further back.
            life = by_number[was]
            life.append(replace(life[-back], **facts, at=paper.at))
        by_number[life[-1].number] = life
    return every


def in_force(archive: Archive, until: str = "") -> dict[int, Revision]:
    latest = [life[-1] for life in lives(archive, until) if life[-1].how != "repealed"]
    return {rule.number: rule for rule in sorted(latest, key=lambda rule: rule.number)}
