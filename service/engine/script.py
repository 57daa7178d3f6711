"""Cut what someone typed in a mail into sentences, each a command or chat."""

import re
from collections.abc import Callable
from enum import Enum, auto
from typing import NamedTuple

from service.engine.words import Line

_SENTENCE_END = re.compile(r"(?<=[.!?;])\s+")
_LIST_MARK = re.compile(r"(?:[-*•]|\d{1,2}[.)])\s+")
# A line that stops on one of these goes on in the next, however short it is.
_HANGING = frozenset({"to", "not", "never", "wont", "dont", "cant", "if", "or", "might", "may"})


class Kind(Enum):
    PROSE = auto()
    COMMAND = auto()
    # A command whose text runs to the end of the line, such as `say`.
    TALK = auto()


class Sentence(NamedTuple):
    text: str
    kind: Kind


def split(typed: str, classify: Callable[[str], Kind]) -> list[Sentence]:
    sentences: list[Sentence] = []
    previous = ""
    for line in map(str.strip, typed.splitlines()):
        found = _split_line(line, classify)
        last = sentences[-1] if previous and found else None
        if last and last.kind is not Kind.COMMAND and _runs_on(previous, line):
            if last.kind is Kind.TALK and all(s.kind is Kind.PROSE for s in found):
                sentences[-1] = Sentence(f"{last.text} {line}", Kind.TALK)
                found = []
            elif not previous.endswith((".", "!", "?", ":")):
                # "...so I am not going to" and then "resign": the client broke the line.
                found[0] = Sentence(found[0].text, Kind.PROSE)
        sentences += found
        previous = line
    return sentences


def _runs_on(previous: str, line: str) -> bool:
    """Whether a mail client may have broken one line in two here."""
    wrapped = len(previous) <= 80 and len(previous) + len(line.split()[0]) >= 68
    hanging = previous[-1].isalpha() and Line(previous[-20:]).words[-1] in _HANGING
    return wrapped or hanging


def _split_line(line: str, classify: Callable[[str], Kind]) -> list[Sentence]:
    if mark := _LIST_MARK.match(line):
        line = line[mark.end() :]
    sentences: list[Sentence] = []
    while line:
        first, *rest = _SENTENCE_END.split(line, maxsplit=1)
        kind = classify(first)
        if kind is Kind.TALK:
            # "Nice one. Tell bob I said so" is chat; "play 7pu c3. say your go" is not.
            in_chat = sentences and sentences[-1].kind is Kind.PROSE
            return [*sentences, Sentence(line, Kind.PROSE if in_chat else kind)]
        sentences.append(Sentence(first, kind))
        line = "".join(rest)
    return sentences
