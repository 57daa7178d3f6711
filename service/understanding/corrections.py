"""Work out what a message means once it has corrected itself."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from service.engine import Choice
from service.engine.parser import opens_with
from service.engine.words import Line
from service.understanding.clues import FIRM
from service.understanding.hedges import MAY_CORRECT, REVERSING
from service.understanding.likely import Guess, Ranking
from service.understanding.scene import Scene
from service.understanding.sentences import Kind, Sentence
from service.understanding.steps import Step, Walk
from service.understanding.stretch import Stretch
from service.understanding.turning_points import turning_points

# Put between a move and the words after it, to have those ranked as its correction.
_SLIP = "Oops,"
_TAKEN_BACK = "The words after it may correct it, doubt it or take it back."


def corrected(sentences: Sequence[Sentence], scene: Scene) -> tuple[Step, list[str]] | None:
    """The whole message as one step that is not sure, and its chat, if anything is corrected."""
    walk = cache(lambda before: Walk(before, scene).take_all())
    for before, after, is_plain in turning_points(sentences, scene):
        first = walk(tuple(before))
        steps = [step for step in first.steps if step.move and not step.move.command.answer]
        is_exact = any(step.is_exact for step in steps)
        if steps and (is_plain or _forbids(after[0].text, steps)):
            readings = _after_taking_back(steps, after, scene)
        else:
            readings = _after_a_remark(steps, after) if is_exact else []
        if readings:
            talk = [text for text, kind in after if kind is Kind.TALK]
            whole = replace(
                steps[0],
                typed=" ".join(text for text, kind in sentences if kind is not Kind.COURTESY),
                readings=[[*reading, *talk] for reading in readings],
                doubt=_TAKEN_BACK,
                is_exact=is_exact or len(readings) > 1,
                can_wait=False,
            )
            return whole, [text for text, kind in sentences if kind is Kind.COURTESY]
    return None


def _forbids(text: str, steps: Sequence[Step]) -> bool:
    """As "don't complete it yet" does."""
    stretch = Stretch(text)
    verbs = {word for step in steps if step.move for word in step.move.command.first_words}
    verbs |= {"end", "count", "mark", "finish"}
    denied = (at for at in stretch.negated if stretch.words[at - 1] in ("dont", "not", "wont"))
    return any(stretch.words[at] in verbs for at in denied)


def _commands(steps: Sequence[Step]) -> list[str]:
    return [text for step in steps for text in step.readings[0]]


def _after_a_remark(steps: Sequence[Step], after: Sequence[Sentence]) -> list[list[str]]:
    """No reading at all, unless the remark points to another move."""
    text, scene = after[0].text, steps[-1].scene
    is_cued = bool(MAY_CORRECT.search(text))
    # A further step of the turn names cards too, and is read as that.
    is_a_step = not scene.is_one_move and not (steps[-1].move and steps[-1].move.command.final)
    verbs = [verb for command in scene.offered for verb in command.first_words]
    is_brief = len(text.split()) < 3 and not opens_with(text, verbs)
    if is_a_step and not (is_cued or is_brief):
        return []
    if not (amended := _amended(steps, after[:1], is_plain=False)):
        return []
    rest = [text for text, kind in after[1:] if kind is Kind.COMMAND]
    return [[*amended, *rest], [*_commands(steps), *rest]]


def _after_taking_back(
    steps: Sequence[Step], after: Sequence[Sentence], scene: Scene
) -> list[list[str]]:
    """The later words may amend one command, or state them all afresh, or give nothing instead."""
    words = [sentence for sentence in after if sentence.kind not in (Kind.TALK, Kind.COURTESY)]
    exact = (at for at, (text, _) in enumerate(words) if at and scene.move_in(text))
    end = next(exact, len(words))
    rest = [text for text, kind in words[end:] if kind is Kind.COMMAND]
    amended = _reversed(steps, words) or _amended(steps, words[:end], is_plain=True)
    amended += rest if amended else []
    again = [step for step in Walk(words, scene).take_all().steps if step.move]
    firm = [step for step in again if step.is_firm or _has_its_verb(step)]
    restated, afresh = _commands(firm or again), len(firm) - len(rest)
    if afresh > 1 or (afresh >= len(steps) and _has_its_verb(firm[0])):
        readings = [restated, amended, _commands(steps)]
    elif amended or firm:
        readings = [amended, restated, _commands(steps)]
    else:
        readings = [_commands(steps), restated]
    return list(filter(None, readings))


def _reversed(steps: Sequence[Step], words: Sequence[Sentence]) -> list[str]:
    """The commands, with the two values of the last one "the other way round"."""
    move = steps[-1].move
    is_a_pair = move and [isinstance(slot, Choice) for slot in move.command.slots] == [True, True]
    if not move or not is_a_pair or not any(REVERSING.search(text) for text, _ in words):
        return []
    text = move.command.write(dict(zip(move.values, [*move.values.values()][::-1], strict=True)))
    return [*_commands(steps[:-1]), text] if steps[-1].scene.move_in(text) else []


def _has_its_verb(step: Step) -> bool:
    return step.readings[0][0].split()[0] in Line(step.typed).words


def _amended(steps: Sequence[Step], words: Sequence[Sentence], *, is_plain: bool) -> list[str]:
    """The commands, with the one changed that the later words fit best. Empty if they fit none."""
    later = "\n".join(sentence.text for sentence in words)
    changes = [
        (guess.move.verb == step.move.verb, guess.score, index, guess.text)
        for index, step in enumerate(steps)
        if step.move and (guess := _in_place_of(step, later, is_plain=is_plain))
    ]
    if not changes:
        return []
    *_, changed, text = max(changes)
    return [*_commands(steps[:changed]), text, *_commands(steps[changed + 1 :])]


def _in_place_of(step: Step, later: str, *, is_plain: bool) -> Guess | None:
    """The move is ranked again with the later words, which count for more than its own."""
    move = step.move
    if not move or (move.command.text_slot and not step.is_in_game):
        return None
    stretch = Stretch(f"{move.text}\n{_SLIP} {later}")
    guesses = Ranking(stretch, step.scene).best()
    guess = next((g for g in guesses if step.scene.is_shared(g.move) != step.is_in_game), None)
    if not guess or guess.move.text == move.text or _SLIP in guess.text:
        return None
    if guess.move.verb != move.verb:
        return guess if is_plain and (guess.is_a_step or guess.fit.verb) else None
    # With no plain word of correction, a name in passing is not enough.
    new = range(len(Line(move.text).words) + 1, len(stretch.words))
    is_named = any(c.worth >= FIRM and c.start in new for _, c, _ in guess.fit.filling.used)
    is_brief = len(stretch.telling(new)) < (4 if MAY_CORRECT.search(later) else 2)
    adds = any(move.values.get(name) is None and value for name, value in guess.move.values.items())
    return guess if is_plain or is_named or is_brief or adds else None
