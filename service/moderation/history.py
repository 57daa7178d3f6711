"""The log in plain words."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement
from sqlmodel import col

from service.audit import rolls
from service.audit.chain import MOVE_CHANNELS
from service.engine import CLOCK, excerpt
from service.moderation.evidence import Evidence
from service.store.models import LogEntry, Via

_PROOF = re.compile(r"(?m)^.*\b[0-9a-f]{64}\b.*$")
CHANNELS = {
    Via.MAIL: "by mail",
    Via.LINK: "by link",
    Via.ACCOUNT: "from Settings",
    Via.CLOCK: "by the clock",
    Via.BOT: "by a bot",
    Via.ORDER: "by an order",
    Via.MODERATOR: "by a moderator",
    Via.DESK: "as a table command",
    Via.HOST: "by Turnpost or as an act",
}
_MOVES: dict[str, str] = {
    Via.CLOCK: 'The deadline passed, so the clock played "{move}" for {actor}.',
    Via.BOT: 'A bot played "{move}" for {actor}.',
    Via.ORDER: '{actor} played "{move}", by an order given in advance.',
    Via.MODERATOR: 'A moderator played "{move}" for {actor}.',
}
_SITES_OWN = {
    "open": "The table was created, and committed itself to a secret for the deal.",
    "join": "{seat} took a seat.",
    "leave": "{seat} gave up their seat.",
    "rename": "{seat} is now called {to}.",
    "start": "The game began.",
    "away": "{seat} is away.",
    "reseat": "A person took over the seat of {seat}.",
    "rollback": "The game was rolled back to entry {to}.",
    "restore": "The log goes on from a backup.",
    "draw": "The players agreed to a draw.",
    "close": "The game ended, and the secret of the deal was revealed.",
    rolls.ENTRY: "The dice of the entry before this one were made public.",
}


@dataclass(frozen=True)
class Told:
    """An entry as a moderator reads it."""

    entry: LogEntry
    detail: dict[str, Any]
    # It is empty where the events say all that there is to say.
    headline: str
    # What everyone was told of it.
    events: list[str]
    # The rollback that has undone it.
    undone_by: int | None

    @property
    def source(self) -> str:
        by = self.detail.get("by", self.entry.via)
        is_a_seat = self.entry.via != Via.HOST and self.entry.actor != CLOCK
        return f"{self.entry.actor} {CHANNELS.get(by, '')}".strip() if is_a_seat else ""

    @property
    def lines(self) -> list[str]:
        """For a list, which leaves the proofs of dice to the entry's own page."""
        if not self.headline:
            return self.events
        return [self.headline, *filter(None, (_PROOF.sub("", e).strip() for e in self.events))]


@dataclass(frozen=True)
class Sealed:
    """An entry that the moderator may not read, and what everyone was told of it all the same."""

    seq: int
    lines: list[str]


@dataclass(frozen=True)
class Stretch:
    """The newest of some entries, and how many more there are."""

    told: list[Told | Sealed]
    older: int


def in_words(evidence: Evidence, entries: Sequence[LogEntry]) -> list[Told]:
    seqs = [entry.seq for entry in entries]
    events, undone = evidence.announced(seqs), evidence.undone(seqs)
    found = []
    for entry in entries:
        detail, told = json.loads(entry.detail), events.get(entry.seq, [])
        found.append(
            Told(entry, detail, _headline(entry, detail, told), told, undone.get(entry.seq))
        )
    return found


def one_in_words(evidence: Evidence, seq: int) -> Told | None:
    entry = evidence.entry(seq)
    return in_words(evidence, [entry])[0] if entry else None


def stretch(evidence: Evidence, wanted: ColumnElement[bool]) -> Stretch:
    seqs, count = evidence.numbers(wanted)
    entries = evidence.entries_where(col(LogEntry.seq).in_(seqs))
    known = {told.entry.seq: told for told in in_words(evidence, entries)}
    events = evidence.announced([seq for seq in seqs if seq not in known])
    told = [known.get(seq) or Sealed(seq, events.get(seq, [])) for seq in seqs]
    return Stretch(told, count - len(seqs))


def _headline(entry: LogEntry, detail: dict[str, Any], events: Sequence[str]) -> str:
    first, *more = entry.move.split("\n", 1)
    move = excerpt(first + " ..." * len(more), 200)
    if entry.via == Via.HOST and entry.move in _SITES_OWN:
        return _SITES_OWN[entry.move].format_map(detail)
    if entry.via == Via.HOST:
        return (
            "" if events else f"{detail.get('act', move).capitalize()}. {detail.get('reason', '')}"
        )
    if entry.actor == CLOCK:
        return "A timer ran out."
    if (
        entry.via in MOVE_CHANNELS
        and (entry.key or entry.via in _MOVES)
        and "subject" not in detail
    ):
        return _MOVES.get(entry.via, '{actor} played "{move}".').format(
            actor=entry.actor, move=move
        )
    return "" if events else f'{entry.actor} sent "{move}".'
