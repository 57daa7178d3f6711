"""Work through a mail: play the commands that are sure, and suggest those that are likely."""

import logging
from collections.abc import Sequence

from sqlalchemy.exc import SQLAlchemyError

from service.commands import verbatim_mail
from service.commands.executor import CommandExecutor
from service.commands.lateness import lateness
from service.commands.plain_requests import with_any_request
from service.commands.previews import ask_first
from service.commands.reader import Reader
from service.commands.rehearsal import SeatScene
from service.engine import Refusal
from service.engine.examples import nearest
from service.engine.parser import opens_with
from service.engine.refusals import TooSlow
from service.engine.shared_commands import is_talk
from service.tables.loading import load_match
from service.tables.outcome import Outcome, Step, echo, not_done, nothing_done
from service.understanding.message import Meaning, read
from service.understanding.sentences import MAX_SENTENCES

log = logging.getLogger(__name__)

_FAULT = "I could not read it. Please send the command alone, as the examples have it."
_WHICH = "I am still not sure which you mean."
_NOT_TRIED = "It was not tried, because a command before it was refused."
_ALL_OR_NOTHING = "A command after it was refused, and these are played together or not at all."


def _read_command(executor: CommandExecutor, text: str) -> Outcome:
    return Outcome(steps=[executor.execute(text)])


def _read_message(executor: CommandExecutor, text: str) -> Outcome:
    move = executor.move_in(text) if "\n" not in text else None
    if (
        move
        and move.text == text
        and not (move.command.text_slot or verbatim_mail.previewed(executor))
    ):
        return _read_command(executor, text)
    try:
        meaning = with_any_request(executor, text, _meaning_of(executor, text))
    except Refusal as refusal:
        return nothing_done("refused", text, str(refusal))
    except (SQLAlchemyError, TooSlow):
        raise
    except Exception as error:
        # Ranking tries a game's slots on words that they were not written for. Nothing has changed,
        # so the table need not halt. The error's own words may quote a hand.
        log.error("Reading a mail at table %s gave %s", executor.row.table_id, type(error).__name__)
        return nothing_done("refused", text, _FAULT)
    # A private word that could not be read still claims its file, or public talk would get that.
    unread = [*(typed for typed, _ in meaning.held[bool(meaning.likely) :]), *meaning.chat]
    executor.share_files([*meaning.sure, *(meaning.likely or [[]])[0], *unread])
    unheeded = [not_done(typed, reason) for typed, reason in meaning.unheeded]
    if meaning.question:
        steps = ask_first(executor, meaning.likely, meaning.question)
        return Outcome(steps=steps, ignored=list(map(echo, meaning.chat[:10])), unheeded=unheeded)
    if not (meaning.sure or meaning.held):
        return _nothing_understood(executor, meaning.chat)
    steps = play(executor, meaning.sure)
    can_go_on = all(step.result == "applied" for step in steps)
    for typed, reason in meaning.held:
        steps.append(not_done(typed, reason))
        if not (meaning.likely or meaning.is_a_request):
            steps[-1].nearest = nearest(executor.meant_by(typed), typed)
    if meaning.likely and (can_go_on or meaning.is_a_request):
        executor.likely, executor.likely_answers = meaning.likely, meaning.answers
    return Outcome(steps=steps, ignored=list(map(echo, meaning.chat[:10])), unheeded=unheeded)


def _meaning_of(executor: CommandExecutor, text: str) -> Meaning:
    """Words that mean nothing alone may amend the suggestion that they answer: "no, on D4"."""
    if executor.match.game.verbatim:
        return verbatim_mail.meaning_of(executor, text)
    meaning, asked = read(text, SeatScene(executor)), executor.asked()
    if meaning.sure or meaning.held or not asked or asked.number != executor.row.suggestion:
        return meaning
    moves = (executor.move_in(command) for command in asked.readings[0])
    # The words would be taken for more of a letter.
    is_letter = any(move and move.command.text_slot and not move.question for move in moves)
    again = "\n".join([*asked.readings[0], f"Oops, {text}"])
    amended = [] if is_letter else read(again, SeatScene(executor)).likely[:1]
    is_new = amended and amended[0] not in asked.readings
    readings = [*amended, *asked.readings] if is_new else asked.readings
    return Meaning(held=[(text, _WHICH)], likely=readings, answers=set(asked.answers))


def _nothing_understood(executor: CommandExecutor, chat: Sequence[str]) -> Outcome:
    owed = executor.seat.name in executor.match.awaited() and executor.offered
    still = " Your move is still owed." if owed else ""
    if not chat:
        reason = f"I found nothing typed. Quoted text is never read as a move.{still}"
        return nothing_done("refused", "", reason)
    known = [command.verb for command in (*executor.offered, *executor.always)]
    reason = (
        "I found no command in it, so I took it for chat. Quoted text is not read, and only what "
        'follows "say" or "tell" is passed on.'
    )
    if executor.locked.table.messages == "off":
        reason = "I found no command in it. Messages are off here, so it was shown to nobody."
    attempts = [text for text in chat if opens_with(text, known) and "?" not in text][:1]
    for attempt in attempts:
        try:
            executor.understand(attempt)
        except Refusal as refusal:
            reason = str(refusal)
    if any(_may_be_a_move(executor, text) for text in chat):
        reason = lateness(executor.locked, executor.seat, executor.row, executor.keys) or reason
    outcome = nothing_done("refused", " ".join(chat), reason + still)
    outcome.steps[0].nearest = nearest(executor.offered, attempts[0]) if attempts else []
    return outcome


def _may_be_a_move(executor: CommandExecutor, text: str) -> bool:
    """Out of turn, no command is on offer to read it against."""
    return any(map(str.isdigit, text)) or opens_with(text, executor.match.game.verbs)


def play(executor: CommandExecutor, commands: Sequence[str]) -> list[Step]:
    if executor.locked.table.messages == "unsigned":
        # An unsigned message can't go with a move, and it is the message that can wait.
        commands = sorted(commands, key=lambda text: _is_a_message(executor, text))
    steps: list[Step] = []
    # Once a move of the game has failed, the later ones may rest on it, and get this reason.
    blocked: str | None = None
    rehearsed, failure = 0, dict[int, Step]()
    for index, text in enumerate(commands):
        if not executor.is_about_the_game(text) or verbatim_mail.is_a_submission(executor, text):
            steps.append(executor.execute(text))
            continue
        if executor.likely:
            steps.append(executor.hold(text, "It waits with the command before it."))
            continue
        move = None if blocked else executor.move_in(text)
        if move and move.command.revocable and rehearsed <= index < len(commands) - 1:
            rehearsed, failure = _rehearse(executor, commands, index)
            blocked = _ALL_OR_NOTHING if failure else None
        step = failure.get(index) or (
            not_done(text, blocked) if blocked else executor.execute(text)
        )
        steps.append(step)
        if step.result != "applied" and (not blocked or index in failure):
            blocked = _NOT_TRIED
    return steps


def _is_a_message(executor: CommandExecutor, text: str) -> bool:
    return bool((move := executor.move_in(text)) and is_talk(move))


def _rehearse(
    executor: CommandExecutor, commands: Sequence[str], first: int
) -> tuple[int, dict[int, Step]]:
    """Try the moves on a copy of the game, up to the first that would reveal something.

    Returns where the run ends, and the refusal, by its index, if there is one.
    """
    locked = executor.locked
    copy = CommandExecutor(
        locked, executor.seat, executor.row, load_match(locked.session, locked.table)
    )
    copy.keys, copy.attachments = executor.keys, executor.attachments
    for index, text in enumerate(commands[first:], start=first):
        if not copy.is_about_the_game(text):
            continue
        try:
            move = copy.understand(text)
        except Refusal as refusal:
            return len(commands), {index: copy.refused(text, refusal)}
        if not move.command.revocable:
            return index, {}
        copy.match.apply(move)
    return len(commands), {}


READER = Reader(_read_message, _read_command, play, MAX_SENTENCES)
