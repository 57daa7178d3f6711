"""Read a whole message. Its commands are sure, or likely, or it is chat."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from service.engine import Line, Refusal
from service.understanding.corrections import corrected
from service.understanding.hedges import PUTTING_OFF, frames
from service.understanding.letters import addressed
from service.understanding.likely import MOST, bare_answers
from service.understanding.scene import Scene
from service.understanding.sentences import MAX_SENTENCES, Kind, Sentence, count_sentences, split
from service.understanding.steps import INEXACT, Step, Walk
from service.understanding.stretch import Stretch

MAX_COMMANDS = 50
_SUPPOSED = "The words round it may only suppose it, report it or put it off."
_BESIDE = "Another part of your mail looks like a move too."
_NO_HALF = "Another part of your mail could not be read, and I play no half of a turn."


@dataclass
class Meaning:
    # To be played now, in this order. The rules may yet refuse them.
    sure: list[str] = field(default_factory=list)
    # Words that are not played, each with the reason.
    held: list[tuple[str, str]] = field(default_factory=list)
    # What those may mean, the likeliest first. Each reading is one command or more.
    likely: list[list[str]] = field(default_factory=list)
    # The keys of the questions that the readings answer.
    answers: set[str] = field(default_factory=set)
    chat: list[str] = field(default_factory=list)
    # Set if nothing may be played before the writer has seen the first of `likely`, and says why.
    question: str = ""
    # Lines of a verbatim text that may have been meant as commands, each with why it was none.
    unheeded: list[tuple[str, str]] = field(default_factory=list)
    # Whether what is held is a complaint or a farewell, and so no attempt at a move.
    is_a_request: bool = False


def read(typed: str, scene: Scene) -> Meaning:
    """It changes nothing. Raises Refusal for a message past the limit."""
    if count_sentences(typed) > MAX_SENTENCES:
        raise Refusal(f"A mail may hold {MAX_SENTENCES} sentences round its orders or reports.")
    sentences = split(typed, scene)
    if sum(s.kind not in (Kind.PROSE, Kind.COURTESY) for s in sentences) > MAX_COMMANDS:
        raise Refusal(f"A mail may hold {MAX_COMMANDS} commands.")
    if found := corrected(sentences, scene):
        steps, chat = [found[0]], found[1]
    else:
        walk = Walk(sentences, scene).take_all()
        steps, chat = walk.steps, walk.chat
    prose = "\n".join(text for text, kind in sentences if kind is Kind.PROSE)
    # A bare "Not yet" is an answer.
    is_put_off = bool(PUTTING_OFF.search(prose)) and Line(typed[:20]).words != ["not", "yet"]
    if is_put_off and not any(step.is_exact for step in steps):
        return Meaning(chat=[sentence.text for sentence in sentences])
    if (
        not steps
        and prose
        and (answers := addressed(typed, scene) or bare_answers(Stretch(prose), scene))
    ):
        readings = [[text] for text in answers]
        steps, chat = [Step(prose, scene, scene.understand(answers[0]), readings, 0, INEXACT)], []
    for step in steps:
        if step.move and not step.doubt and not step.move.command.answer:
            is_hedged = _is_hedged(sentences, step.at) or (is_put_off and step.is_in_game)
            step.doubt = _SUPPOSED if is_hedged else ""
    return _meaning(steps, chat)


def _is_hedged(sentences: Sequence[Sentence], at: int) -> bool:
    above = [text for text, kind in sentences[max(at - 1, 0) : at] if kind is Kind.PROSE]
    text = sentences[at].text
    # A move in quotation marks is someone's words, unless it is all there is.
    is_alone = len(sentences) == 1 and text.rstrip(".")[-1:] in "\"'”’»"
    return any(map(frames, above)) or (text[0] in "\"'“‘«" and not is_alone)


def _meaning(steps: list[Step], chat: list[str]) -> Meaning:
    if not any(step.doubt for step in steps):
        return Meaning(sure=[step.typed for step in steps], chat=chat)
    legal, unread = [s for s in steps if s.move], [s for s in steps if not s.move]
    is_half = any(step.is_exact and not (step.move and step.scene.is_one_move) for step in steps)
    if unread and (is_half or not legal):
        return _unreadable(steps, chat)
    for step in legal if unread else ():
        step.doubt, step.can_wait = step.doubt or _BESIDE, False
    waiting = [step for step in _waiting(legal) if not _only_asks(step)]
    held = " ".join(step.typed for step in waiting), next(s.doubt for s in waiting if s.doubt)
    likely = _readings(waiting)
    moves = [waiting[0].scene.move_in(text) for reading in likely for text in reading]
    return Meaning(
        sure=[step.typed for step in legal if step not in waiting],
        held=[held, *((step.typed, step.doubt or _refusal(step)) for step in unread)],
        likely=likely,
        answers={move.key for move in moves if move and move.key},
        chat=chat,
    )


def _waiting(steps: list[Step]) -> list[Step]:
    """One step that is not sure holds up the others, unless it is only an afterthought."""
    unsure = [step for step in steps if step.doubt]
    if not all(step.can_wait for step in unsure):
        return steps
    # A later move may rest on it only if they make up one turn.
    return steps[steps.index(unsure[0]) :] if unsure[0].scene.owed else unsure


def _only_asks(step: Step) -> bool:
    return bool(step.move and step.move.command.answer and not step.doubt)


def _unreadable(steps: Sequence[Step], chat: list[str]) -> Meaning:
    meaning = Meaning(chat=chat)
    for step in steps:
        if not step.is_in_game and not step.doubt:
            meaning.sure.append(step.typed)
        elif step.move:
            meaning.held.append((step.typed, _NO_HALF))
        else:
            meaning.held.append((step.typed, step.doubt or _refusal(step)))
    return meaning


def _refusal(step: Step) -> str:
    try:
        step.scene.understand(step.typed)
    except Refusal as refusal:
        return str(refusal)
    return _NO_HALF


def _readings(steps: Sequence[Step]) -> list[list[str]]:
    """The likeliest reading of each step, and then others that differ from it in one step."""
    likeliest = [_written(step, step.readings[0]) for step in steps]
    found = [likeliest] + [
        [*likeliest[:index], _written(step, other), *likeliest[index + 1 :]]
        for index, step in enumerate(steps)
        for other in step.readings[1:]
        if step is steps[-1] or not _ends_the_turn(step, other[-1])
    ]
    flat = (tuple(command for part in reading for command in part) for reading in found)
    return list(map(list, dict.fromkeys(flat)))[:MOST]


def _ends_the_turn(step: Step, text: str) -> bool:
    move = step.scene.move_in(text)
    return bool(move and step.move and move.command.final and not step.move.command.final)


def _written(step: Step, commands: Sequence[str]) -> list[str]:
    """As the log would word them, so that the writer sees how they were understood."""
    written = list(commands)
    for index, text in enumerate(commands):
        with suppress(Refusal):
            move = step.scene.understand(text)
            slot = move.command.text_slot
            private = {slot.name: move.note.text} if slot and move.note else {}
            written[index] = move.command.write({**move.values, **private})
    return written
