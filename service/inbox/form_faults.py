"""What is wrong with a form that someone has tapped: which field, and why, in words for a page."""

from collections.abc import Sequence
from contextlib import suppress

from service.engine import Command, Prose, Refusal, Slot, parse
from service.engine.fields import spilled, unfilled, unreadable
from service.engine.parser import Reading
from service.engine.refusals import Incomplete
from service.engine.worded import field_of, for_tapping
from service.inbox.sent_form import SentForm
from service.store.models import Inbox
from service.tables.outcome import FieldFault, Outcome, not_done
from service.tables.suggestions import number_in

_PREVIEW = "preview"
_NO_REASON = FieldFault(inputs=["because"], caption="Reason", words="Give a reason.")
_UNREAD = "That can't be read."
_SPILLED = "The start of your text could be taken for this. Fill this in, or start another way."
_NO_MOVE = "That is not one of the choices now."


def stop_early(form: SentForm, row: Inbox, offered: Sequence[Command]) -> Outcome | None:
    """For a form with an empty field, or one that has yet to ask first.

    Once the fields are joined, the first word of a message could pass for the name left out.
    """
    gaps = [_gaps(form, row, command) for command in _drawn_for(form, _meant(form, offered))]
    faults = gaps[0] if gaps and all(gaps) else []
    if "because" in form.fields and not form.get("because").strip():
        faults.append(_NO_REASON)
    reading = None if faults or number_in(row.key) else _reading(form, offered)
    if faults := faults or (_spills(form, reading) if reading else []):
        return Outcome(steps=[not_done(row.text, faults[0].words)], faults=faults)
    if reading and reading.command.consequence and not form.get("sure"):
        warned = not_done(row.text, reading.command.consequence)
        return Outcome(steps=[warned], asks_first=reading.command.verb)
    return None


def _reading(form: SentForm, offered: Sequence[Command]) -> Reading | None:
    with suppress(Refusal):
        return parse(form.move(with_reason=False), offered)
    return None


def _spills(form: SentForm, reading: Reading) -> list[FieldFault]:
    command, values = reading
    if not _meant(form, [command]):
        return []
    fields = _fields(form, command)
    return [
        _at(command, slot, f"{_UNREAD} {slot.request}" if values[slot.name] is None else _SPILLED)
        for slot in spilled(command, fields, values)
    ]


def explain(form: SentForm, outcome: Outcome, offered: Sequence[Command]) -> list[FieldFault]:
    """Call it before the outcome is stored, while its reason still has its words for a page."""
    step = next(step for step in outcome.steps if step.result != "applied")
    reason, meant = step.reason or "", _meant(form, offered)
    if step.result != "refused" or outcome.suggestion:
        return [FieldFault(words=for_tapping(reason))]
    if form.get("first") == _PREVIEW and meant and (text := meant[0].text_slot):
        return [_at(meant[0], text, for_tapping(reason))]
    try:
        parse(form.move(with_reason=False), meant or offered)
    except (Incomplete, Prose) as refusal:
        if not any(command.barred == str(refusal) for command in offered):
            return _unread(form, meant, str(refusal))
    except Refusal as refusal:
        reason = str(refusal) if meant else reason
    return [_blamed(_drawn_for(form, meant), reason)]


def _meant(form: SentForm, offered: Sequence[Command]) -> list[Command]:
    """The commands whose slots the fields may be. A button that holds a whole move has none."""
    verb = form.get("move") if form.get("first") in ("", _PREVIEW) else None
    return [command for command in offered if command.verb == verb and not command.barred]


def _drawn_for(form: SentForm, meant: Sequence[Command]) -> Sequence[Command]:
    """Of several with one verb, those whose slots the form names."""
    names = form.get("blanks").split()
    return [one for one in meant if names and [slot.name for slot in one.slots] == names] or meant


def _fields(form: SentForm, command: Command) -> list[str]:
    return [
        form.slot(index) or (form.get("verbatim").strip() if slot is command.text_slot else "")
        for index, slot in enumerate(command.slots)
    ]


def _gaps(form: SentForm, row: Inbox, command: Command) -> list[FieldFault]:
    slots = unfilled(command, _fields(form, command), has_files=bool(row.files))
    return [_at(command, slot, slot.if_empty or slot.request) for slot in slots]


def _unread(form: SentForm, meant: Sequence[Command], reason: str) -> list[FieldFault]:
    if field_of(reason):
        return [_blamed(meant, reason)]
    for command in _drawn_for(form, meant):
        if slots := unreadable(command, _fields(form, command)):
            return [_at(command, slot, f"{_UNREAD} {slot.request}") for slot in slots]
    return [FieldFault(words=_NO_MOVE)]


def _blamed(meant: Sequence[Command], reason: str) -> FieldFault:
    name, words = field_of(reason), for_tapping(reason)
    for command in meant:
        for slot in command.slots:
            if slot.name == name:
                return _at(command, slot, words)
    return FieldFault(inputs=[name] if name else [], words=words)


def _at(command: Command, slot: Slot, words: str) -> FieldFault:
    index = [one.name for one in command.slots].index(slot.name)
    inputs = [f"slot{index}", f"group{index}", *(["verbatim"] if slot is command.text_slot else [])]
    return FieldFault(inputs=inputs, caption=slot.caption, words=words)
