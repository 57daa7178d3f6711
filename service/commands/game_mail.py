"""Work through a mail: find its commands among the chat, and play those that are beyond doubt."""

import re
from collections.abc import Sequence
from difflib import get_close_matches
from functools import partial

from service.commands.executor import CommandExecutor
from service.commands.reader import Reader
from service.engine import Move, Refusal
from service.engine.examples import nearest
from service.engine.parser import opens_with, speaks_of_self
from service.engine.refusals import Prose
from service.engine.sentences import Kind, Sentence, split
from service.engine.words import Line
from service.inbox.pipeline import MAX_SENTENCES
from service.tables.loading import load_match
from service.tables.outcome import Outcome, Step, echo, not_done, nothing_done

MAX_COMMANDS = 50
# A sentence with more words than this is chat, even if it opens with a verb of the game.
_LONGEST_SLIP = 8

_CORRECTION = re.compile(
    r"\b(oops|meant?|wait|actually|instead|rather|correction|make that)\b", re.I
)
_RETRACTION = re.compile(r"\b(scratch|ignore|cancel|forget|disregard) (that|the above)\b", re.I)
_DOUBT = "It may be the end of the sentence before it. If you mean it, put a blank line above it."
_TWO_ANSWERS = "Your mail gives two answers to one question, or takes one back. Send just one."
_NOT_TRIED = "It was not tried, because a command before it was refused."
_ALL_OR_NOTHING = "A command after it was refused, and these are played together or not at all."


def _read_command(executor: CommandExecutor) -> Outcome:
    return Outcome(steps=[executor.execute(executor.row.text)])


def _read_message(executor: CommandExecutor) -> Outcome:
    text = executor.row.text
    sentences = split(text, partial(_classify, executor), partial(_is_legal, executor))
    chat = [sentence.text for sentence in sentences if sentence.kind is Kind.PROSE]
    if len(sentences) - len(chat) > MAX_COMMANDS:
        return nothing_done("refused", text, f"A mail may hold {MAX_COMMANDS} commands.")
    if len(chat) == len(sentences):
        return _nothing_understood(executor, chat)
    return Outcome(steps=_play(executor, sentences), ignored=list(map(echo, chat[:10])))


READER = Reader(_read_message, _read_command, MAX_SENTENCES)


def _move_in(executor: CommandExecutor, text: str) -> Move | None:
    try:
        return executor.understand(text)
    except Refusal:
        return None


def _is_legal(executor: CommandExecutor, text: str) -> bool:
    move = _move_in(executor, text)
    return bool(move and not move.command.text_slot)


def _classify(executor: CommandExecutor, text: str) -> Kind:
    try:
        command = executor.understand(text).command
    except Prose:
        return Kind.COMMAND if _is_slip(executor, text) else Kind.PROSE
    except Refusal:
        talking = [c.verb for c in (*executor.offered, *executor.always) if c.text_slot]
        return Kind.TALK if opens_with(text, talking) else Kind.COMMAND
    if command.grave and not speaks_of_self(Line(text).words):
        return Kind.GRAVE
    return Kind.TALK if command.text_slot else Kind.COMMAND


def _plays_in_runs(executor: CommandExecutor) -> bool:
    return any(command.revocable for command in executor.offered)


def _is_slip(executor: CommandExecutor, text: str) -> bool:
    """Whether this is a mistyped line of a run. As chat it would let the rest be played alone."""
    words = Line(text).words
    chatty = not 1 < len(words) <= _LONGEST_SLIP or text.endswith(("?", "!"))
    if chatty or not _plays_in_runs(executor):
        return False
    # The aliases of a one-word move, such as "done" and "no", open too much ordinary chat.
    verbs = [verb for c in executor.offered for verb in (c.verb, *(c.aliases if c.slots else ()))]
    if opens_with(text, verbs):
        return True
    mended = get_close_matches(words[0], verbs, cutoff=0.75)
    return any(_is_attempt(executor, " ".join([verb, *words[1:]])) for verb in mended)


def _is_attempt(executor: CommandExecutor, text: str) -> bool:
    try:
        executor.understand(text)
    except Refusal as refusal:
        return not isinstance(refusal, Prose)
    return True


def _nothing_understood(executor: CommandExecutor, chat: Sequence[str]) -> Outcome:
    if not chat:
        return nothing_done(
            "refused", "", "I found nothing typed. Quoted text is never read as a move."
        )
    known = [command.verb for command in (*executor.offered, *executor.always)]
    reason = "I found no command in it. Put each in a sentence of its own, with no question mark."
    for attempt in [text for text in chat if opens_with(text, known) and "?" not in text][:1]:
        try:
            executor.understand(attempt)
        except Refusal as refusal:
            reason = str(refusal)
    outcome = nothing_done("refused", " ".join(chat), reason)
    outcome.steps[0].nearest = nearest(executor.offered, " ".join(chat))
    return outcome


def _play(executor: CommandExecutor, sentences: Sequence[Sentence]) -> list[Step]:
    steps: list[Step] = []
    # Once a move of the game has failed, the later ones may rest on it, and get this reason.
    blocked: str | None = None
    answered: list[list[str]] = []
    rehearsed, failure = 0, dict[int, Step]()
    in_runs = _plays_in_runs(executor)
    for index, (text, kind) in enumerate(sentences):
        if kind is Kind.PROSE or Line(text).words in answered:
            continue
        about_the_game = executor.is_about_the_game(text)
        if kind is Kind.DOUBTFUL or not about_the_game:
            steps.append(
                not_done(text, _DOUBT) if kind is Kind.DOUBTFUL else executor.execute(text)
            )
            if in_runs and about_the_game and (not blocked or index in failure):
                blocked = _NOT_TRIED
            continue
        move = None if blocked else _move_in(executor, text)
        if move and move.command.revocable and index >= rehearsed:
            rehearsed, failure = _rehearse(executor, sentences, index)
            blocked = _ALL_OR_NOTHING if failure else None
        elif move and (move.command.final or in_runs):
            blocked = _TWO_ANSWERS if _has_rival(executor, move, sentences[index + 1 :]) else None
        step = failure.get(index) or (
            not_done(text, blocked) if blocked else executor.execute(text)
        )
        steps.append(step)
        if step.result == "applied" and move and move.command.final:
            answered += [Line(text).words, Line(move.text).words]
        elif step.result != "applied" and (not blocked or index in failure):
            blocked = _NOT_TRIED
    return steps


def _has_rival(executor: CommandExecutor, move: Move, later: Sequence[Sentence]) -> bool:
    """Whether the rest of the mail gives the move's question another answer, or corrects it.

    A move that leaves its question open may be followed by any other, so only a correction counts.
    """
    final, correcting = move.command.final, False
    for text, kind in later:
        correcting = correcting or bool(kind is Kind.PROSE and _CORRECTION.search(text))
        if kind is Kind.PROSE and _RETRACTION.search(text):
            return True
        if not (final or correcting):
            continue
        words = text.split()[-12:]
        tails = [" ".join(words[start:]) for start in range(len(words))] if correcting else []
        for candidate in tails if kind is Kind.PROSE else [text]:
            other = _move_in(executor, candidate)
            rival = other and (other.command.final if final else other.verb == move.verb)
            if other and rival and other.key == move.key and other.text != move.text:
                return True
            attempt = not other and opens_with(candidate, [move.verb, *move.command.aliases])
            if attempt and _classify(executor, candidate) is not Kind.PROSE:
                return True
    return False


def _rehearse(
    executor: CommandExecutor, sentences: Sequence[Sentence], first: int
) -> tuple[int, dict[int, Step]]:
    """Try the moves on a copy of the game, up to the first that would reveal something.

    Each is read, and held against the rest of the mail, in the position that it would meet.
    Returns where the run ends, and the refusal, by its index, if there is one.
    """
    locked = executor.locked
    copy = CommandExecutor(
        locked, executor.seat, executor.row, load_match(locked.session, locked.table)
    )
    for index, (text, kind) in enumerate(sentences[first:], start=first):
        if kind is Kind.PROSE or not copy.is_about_the_game(text):
            continue
        try:
            if kind is Kind.DOUBTFUL:
                raise Refusal(_DOUBT)
            move = copy.understand(text)
            if _has_rival(copy, move, sentences[index + 1 :]):
                raise Refusal(_TWO_ANSWERS)
        except Refusal as refusal:
            return len(sentences), {index: copy.refused(text, refusal)}
        if not move.command.revocable:
            return index, {}
        copy.match.apply(move)
    return len(sentences), {}
