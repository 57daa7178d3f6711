"""The log in plain words."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement

from service.audit import rolls
from service.audit.chain import MOVE_CHANNELS
from service.engine import CLOCK, excerpt
from service.moderation.evidence import PAGE, Evidence
from service.store.models import LogEntry, Via

_HASH = re.compile(r"\b([0-9a-f]{8})[0-9a-f]{56}\b")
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


@dataclass(frozen=True)
class Stretch:
    """Some entries: the newest that the moderator may see, and how many there are besides."""

    told: list[Told]
    older: int
    sealed: int

    @property
    def size(self) -> int:
        return len(self.told) + self.older + self.sealed


def in_words(evidence: Evidence, entries: Sequence[LogEntry]) -> list[Told]:
    events, undone = evidence.announced(entries), evidence.undone(entries)
    found = []
    for entry in entries:
        detail, told = json.loads(entry.detail), events.get(entry.seq, [])
        headline, *told = (_HASH.sub(r"\1…", t) for t in (_headline(entry, detail, told), *told))
        found.append(Told(entry, detail, headline, told, undone.get(entry.seq)))
    return found


def one_in_words(evidence: Evidence, seq: int) -> Told | None:
    entry = evidence.entry(seq)
    return in_words(evidence, [entry])[0] if entry else None


def stretch(evidence: Evidence, wanted: ColumnElement[bool]) -> Stretch:
    entries = evidence.entries_where(wanted)[:PAGE]
    visible, sealed = evidence.count(wanted)
    return Stretch(in_words(evidence, entries), visible - len(entries), sealed)


def _headline(entry: LogEntry, detail: dict[str, Any], events: Sequence[str]) -> str:
    move = excerpt(entry.move, 200)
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
