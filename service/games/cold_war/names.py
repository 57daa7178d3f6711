"""The ways people name cards, projects, targets and workers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from service.engine import (
    FILLERS,
    NUMBER_WORDS,
    Choice,
    Line,
    Many,
    Number,
    Refusal,
    Vocabulary,
    counted,
)
from service.games.cold_war.board import NUMBERS, Side

POINTS = "points"

# Each card's key and name.
_Names = tuple[tuple[str, str], ...]


class _CardNames(Vocabulary):
    """A name stops at a comma and never splits a hyphenated word.

    So a logged move has one reading, even with cards called Bomb, Shelter and Bomb Shelter.
    """

    def find(self, line: Line, at: int) -> list[tuple[int, tuple[str, ...]]]:
        found = super().find(line, at)
        if found and _hyphen_before(line, at):
            return []
        return [
            (end, meanings)
            for end, meanings in found
            if not _hyphen_before(line, end)
            and not any(line.after(word).startswith(",") for word in range(at + 1, end))
        ]


def _hyphen_before(line: Line, at: int) -> bool:
    rest = line.after(at)
    return rest.startswith("-") and rest[1:2].isalnum()


def _short_names(key: str) -> list[str]:
    """Any one word of a name, and its initials: "nations", "un"."""
    words = key.split("-")
    short = [word for word in words if len(word) > 2 and not word.isdecimal()]
    initials = ["".join(word[0] for word in words)] if len(words) > 1 else []
    return [word for word in short + initials if word not in FILLERS and not word.isdecimal()]


def _numbered(number: int) -> list[str]:
    numerals = (str(number), NUMBER_WORDS[number])
    return [f"{noun} {numeral}" for noun in ("", "project", "slot") for numeral in numerals]


@lru_cache(maxsize=64)
def _card_names(deck: _Names) -> Vocabulary:
    return _CardNames({key: _short_names(key) for key, _ in deck}, dict(deck))


@lru_cache(maxsize=1024)
def _project_names(deck: _Names, board: tuple[tuple[int, str], ...]) -> Vocabulary:
    """A card's name stands for its project's number. Cards that are not in play keep their own."""
    names, in_play = dict(deck), [key for _, key in board]
    spellings = {key: _short_names(key) for key in names if key not in in_play}
    spellings |= {str(number): _numbered(number) for number in NUMBERS}
    labels = names | {str(number): f"#{number}" for number in NUMBERS}
    for number, key in board:
        spellings[str(number)] += [key, names[key], *_short_names(key)]
        labels[str(number)] += f" {names[key]}"
    return _CardNames(spellings, labels)


@lru_cache(maxsize=1024)
def _target_names(owner: str, known: _Names) -> Vocabulary:
    spellings = {str(number): _numbered(number) for number in NUMBERS}
    spellings[POINTS] = ["point", "victory point", "victory points", "vp", "vps"]
    labels = {str(number): f"#{number}" for number in NUMBERS}
    for number, key in known:
        # Commands are logged with the number or "points", which always mean themselves.
        spellings[number] += [key, *_short_names(key)]
    whose = ("", "their", "enemy", "against", f"{owner}s")
    return _CardNames(
        {
            value: [f"{w} {s}" for w in whose for s in (value, *spellings[value])]
            for value in spellings
        },
        labels,
    )


def card_slot(side: Side) -> Choice:
    return Choice("card", side.hand, _card_names(side.deck.key), "You don't hold {}.")


class _Cards(Many):
    def write(self, value: Sequence[str]) -> str:
        return ", ".join(value)


def cards_slot(side: Side) -> Many:
    names = _card_names(side.deck.key)
    return _Cards("cards", side.hand, names, "You don't hold {}.")


def project_slot(side: Side, *, lead: str = "", optional: bool = False) -> Choice:
    board = tuple((project.number, project.card.key) for project in side.projects)
    numbers = [str(number) for number, _ in board]
    names = _project_names(side.deck.key, board)
    missing = "You have no project {}."
    return Choice("project", numbers, names, missing, lead=lead, optional=optional)


class _Unlisted(Choice):
    def every(self) -> Sequence[str]:
        return []


def unlisted(slot: Choice) -> Choice:
    """The slot reads as before but yields no example, so no mail or page offers its command."""
    return _Unlisted(slot.name, slot.options, slot.vocabulary, slot.missing)


def target_slot(owner: Side, targets: Sequence[str], missing: str, *, lead: str = "") -> Choice:
    """The opponent's projects go by number, and by name where they have been seen."""
    known = tuple(
        (str(project.number), project.card.key)
        for project in owner.projects
        if project.face_up or project.account in owner.state.spied
    )
    names = _target_names(owner.seat, known)
    return Choice("target", targets, names, missing, lead=lead, optional=not targets)


@dataclass(frozen=True)
class Workers(Number):
    """ "2", "two workers", "a worker" or "all", but never what could be a project's number."""

    def spans(self, line: Line, at: int) -> Iterator[tuple[int, int]]:
        before = line.words[at - 1]
        if before in ("on", "onto", "to", "number") or line.after(at).lstrip().startswith("#"):
            return
        words = {"all": self.most, "both": 2, "worker": 1}
        spelt = [(at + 1, words[word]) for word in line.words[at : at + 1] if word in words]
        for end, count in [*super().spans(line, at), *spelt]:
            if noun := line.skip("workers", end) or line.skip("worker", end):
                yield noun, count
            elif not self.lead or before == self.lead:
                yield end, count

    def settle(self, found: int) -> int:
        if found > self.most or not self.most:
            raise Refusal(f"You have {counted(self.most, 'worker')} left to deploy this turn.")
        return super().settle(found)
