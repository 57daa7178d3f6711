"""A command's slots as the fields of a form, each of which is read by itself."""

from collections.abc import Sequence

from service.engine.commands import Command, Values
from service.engine.parser import reads_alone
from service.engine.slots import Slot


def unfilled(command: Command, fields: Sequence[str], *, has_files: bool = False) -> list[Slot]:
    """The slots that need a value and have none.

    A game's own form may put several values in one field, and only the parser can then tell.
    """
    given = list(zip(command.slots, fields, strict=False))
    if any(slot is not command.text_slot for slot in unreadable(command, fields)):
        return []
    spared = command.text_slot if has_files and command.takes_files else None
    return [slot for slot, text in given if not (text or slot.optional or slot is spared)]


def unreadable(command: Command, fields: Sequence[str]) -> list[Slot]:
    given = zip(command.slots, fields, strict=False)
    return [slot for slot, text in given if text and not reads_alone(slot, text)]


def spilled(command: Command, fields: Sequence[str], values: Values) -> list[Slot]:
    """The optional slots whose field was read as part of the text, or that took its first words."""
    if not (text := command.text_slot):
        return []
    words, typed = len(str(values[text.name] or "").split()), len(fields[-1].split())
    return [
        slot
        for slot, field in zip(command.slots[:-1], fields, strict=False)
        if slot.optional
        and (
            (field and words > typed) if values[slot.name] is None else not field and words < typed
        )
    ]


def in_words(command: Command, values: Values) -> str:
    """A move as its form's button and choices spell it, such as "Play 7Pu, C3"."""
    given = (slot for slot in command.slots if values[slot.name] is not None)
    chosen = ", ".join(filter(None, (slot.show(values[slot.name]) for slot in given)))
    return command.verb.capitalize() + (f" {chosen}" if chosen else "")
