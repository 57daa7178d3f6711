"""What a game's bot would play, in words for someone who taps."""

from dataclasses import dataclass
from typing import Any

from service.engine import Choice, Command, Groups, Many, Move, Slot, Text, listing


@dataclass(frozen=True)
class Hint:
    # As it would be typed.
    text: str
    move: Move

    @property
    def command(self) -> Command:
        return self.move.command

    @property
    def label(self) -> str:
        verb = self.command.verb
        return verb[:1].upper() + verb[1:]

    @property
    def meaning(self) -> str:
        return self.command.help

    @property
    def words(self) -> str:
        """Such as "Play 7Pu, C3"."""
        words, has_value = self.label, False
        for slot in self.command.slots:
            if (value := self.move.values.get(slot.name)) is not None:
                lead = "" if slot.owns_lead else slot.lead
                words += f" {lead} " if lead else ", " if has_value else " "
                words, has_value = words + _in_words(slot, value), True
        return words


def _in_words(slot: Slot, value: Any) -> str:
    if isinstance(slot, Groups):
        return "; ".join(listing(map(slot.names.label, group)) for group in value)
    if isinstance(slot, Many):
        return listing(map(slot.names.label, value))
    if isinstance(slot, Choice):
        return slot.names.label(value)
    return f"“{value}”" if isinstance(slot, Text) else slot.write(value)
