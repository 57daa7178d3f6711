"""Cut what someone typed in a mail into sentences, each a command or chat."""

import re
from collections.abc import Callable
from enum import Enum, auto
from typing import NamedTuple

from service.engine.slots import FILLERS
from service.engine.words import Line

_SENTENCE_END = re.compile(r"(?<=[.!?;])\s+")
_LIST_MARK = re.compile(r"(?:[-*•]|\d{1,2}[.)])\s+")
# A divider, an address, a telephone number, or a few words with capitals and no full stop.
_SIGNATURE = re.compile(r"^[-_–—]{2}|\w@\w|\d(?:[ ()-]?\d){8}|^[A-Z][\w'-]*(?: [A-Z][\w'-]*){1,3}$")
_SIGN_OFF = re.compile(r"(?i)sent from |(thanks|thank you|cheers|(\w+ )?regards|best|yours)\W*$")
# A line that stops on one of these goes on in the next, however short it is.
_HANGING = frozenset(
    {"to", "not", "never", "wont", "dont", "cant", "if", "or", "might", "may", "should", "could"}
    | {"would", "cannot", "shouldnt", "wouldnt", "couldnt", "didnt", "than", "maybe", "perhaps"}
)


class Kind(Enum):
    PROSE = auto()
    COMMAND = auto()
    # A command whose text runs to the end of the line, such as `say`.
    TALK = auto()
    # A costly command with no "I" before it, which could as well be a taunt: "Resign."
    GRAVE = auto()
    # It reads as a command, but may be the end of the sentence or message before it.
    DOUBTFUL = auto()


class Sentence(NamedTuple):
    text: str
    kind: Kind


Classify = Callable[[str], Kind]


def count_sentences(typed: str) -> int:
    lines = filter(None, map(str.strip, typed.splitlines()))
    return sum(len(_SENTENCE_END.findall(line)) + 1 for line in lines)


def split(typed: str, classify: Classify, is_legal: Callable[[str], bool]) -> list[Sentence]:
    """A command takes in what follows it, if that is no command and the two make a legal move.

    So a list of hands may have one on each line, and a long list of cards may be wrapped.
    """
    joined: list[Sentence] = []
    for sentence in _sentences(typed, classify):
        if joined and (joined[-1].kind, sentence.kind) == (Kind.COMMAND, Kind.PROSE):
            start = joined[-1].text
            longer = f"{start}{' ' if _wrapped(start, sentence.text) else ' / '}{sentence.text}"
            if set(Line(sentence.text).words) - FILLERS and is_legal(longer):
                joined[-1] = Sentence(longer, Kind.COMMAND)
                continue
        joined.append(sentence)
    return joined


def _sentences(typed: str, classify: Classify) -> list[Sentence]:
    sentences: list[Sentence] = []
    above = ""
    for line in map(str.strip, typed.splitlines()):
        found = _split_line(line, classify)
        if above and found and sentences[-1].kind in (Kind.PROSE, Kind.TALK):
            unfinished = _hangs(above) or (_wrapped(above, line) and above[-1] not in ".!?:")
            only_chat = all(sentence.kind is Kind.PROSE for sentence in found)
            if sentences[-1].kind is Kind.TALK and unfinished and only_chat and not _signs(line):
                found = [Sentence(f"{sentences.pop().text} {line}", Kind.TALK)]
            elif _in_doubt(found[0], above, unfinished):
                found[0] = Sentence(found[0].text, Kind.DOUBTFUL)
        sentences += found
        above = line
    return sentences


def first_line(text: str) -> tuple[str, str]:
    """The first line, with those that plainly carry it on, and then the lines below."""
    lines, end = text.split("\n"), 1
    while end < len(lines) and lines[end].strip() and not _signs(lines[end]):
        above, line = lines[end - 1].rstrip(), lines[end].strip()
        # One word in lower case may well be a name.
        carries_on = line[0].islower() and not line.isalpha()
        if not (carries_on or _wrapped(above, line) or _hangs(above)):
            break
        end += 1
    return "\n".join(lines[:end]), "\n".join(lines[end:])


def _signs(line: str) -> bool:
    """Whether the line may start a signature, which must not be published with the line above."""
    return bool(_SIGNATURE.search(line.strip()) or _SIGN_OFF.match(line.strip()))


def _wrapped(above: str, line: str) -> bool:
    """Whether a mail client may have broken one line in two here."""
    return len(above) <= 80 and len(above) + len(line.split()[0]) >= 68


def _hangs(line: str) -> bool:
    return line[-1].isalpha() and bool(_HANGING.intersection(Line(line[-20:]).words[-1:]))


def _in_doubt(first: Sentence, above: str, unfinished: bool) -> bool:
    if first.kind is Kind.COMMAND:
        # A word or two falls on a line of its own by chance. A whole move hardly does.
        return _hangs(above) or (unfinished and len(first.text.split()) <= 2)
    return first.kind is not Kind.PROSE and (unfinished or _wrapped(above, first.text))


def _split_line(line: str, classify: Classify) -> list[Sentence]:
    if mark := _LIST_MARK.match(line):
        line = line[mark.end() :]
    sentences: list[Sentence] = []
    while line:
        first, *rest = _SENTENCE_END.split(line, maxsplit=1)
        kind = classify(first)
        in_chat = sentences and sentences[-1].kind is Kind.PROSE
        if kind is Kind.TALK:
            # "Nice one. Tell bob I said so" is chat; "play 7pu c3. say your go" is not.
            return [*sentences, Sentence(line, Kind.PROSE if in_chat else kind)]
        sentences.append(Sentence(first, Kind.DOUBTFUL if in_chat and kind is Kind.GRAVE else kind))
        line = "".join(rest)
    return sentences
