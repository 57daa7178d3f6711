"""Read one typed command. The whole sentence must make sense, and in one way only."""

import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from service.engine.commands import Command, Values
from service.engine.refusals import Prose, Refusal
from service.engine.slots import FILLERS, Slot
from service.engine.words import Line, listing

MAX_WORDS = 120

_LEAD_INS = (
    *("i would like to", "id like to", "i want to", "i am going to", "im going to", "i hereby"),
    *("i will", "ill", "i", "my move is", "my move", "lets", "please", "just"),
    *("ok", "okay", "so", "then", "and", "now", "right", "well", "thanks", "sorry"),
)
_GREETING = re.compile(r"(?:hi|hello|hey|dear)\b[^,:\n]{0,30}[,:]", re.IGNORECASE)


class Reading(NamedTuple):
    command: Command
    values: Values


class _Attempt(NamedTuple):
    found: dict[str, Any]
    end: int


def parse(text: str, commands: Sequence[Command]) -> Reading:
    """The one legal command that the text means. Anything else raises a Refusal."""
    line = Line(text)
    readings: list[Reading] = []
    refusals: list[Refusal] = []
    for command in commands:
        for start in _starts(line, command):
            try:
                readings += _read(line, command, start)
            except Refusal as refusal:
                # A line with no verb is a move only if all of it reads as one.
                if start.verbal or not isinstance(refusal, _Incomplete):
                    refusals.append(refusal)
            else:
                break
    if len(readings) > 1:
        meanings = [f'"{command.write(values)}"' for command, values in readings]
        raise Refusal(f"That could mean {listing(meanings, 'or')}. Which one?")
    if readings:
        return readings[0]
    refusals.sort(
        key=lambda refusal: (isinstance(refusal, Prose), isinstance(refusal, _Incomplete))
    )
    raise refusals[0] if refusals else Prose("That is not a command.")


def opens_with(text: str, verbs: Sequence[str]) -> bool:
    """Whether the text sets out like a command with one of these verbs."""
    line = Line(text)
    return any(line.skip(verb, at) for at in _openings(line) for verb in verbs)


class _Incomplete(Refusal):
    """The words did not fill the command's slots."""


class _Unrelated(_Incomplete, Prose):
    """The verb is there, but nothing else of the command is: "Play well!"."""


class _Start(NamedTuple):
    at: int
    verbal: bool


def _openings(line: Line) -> Iterator[int]:
    """The words at which a command may start: the first, and those behind "Hi, I'll"."""
    at = 0
    yield at
    if greeting := _GREETING.match(line.text):
        at = len(Line(greeting[0]).words)
        yield at
    while at < 12 and (ends := [end for lead in _LEAD_INS if (end := line.skip(lead, at))]):
        at = ends[0]
        yield at


def _starts(line: Line, command: Command) -> Iterator[_Start]:
    """The words at which the command's slots may start."""
    text = command.text_slot
    if "?" in line.text and not text and not command.answer:
        return
    # "I say we wait" and "Say, is it my turn?" are chat, and must not go to the whole table.
    chatty = text and not text.optional
    for at in [0] if chatty else _openings(line):
        for verb in (command.verb, *command.aliases):
            end = line.skip(verb, at)
            if end and not (chatty and line.after(end).startswith(",")):
                yield _Start(end, verbal=True)
        if command.bare and at < len(line.words):
            yield _Start(at, verbal=False)


def _walk(
    line: Line, slots: Sequence[Slot], so_far: _Attempt, *, ordered: bool
) -> Iterator[_Attempt]:
    """Every way to fill some of the slots from here on, fullest first."""
    for index, slot in enumerate(slots):
        rest = [*(() if ordered else slots[:index]), *slots[index + 1 :]]
        at = so_far.end if slot.lead in FILLERS else line.skip(slot.lead, so_far.end)
        for end, found in slot.spans(line, at) if at is not None else ():
            further = _Attempt({**so_far.found, slot.name: found}, end)
            yield from _walk(line, rest, further, ordered=ordered)
        if ordered and not slot.optional:
            break
    if so_far.end < min(len(line.words), MAX_WORDS) and line.words[so_far.end] in FILLERS:
        yield from _walk(line, slots, so_far._replace(end=so_far.end + 1), ordered=ordered)
    yield so_far


def _lacking(command: Command, attempt: _Attempt) -> list[Slot]:
    return [slot for slot in command.slots if not slot.optional and slot.name not in attempt.found]


def _read(line: Line, command: Command, start: _Start) -> list[Reading]:
    if len(line.words) > MAX_WORDS and not command.text_slot:
        raise _Unrelated(f"A command has at most {MAX_WORDS} words.")
    attempts: list[_Attempt] = []
    for ordered in [True] if command.text_slot else [True, False]:
        attempts += _walk(line, command.slots, _Attempt({}, start.at), ordered=ordered)
        if whole := [a for a in attempts if a.end == len(line.words) and not _lacking(command, a)]:
            return _settle_all(command, whole[:1] if command.text_slot else whole)
    raise _shortfall(line, command, max(attempts, key=lambda a: (len(a.found), a.end)))


def _shortfall(line: Line, command: Command, best: _Attempt) -> Refusal:
    lacking = _lacking(command, best)
    if command.barred and (best.found or best.end == len(line.words)):
        return _Incomplete(command.barred)
    form = f'The form is "{command.usage}".'
    if best.end == len(line.words):
        return _Incomplete(f"That leaves out the {listing(s.name for s in lacking)}. {form}")
    kind = _Incomplete if best.found else _Unrelated
    word = line.as_typed(best.end)[:40]
    if lacking:
        return kind(f'I can\'t read "{word}" as the {lacking[0].name}. {lacking[0].hint or form}')
    return kind(f'I can\'t tell what "{word}" means there. {form}')


def _settle_all(command: Command, attempts: Sequence[_Attempt]) -> list[Reading]:
    readings: list[Reading] = []
    refusals: list[Refusal] = []
    for attempt in attempts:
        try:
            reading = _settle(command, attempt.found)
        except Refusal as refusal:
            refusals.append(refusal)
        else:
            readings += [] if reading in readings else [reading]
    if not readings:
        raise refusals[0]
    return readings


def _settle(command: Command, found: Values) -> Reading:
    if command.barred:
        raise Refusal(command.barred)
    values = {
        slot.name: slot.settle(found[slot.name]) if slot.name in found else None
        for slot in command.slots
    }
    if command.check and (reason := command.check(**values)):
        raise Refusal(reason, understood=command.write(values))
    return Reading(command, values)
