"""Replay what is public in the export of a running game, and hold the site's claims to it."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain as chained
from itertools import islice, pairwise, zip_longest
from typing import Any, BinaryIO, cast

from service.audit import chain, rolls
from service.audit.findings import Findings, books_in_words
from service.audit.logfile import BadLog, Line, read_log
from service.audit.public import public_field
from service.audit.public_replay import PublicReplay, sealed_body
from service.audit.replay import Entry, Opening, Past
from service.audit.rollback import undone
from service.engine import (
    EVERYONE,
    Archive,
    Givens,
    Onlooker,
    Paper,
    PublicRecord,
    Refusal,
    counted,
    listing,
)
from service.engine.dice import Roll
from service.engine.givens import Unknown
from service.engine.match import Match
from service.games import find_game

_CLAIMS = {
    "transfers": "the site's ledger",
    "papers": "the site's archive",
    "filed": "the hash of the site's archive",
    "given": "what the site gives the replay",
}


@dataclass(frozen=True)
class _Step:
    line: Line
    # Those that it made, which may stand in the next entry, and the commitment to the first.
    rolls: list[Roll]
    commitment: str

    @property
    def public(self) -> dict[str, Any]:
        return self.line.public or {}

    def body(self) -> chain.Body:
        return self.line.body() or sealed_body(self.line.seq, self.public)


@dataclass
class _Archive:
    """The replay's papers, on the shelves that a verdict reads. It has no search."""

    filed: list[tuple[int, Paper]] = field(default_factory=list)
    undone: Sequence[range] = ()

    def papers(self, shelf: str, name: str | None = None) -> Sequence[Paper]:
        standing = (p for seq, p in self.filed if not any(seq in gap for gap in self.undone))
        return [paper for paper in standing if paper.shelf == shelf and name in (None, paper.name)]


def onlooker_of(opening: Opening) -> Onlooker[Any] | None:
    """None too for a game that is not installed, whose chain can be checked all the same."""
    try:
        return find_game(opening.game, opening.version).onlooker
    except Refusal:
        return None


def check_running(
    file: BinaryIO, opening: Opening, onlooker: Onlooker[Any], *, claims: bool
) -> tuple[Findings, dict[str, dict[str, int]]]:
    """Returns the standing balances too. With `claims`, every `public` field is owed."""
    check = _Check(file, opening, onlooker, claims)
    steps, stop = _steps(file), ""
    for step in steps:
        try:
            check.replay_step(step)
        except RecursionError:
            raise BadLog.at(step.line.seq, "it is nested too deeply.") from None
        except Unknown as why:
            stop = (
                f"The moves and points from entry {step.line.seq} on, where the replay had to "
                f"stop: {why}. This log says nothing of what is hidden, as none from release "
                "0.1.0 does. A fresh export can be replayed whole."
            )
            check.seats_only(chained([step], steps))
    return check.findings(stop)


def _steps(file: BinaryIO) -> Iterator[_Step]:
    commitment = ""
    for line, following in pairwise(chained(read_log(file)[1], [None])):
        assert line
        own = [] if line.is_host(rolls.ENTRY) else _rolls_in(line)
        later = _rolls_in(following) if following and following.is_host(rolls.ENTRY) else []
        if line.is_host("start"):
            commitment = str((line.detail or {}).get(rolls.FIRST, ""))
        yield (step := _Step(line, own + later, commitment))
        commitment = step.rolls[-1].next_commitment if step.rolls else commitment


def _rolls_in(line: Line) -> list[Roll]:
    """The first reading of the log has checked their form, and their secrets."""
    return (
        [] if line.is_host("start") else [Roll(**r) for r in (line.detail or {}).get("rolls", ())]
    )


class _Check:
    def __init__(
        self, file: BinaryIO, opening: Opening, onlooker: Onlooker[Any], claims: bool
    ) -> None:
        self._file, self._opening, self._onlooker, self._claims = file, opening, onlooker, claims
        self._givens = Givens()
        self._replay = PublicReplay("", past=Past(self._reread), givens=self._givens)
        self._archive, self._targets, self._deeds = _Archive(), dict[int, int](), Counter[str]()
        self._has_archive, self._sealed = True, False
        self._step: _Step | None = None

    def _turn_to(self, step: _Step) -> None:
        given = step.public.get("given", {})
        if not isinstance(given, dict):
            raise BadLog.at(step.line.seq, "what it gives the replay has the wrong form.")
        values = given if self._claims else None
        self._givens.turn_to(step.line.seq, values, step.rolls, step.commitment)

    def _reread(self, stretches: Sequence[range]) -> Iterator[Entry]:
        """For a rollback. The replay is part of the way through this same file."""
        assert self._step
        place = self._file.tell()
        for step in islice(_steps(self._file), stretches[-1].stop - 1):
            if any(step.line.seq in stretch for stretch in stretches):
                self._turn_to(step)
                yield step.body(), None
        self._file.seek(place)
        self._turn_to(self._step)

    def replay_step(self, step: _Step) -> None:
        line, body, self._step = step.line, step.body(), step
        self._turn_to(step)
        record = self._feed(step, body)
        if self._claims:
            self._compare(step, record)
        self._sealed |= line.salt is None
        self._deeds.update(self._onlooker.deeds(record))
        wanted = (paper for paper in record.papers if paper.shelf in self._onlooker.shelves)
        self._archive.filed += [(line.seq, replace(paper, at=body.at)) for paper in wanted]
        if line.is_host("rollback"):
            self._targets[line.seq] = body.detail["to"]

    def _feed(self, step: _Step, body: chain.Body) -> PublicRecord:
        what = f'"{step.line.move}"' if step.line.move else "what the site says of it"
        if self._replay.match and self._replay.match.result and not step.line.is_host(rolls.ENTRY):
            raise BadLog.at(body.seq, "it comes after the game's end.")
        try:
            self._replay.feed(body)
        except (Unknown, BadLog):
            raise
        except (Refusal, ValueError) as error:
            raise BadLog.at(body.seq, f"{what} does not replay. {error}") from error
        except Exception as error:
            raise BadLog.at(body.seq, f"{what} makes the rules fail: {error!r}.") from error
        if not (match := self._replay.match):
            return PublicRecord((), (), ())
        effects = match.take_effects()
        if effects.rolls != step.rolls:
            raise BadLog.at(body.seq, "its dice are not those that the rules roll.")
        told = [event.text for event in effects.events if EVERYONE in event.audience]
        return PublicRecord(told, effects.papers, effects.transfers)

    def _compare(self, step: _Step, record: PublicRecord) -> None:
        line, claimed, own = step.line, step.public, dict[str, object]()
        if line.is_host("start"):
            # Only a game that an earlier release began can have papers of no known entry.
            is_old = self._opening.version < find_game(self._opening.game).version
            self._has_archive = own["archive"] = not is_old or claimed.get("archive") is not False
        if self._opening.anonymous and line.salt is None and not self._replay.match:
            own["alias"] = claimed.get("alias")
        record = record if self._has_archive else record._replace(papers=())
        replayed = public_field(self._onlooker, record, sealed=line.salt is None) | own
        if line.public == {}:
            raise BadLog.at(line.seq, 'its "public" is empty.')
        for name in (*_CLAIMS, *sorted({*claimed, *replayed})):
            theirs, ours = claimed.get(name), replayed.get(name)
            if (name in claimed, _text(theirs)) != (ours is not None, _text(ours)):
                raise BadLog.at(line.seq, _difference(name, theirs, ours))

    def seats_only(self, steps: Iterator[_Step]) -> None:
        """All that can still be told of a move, once the replay has stopped."""
        seats = {*self._replay.match.dealer.seats} if self._replay.match else set()
        for line in (step.line for step in steps):
            if line.is_host("join"):
                seats.add(str((line.detail or {}).get("seat")))
            elif (
                line.via in chain.MOVE_CHANNELS and line.via != "clock" and line.actor not in seats
            ):
                raise BadLog.at(line.seq, f"{line.actor} has no seat.")

    def findings(self, stop: str) -> tuple[Findings, dict[str, dict[str, int]]]:
        assert self._step
        match, last, found = self._replay.match, self._step.line.seq, Findings()
        if not match:
            return Findings(unchecked=["Any move, since the game has not started."]), {}
        if match.result and not stop:
            raise BadLog.at(last, "it ends the game, but the closing entry has been cut off.")
        deeds = listing(counted(n, deed) for deed, n in self._deeds.items() if n)
        reach = f" before entry {last}" if stop else ""
        found.checked.append(f"Every public move{reach} replays{f', with {deeds}' * bool(deeds)}.")
        if stop:
            found.unchecked.append(stop)
            return found, {}
        found.add(self._of_the_site())
        found.checked += self._standing(match, last)
        return found, match.standings()

    def _of_the_site(self) -> Findings:
        found = Findings()
        if not self._claims:
            found.unchecked.append("The site's own ledger and archive, which this log lacks.")
        elif self._has_archive:
            found.checked.append("The site's ledger and archive agree with the replay throughout.")
        else:
            found.checked.append("The site's ledger agrees with the replay throughout.")
            found.unchecked.append("The site's archive, which it is still indexing. Try later.")
        if trusted := [f"{what} ({len(cases)})" for what, cases in self._givens.trusted.items()]:
            found.unchecked.append(
                "What is hidden until the end. Each was found possible, and is otherwise the "
                f"site's word: {'; '.join(trusted)}."
            )
        if self._sealed:
            found.unchecked.append("That no public move is hidden among the sealed entries.")
        return found

    def _standing(self, match: Match, last: int) -> Iterator[str]:
        yield from books_in_words(match.standings(), "stand")
        self._archive.undone = undone(self._targets, last)
        yield self._onlooker.standing(cast(Archive, self._archive))


def _text(value: object) -> str:
    """Unlike Python's own comparison, it tells 1 from true and from 1.0."""
    return json.dumps(value, sort_keys=True, ensure_ascii=False)


def _difference(name: str, theirs: object, ours: object) -> str:
    if isinstance(theirs, list) and isinstance(ours, list):
        pairs = zip_longest(theirs, ours)
        theirs, ours = next(((a, b) for a, b in pairs if _text(a) != _text(b)), (theirs, ours))
    site, rules = ("nothing" if value is None else _text(value) for value in (theirs, ours))
    whose = _CLAIMS.get(name, f'its "public.{name}"')
    return f"{whose} has {site}, where the replay comes to {rules}."
