"""A command as an HTML form. `inbox/sent_form.py` reads one that has been posted."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from service.engine import (
    Choice,
    Command,
    Groups,
    Many,
    Number,
    Numbered,
    Passage,
    Refusal,
    Verbatim,
    Worded,
    parse,
)
from service.engine.examples import examples
from service.engine.fields import in_words
from service.engine.slots import Message, Slot
from service.tables.position import Asked, Position

_MAX_BOXES = 60


@dataclass(frozen=True)
class Field:
    slot: Slot
    # radio, checkbox, groups, number, text, passage, verbatim or hidden
    control: str
    # Each option's value and label.
    options: Sequence[tuple[str, str]] = ()


@dataclass(frozen=True)
class Form:
    command: Command
    fields: list[Field]

    def allows(self, **values: object) -> bool:
        """Whether the command's check passes these values, for a page that marks legal choices."""
        return not (self.command.check and self.command.check(**values))

    def given(self, **values: object) -> "Form":
        """For a page that already knows these slots' values, and so does not ask for them."""
        fields = [
            Field(f.slot, "hidden", [(str(values[f.slot.name]), "")])
            if f.slot.name in values
            else f
            for f in self.fields
        ]
        return Form(self.command, fields)


def forms_for(commands: Sequence[Command]) -> list[Form]:
    usable = (command for command in commands if examples([command], 1))
    return [Form(command, list(map(_field, command.slots))) for command in usable]


def _field(slot: Slot) -> Field:
    if isinstance(slot, Choice):
        return Field(slot, "radio", [(value, slot.names.label(value)) for value in slot.every()])
    if isinstance(slot, Numbered):
        return Field(slot, "radio", [(str(number), str(number)) for number in slot.options])
    if isinstance(slot, Many) and len(slot.options) <= _MAX_BOXES and not slot.in_order:
        options = [(value, slot.names.label(value)) for value in slot.options]
        return Field(slot, "groups" if isinstance(slot, Groups) else "checkbox", options)
    if isinstance(slot, Verbatim):
        return Field(slot, "verbatim")
    if isinstance(slot, Passage | Message):
        return Field(slot, "passage")
    return Field(slot, "number" if isinstance(slot, Number) else "text")


def with_defaults_in_words(position: Position, forms: Mapping[str, Sequence[Form]]) -> Position:
    """Each default gains the words of the form that would play it, for the deadline's line."""
    return replace(position, asks=[_with_words(ask, forms[ask.key]) for ask in position.asks])


def _with_words(ask: Asked, forms: Sequence[Form]) -> Asked:
    if not ask.default:
        return ask
    try:
        words = in_words(*parse(ask.default, [form.command for form in forms]))
    except Refusal:
        words = ask.default.capitalize()
    return replace(ask, default=Worded(ask.default, tapped=words))
