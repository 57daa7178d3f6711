"""A command as an HTML form, and a posted form as the move that a player would have typed."""

from collections.abc import Sequence
from dataclasses import dataclass

from werkzeug.datastructures import MultiDict

from service.engine import Choice, Command, Groups, Many, Number, Numbered
from service.engine.examples import examples
from service.engine.slots import Slot

_MAX_FIELDS = 12
_MAX_BOXES = 60


@dataclass(frozen=True)
class Field:
    slot: Slot
    # radio, checkbox, number or text
    control: str
    # Each option's value and label.
    options: Sequence[tuple[str, str]] = ()


@dataclass(frozen=True)
class Form:
    command: Command
    fields: list[Field]


def forms_for(commands: Sequence[Command]) -> list[Form]:
    return [Form(c, [_field(slot) for slot in c.slots]) for c in commands if examples([c], 1)]


def _field(slot: Slot) -> Field:
    if isinstance(slot, Choice):
        return Field(slot, "radio", [(value, slot.names.label(value)) for value in slot.every()])
    if isinstance(slot, Numbered):
        return Field(slot, "radio", [(str(number), str(number)) for number in slot.options])
    if isinstance(slot, Many) and _few_enough_to_tick(slot):
        return Field(slot, "checkbox", [(value, slot.names.label(value)) for value in slot.options])
    return Field(slot, "number" if isinstance(slot, Number) else "text")


def _few_enough_to_tick(slot: Many) -> bool:
    return len(slot.options) <= _MAX_BOXES and not isinstance(slot, Groups)


def typed_move(posted: "MultiDict[str, str]") -> str:
    words = [posted.get("move", "")]
    for index in range(_MAX_FIELDS):
        if values := [value for value in posted.getlist(f"slot{index}") if value.strip()]:
            words += [posted.get(f"lead{index}", ""), *values]
    return " ".join(filter(None, words))
