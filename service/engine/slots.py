"""The blanks in a command. Each kind can read, check, write and sample its own values."""

import re
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from typing import Any, ClassVar

from service.engine.dice import Dice
from service.engine.refusals import Ambiguous, Refusal
from service.engine.worded import for_tapping
from service.engine.words import Line, Vocabulary, counted, listing, plain_vocabulary

# Words that make a move read like English and add nothing to it.
FILLERS = frozenset(
    {"a", "an", "and", "at", "card", "cards", "in", "into", "my", "number", "on", "onto"}
    | {"please", "space", "square", "thanks", "the", "to", "with", "your", "/"}
)
MAX_TEXT, MAX_MESSAGE = 2000, 10_000
_MAX_HINTED = 20

# Names that suit a usage line, and would make a poor caption.
_CAPTIONS = {
    "text": "Your text",
    "theirs": "What you get",
    "when": "Until when",
    "whom": "Who",
    "words": "Your words",
    "yours": "What you give",
}
_PEOPLE = {"name": "Player", "names": "Players"}

Meanings = tuple[str, ...]


@dataclass(frozen=True)
class Slot(ABC):
    """`lead` is a word written before the value, such as "for"."""

    name: str
    _: KW_ONLY
    lead: str = ""
    optional: bool = False
    # The caption of its field on a page, and what the page says if the field is left empty.
    label: str = ""
    if_empty: str = ""
    # Whether its values may have a "?". It must then tell them from a question itself.
    reads_question_marks: ClassVar[bool] = False
    # Whether it reads and writes its lead itself, since it takes others too, or none.
    owns_lead: ClassVar[bool] = False

    @abstractmethod
    def spans(self, line: Line, at: int) -> Iterator[tuple[int, Any]]:
        """Each way to read the slot from this word on: where it ends, and what was found."""

    @abstractmethod
    def settle(self, found: Any) -> Any:
        """The value for what `spans` found, or a Refusal if it is not on offer."""

    @abstractmethod
    def sample(self, dice: Dice) -> Any:
        """Some value on offer, or None if there is none."""

    def every(self) -> Sequence[Any] | None:
        """All values on offer, or None if they are too many to list."""
        return None

    def write(self, value: Any) -> str:
        return str(value)

    def holds_own_words(self, value: Any) -> bool:
        """Whether the value would show others any words of its sender's choosing."""
        return False

    @property
    def hint(self) -> str:
        """A sentence on what belongs here, for someone who typed something else."""
        return ""

    @property
    def caption(self) -> str:
        return self.label or _CAPTIONS.get(self.name, self.name.replace("_", " ").capitalize())

    @property
    def request(self) -> str:
        """What a page says beside its field, if that is empty or can't be read."""
        return for_tapping(self.hint) or "Fill this in."

    def show(self, value: Any) -> str:
        """The value as a page spells it."""
        return self.write(value)


@dataclass(frozen=True)
class _Named(Slot):
    """A slot filled from `options`. `missing` is the reason given for any other known name."""

    options: Sequence[str]
    vocabulary: Vocabulary | None = None
    missing: str = "You can't choose {} now."

    @cached_property
    def names(self) -> Vocabulary:
        return plain_vocabulary(tuple(self.options)) if self.vocabulary is None else self.vocabulary

    @property
    def hint(self) -> str:
        labels = [self.names.label(value) for value in dict.fromkeys(self.options)]
        if len(labels) > _MAX_HINTED:
            return f"The choice runs from {labels[0]} to {labels[-1]}."
        return f"You can name {listing(labels, 'or')}." if labels else ""

    @property
    def caption(self) -> str:
        return self.label or _PEOPLE.get(self.name) or super().caption

    @property
    def request(self) -> str:
        return "Choose one of these."

    def show(self, value: Any) -> str:
        if isinstance(value, tuple | list):
            return " ".join(map(self.show, value))
        return self.names.label(value) if isinstance(value, str) else self.write(value)

    def _pick(self, meanings: Meanings) -> str:
        offered = [value for value in meanings if value in self.options]
        if len(offered) == 1:
            return offered[0]
        labels = listing(map(self.names.label, offered or meanings), "or")
        raise (
            Ambiguous(f"Do you mean {labels}?") if offered else Refusal(self.missing.format(labels))
        )


@dataclass(frozen=True)
class Choice(_Named):
    """One of the options."""

    def spans(self, line: Line, at: int) -> Iterator[tuple[int, Meanings]]:
        return iter(self.names.find(line, at))

    def settle(self, found: Meanings) -> str:
        return self._pick(found)

    def sample(self, dice: Dice) -> str | None:
        return dice.choice(self.options) if self.options else None

    def every(self) -> Sequence[str]:
        return list(dict.fromkeys(self.options))


@dataclass(frozen=True)
class Many(_Named):
    """Several of the options, in the order typed. An option listed twice may be named twice."""

    _: KW_ONLY
    least: int = 1
    most: int | None = None
    # Whether the order matters, which a form's tick boxes can't express.
    in_order: ClassVar[bool] = False
    _skipped: ClassVar = FILLERS

    def spans(self, line: Line, at: int) -> Iterator[tuple[int, Any]]:
        found: list[Meanings] = []
        end = at
        while at < len(line.words):
            if name := self._name_at(line, at):
                at, meanings = name
                end = at
                found.append(meanings)
            elif found and line.words[at] in self._skipped:
                at += 1
            else:
                break
        if found:
            yield end, found

    def _name_at(self, line: Line, at: int) -> tuple[int, Meanings] | None:
        return next(iter(self.names.find(line, at)), None)

    def settle(self, found: Any) -> Any:
        values = tuple(map(self._pick, found))
        self._check_copies(values)
        self._check_count(values)
        return values

    def _check_copies(self, values: Sequence[str]) -> None:
        for value, count in Counter(values).items():
            if count > (held := self.options.count(value)):
                label = self.names.label(value)
                raise Refusal(
                    f"You name {label} {count} times, and have only {held} to name.",
                    tapped=f"You chose {label} {count} times, and may choose it {held} at most.",
                )

    def _check_count(self, values: Sequence[str]) -> None:
        count = len(values)
        if self.least == self.most != count:
            rule = f"it must be exactly {self.least}"
        elif count < self.least:
            rule = f"the least is {self.least}"
        elif self.most is not None and count > self.most:
            rule = f"the most is {self.most}"
        else:
            return
        raise Refusal(f"You name {count}, and {rule}.", tapped=f"You chose {count}, and {rule}.")

    @property
    def request(self) -> str:
        count = "one" if self.least <= 1 else str(self.least)
        return f"Choose {count if self.least == self.most else f'at least {count}'} of these."

    def sample(self, dice: Dice) -> Any:
        most = min(len(self.options), self.most or self.least + 2)
        if most < max(self.least, 1):
            return None
        return tuple(dice.sample(self.options, self.least + dice.below(most - self.least + 1)))

    def write(self, value: Any) -> str:
        return " ".join(value)


@dataclass(frozen=True)
class Groups(Many):
    """Several lists of the options, with "/" between. `least` and `most` bound each list.

    A shortcut is a word that stands for a whole value, which is worked out when it is used.
    """

    _: KW_ONLY
    shortcuts: Mapping[str, Callable[[], Sequence[Sequence[str]]]] = field(default_factory=dict)
    _skipped: ClassVar = FILLERS - {"/"}

    def spans(self, line: Line, at: int) -> Iterator[tuple[int, Any]]:
        for shortcut in self.shortcuts:
            if end := line.skip(shortcut, at):
                yield end, shortcut
        groups = []
        end = at
        while span := next(super().spans(line, at), None):
            end = at = span[0]
            groups.append(span[1])
            while at < len(line.words) and line.words[at] in FILLERS:
                if self.names.find(line, at):
                    break
                at += 1
        if groups:
            yield end, groups

    def settle(self, found: Any) -> Any:
        if isinstance(found, str):
            return tuple(map(tuple, self.shortcuts[found]()))
        groups = tuple(tuple(map(self._pick, group)) for group in found)
        self._check_copies([value for group in groups for value in group])
        for group in groups:
            try:
                self._check_count(group)
            except Refusal as refusal:
                raise Refusal(
                    f'{refusal} Put "/" between the {self.name}.',
                    tapped=f"One of the {self.name} won't do. {for_tapping(str(refusal))}",
                ) from None
        return groups

    def sample(self, dice: Dice) -> Any:
        group = super().sample(dice)
        return group and (group,)

    def write(self, value: Any) -> str:
        return " / ".join(map(" ".join, value))


def _number(line: Line, at: int) -> Iterator[tuple[int, int]]:
    word = line.words[at] if at < len(line.words) else ""
    if word in NUMBER_WORDS:
        yield at + 1, NUMBER_WORDS.index(word)
    elif word.removeprefix("-").isdecimal() and len(word) < 16:
        yield at + 1, int(word)


@dataclass(frozen=True)
class Numbered(Slot):
    """One of some numbered things, such as offers. `missing` is the reason for any other number."""

    options: Sequence[int]
    missing: str = "You can't choose number {} now."

    def spans(self, line: Line, at: int) -> Iterator[tuple[int, int]]:
        return _number(line, at)

    def settle(self, found: int) -> int:
        if found not in self.options:
            raise Refusal(self.missing.format(found))
        return found

    def sample(self, dice: Dice) -> int | None:
        return dice.choice(self.options) if self.options else None

    def every(self) -> Sequence[int]:
        return self.options

    @property
    def request(self) -> str:
        return "Choose one of these."


@dataclass(frozen=True)
class Number(Slot):
    """A whole number from `least` to `most`."""

    least: int
    most: int

    def spans(self, line: Line, at: int) -> Iterator[tuple[int, int]]:
        return _number(line, at)

    def settle(self, found: int) -> int:
        if not self.least <= found <= self.most:
            raise Refusal(
                f"The {self.name} must be from {self.least} to {self.most}, not {found}.",
                tapped=self.request,
            )
        return found

    @property
    def request(self) -> str:
        return f"Give a whole number from {self.least:,} to {self.most:,}."

    def sample(self, dice: Dice) -> int | None:
        span = self.most - self.least + 1
        # An example of a sum of money should not be in the millions.
        span = _MAX_HINTED if span > 1000 else span
        return self.least + dice.below(span) if span > 0 else None

    def every(self) -> Sequence[int]:
        return range(self.least, self.most + 1)


@dataclass(frozen=True)
class Text(Slot):
    """The rest of the line, as typed. It comes last.

    Private text stays out of the canonical move and away from the rules: see `Note`.
    """

    _: KW_ONLY
    private: bool = False
    example: str = "Good luck"
    most: int = MAX_TEXT
    # Whether, in a mail, it takes in the lines and paragraphs below, up to the next command.
    runs_on: bool = False
    # Whether an optional text is usual, so that words which follow the move may be meant for it.
    usual: bool = False
    # Whether its start is always plain, so that the slots before it may come in any order.
    any_order: ClassVar[bool] = False

    def spans(self, line: Line, at: int) -> Iterator[tuple[int, str]]:
        if line.is_mid_word(at):
            return
        rest = line.after(at)
        # One line, so that no part of it can stand alone in a mail and be taken for a command.
        if text := " ".join((rest[1:] if rest.startswith((":", ",")) else rest).split()):
            yield len(line.words), text

    def settle(self, found: str) -> str:
        if len(found) > self.most:
            size = counted(len(found), "character")
            raise Refusal(
                f"Your {self.name} has {size}, and the most is {self.most}.",
                tapped=f"This has {size}, and the most is {self.most}.",
            )
        return found

    def holds_own_words(self, value: Any) -> bool:
        return True

    def sample(self, dice: Dice) -> str:
        return self.example

    def every(self) -> Sequence[str]:
        return [self.example]


@dataclass(frozen=True)
class Message(Text):
    """Talk, which keeps its line breaks and paragraphs. Tell of it with `as_told`."""

    _: KW_ONLY
    most: int = MAX_MESSAGE
    runs_on: bool = True

    def spans(self, line: Line, at: int) -> Iterator[tuple[int, str]]:
        for end, _ in super().spans(line, at):
            rest = line.after(at)
            lines = (rest[1:] if rest.startswith((":", ",")) else rest).splitlines()
            text = "\n".join(" ".join(one.split()) for one in lines)
            yield end, re.sub(r"\n{3,}", "\n\n", text).strip()


@dataclass(frozen=True)
class Passage(Text):
    """Text that keeps its line breaks and indentation. Tell of it with `barred_lines`."""

    def spans(self, line: Line, at: int) -> Iterator[tuple[int, str]]:
        rest = line.after(at).removeprefix(":").lstrip(" ")
        if text := "\n".join(map(str.rstrip, rest.splitlines())).strip("\n"):
            yield len(line.words), text

    def write(self, value: Any) -> str:
        return f"\n{value}" if value[0].isspace() or value[0] == ":" else str(value)


NUMBER_WORDS = (
    *("zero", "one", "two", "three", "four", "five", "six"),
    *("seven", "eight", "nine", "ten", "eleven", "twelve", "thirteen"),
)
