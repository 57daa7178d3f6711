"""Examples for people. Those of a `Position` are for programs, and are merely legal."""

import logging
from dataclasses import dataclass, replace

from service.engine import Choice, Command, Dice
from service.engine.commands import Question
from service.engine.match import Match
from service.notify.hints import Hint
from service.tables.position import Asked, Offered, Position, questions_to_show

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Advised(Asked):
    hint: Hint | None = None


def hints_for(match: Match, seat: str) -> list[Hint]:
    asked = (question for question in questions_to_show(match, seat) if not question.ask.any_time)
    return [hint for question in asked if (hint := _advice(question, match))]


def with_sensible_examples(seen: Position, match: Match) -> Position:
    """Each question leads with what the game's bot would play, and has that as its `hint`."""
    if not seen.asks:
        return seen
    questions = {question.key: question for question in match.questions_for(seen.seat or "")}
    return replace(seen, asks=[_sensible(ask, questions[ask.key], match) for ask in seen.asks])


def _sensible(ask: Asked, question: Question, match: Match) -> Asked:
    declared = {command.usage: command for command in question.ask.commands if not command.barred}
    hint = _advice(question, match)
    text, advised = (hint.text, hint.command.usage) if hint else (None, None)
    commands = [
        _offered(offered, declared[offered.usage], text if offered.usage == advised else None)
        for offered in ask.commands
    ]
    commands.sort(key=lambda offered: not (offered.usage == advised and offered.examples))
    shown = [example for offered in commands for example in offered.examples]
    return replace(
        Advised(**vars(ask)), commands=commands, examples=shown or ask.examples, hint=hint
    )


def _advice(question: Question, match: Match) -> Hint | None:
    seat = question.ask.seat
    if not match.game.capabilities.gives_advice:
        return None
    # The bot has the seat's view and public dice, so its move says nothing of the game's secret.
    dice = Dice(b"examples", question.key)
    try:
        text = match.game.bot(match.view(seat), question.ask, dice) or question.ask.default
        return Hint(text, match.understand(seat, text, [question.key])) if text else None
    except Exception:
        # A table of people must not be halted by a fault in a bot that none of them uses.
        log.exception("The bot of %s has failed to give an example", match.game.name)
        return None


def _offered(offered: Offered, command: Command, advice: str | None) -> Offered:
    slot = command.text_slot
    if not command.slots or is_side_step(command):
        return replace(offered, examples=[])
    # A bot's prose is a poor model, and a bare verb shows nothing of the slots.
    useful = advice and advice != command.verb and not (slot and not slot.optional)
    return replace(offered, examples=[advice] if advice and useful else offered.examples[:1])


def is_side_step(command: Command) -> bool:
    """Such as "scrap PROJECT". Its usage says it all, and to show it would read as advice."""
    one_choice = len(command.slots) == 1 and isinstance(command.slots[0], Choice)
    return one_choice and not command.final and not command.examples
