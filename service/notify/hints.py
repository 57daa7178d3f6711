"""What a game's bot would play, in words for someone who taps."""

from dataclasses import dataclass
from typing import Any

from service.engine import Command, Many, Move, Slot, listing


@dataclass(frozen=True)
class Hint:
    # As it would be typed.
    text: str
    move: Move

    @property
    def command(self) -> Command:
        return self.move.command

    @property
    def choices(self) -> list[tuple[str, str]]:
        """The caption of each field of its form that it fills in, and with what."""
        values = ((slot, self.move.values.get(slot.name)) for slot in self.command.slots)
        return [(slot.caption, _shown(slot, value)) for slot, value in values if value is not None]


def _shown(slot: Slot, value: Any) -> str:
    """Commas part names of two words, such as New York, and semicolons part groups."""
    if not (isinstance(slot, Many) and isinstance(value, tuple | list)):
        return slot.show(value)
    parts = [_shown(slot, part) for part in value]
    return listing(parts) if all(isinstance(part, str) for part in value) else "; ".join(parts)
