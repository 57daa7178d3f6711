"""Rank the legal moves against everyday wording. What it finds is only ever suggested."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from service.engine import Command, Move
from service.engine.commands import Values
from service.engine.examples import legal_moves
from service.understanding.clues import ALIAS, CUE, FIRM, VERB, Clue, Clues, find_clues, with_a_verb
from service.understanding.filling import completions, fillings
from service.understanding.fit import IMPLIED, Fit
from service.understanding.scene import Scene
from service.understanding.stretch import Stretch

MOST = 3
# The least that a guess must score, how far behind the best another may be, and what lets one
# stand as a step before a better one.
_ENOUGH, _CLOSE, _A_STEP = 2.2, 1.0, 4.0
_MOST_CLAUSES, _MOST_FILLINGS, _LONGEST_SLIP = 8, 6, 8
_ANNOUNCED = re.compile(r'\s*+(?:[:"“]|,?\s*(?:saying|and (?:i )?say|with (?:a|the) note)\b:?)')


class Guess(NamedTuple):
    text: str
    move: Move
    score: float
    fit: Fit

    @property
    def words(self) -> range:
        """Free text takes all that is left."""
        slot, words = self.move.command.text_slot, self.fit.words
        has_text = self.move.note or (slot and self.move[slot.name])
        return range(words.start, len(self.fit.stretch.words)) if has_text else words

    @property
    def is_a_step(self) -> bool:
        """Whether it can stand before a better guess, as one step of a turn."""
        is_filled = len(self.fit.filling.used) > 1 and self.move.command.revocable
        is_an_answer = self.fit.is_awaited and self.fit.verb_worth >= CUE
        is_clear = self.fit.is_firm or is_filled or is_an_answer or self.score >= _A_STEP
        return self.fit.is_meant and is_clear


class Ranking:
    """Of the moves in one scene, against one stretch of writing."""

    def __init__(self, stretch: Stretch, scene: Scene) -> None:
        self._stretch, self._scene = stretch, scene
        scene.effort.spend(len(stretch.words))
        offered = [command for command in scene.offered if not command.barred]
        always = with_a_verb(stretch, [command for command in scene.always if not command.barred])
        in_game = find_clues(stretch, offered, scene.people)
        self._pairs = list(zip(offered, in_game, strict=True))
        self._pairs += [(c, find_clues(stretch, [c], scene.people)[0]) for c in always]
        self._verbs = [clue for clues in in_game for clue in clues.verbs]
        self._names = [clue for clues in in_game for clue in clues.names]
        self._starts = {c.start for _, clues in self._pairs for c in (*clues.verbs, *clues.names)}
        self._found: dict[int, list[Guess]] = {}

    def best(self, first: int = 0) -> list[Guess]:
        """Of this clause and all after it, as one move."""
        clauses = range(first, len(self._stretch.clauses))
        return _best([guess for start in clauses for guess in self._starting_at(start)])

    def next_from(self, first: int) -> list[Guess]:
        """The readings of the first move that starts in this clause or a later one."""
        best = self.best(first)
        for guesses in filter(
            None, map(self._starting_at, range(first, len(self._stretch.clauses)))
        ):
            move = guesses[0].move
            is_rival = (
                move.command.final and move.key == best[0].move.key and guesses[0] is not best[0]
            )
            if guesses[0].is_a_step and not is_rival:
                return guesses
        return best

    def looks_like_a_move(self, words: range) -> bool:
        """For a clause that has no reading."""
        stretch = self._stretch
        names = [c for c in self._names if c.start in words and c.start not in stretch.negated]
        firm = {clue.start for clue in names if clue.worth >= FIRM}
        verbs = [clue for clue in self._verbs if clue.start in words and clue.worth >= CUE]
        known = {at for clue in (*names, *verbs) for at in clue.words}
        if len(words) <= _LONGEST_SLIP and self._opens_a_step(words):
            return True
        is_led = bool(names) and any(clue.start == words.start for clue in verbs)
        is_dense = len(stretch.telling(words) - known) <= len(known) / 2 + is_led
        return is_dense and (is_led or (bool(firm) and len({clue.start for clue in names}) > 1))

    def _opens_a_step(self, words: range) -> bool:
        """Whether it starts with the verb of a move that other moves may follow in one turn."""
        is_exclaimed = self._stretch.line.after(words.stop).startswith(("!", "?"))
        steps = (clues for command, clues in self._pairs if command.slots and command.revocable)
        verbs = (clue for clues in steps for clue in clues.verbs if clue.start == words.start)
        return len(words) > 1 and not is_exclaimed and any(clue.worth > CUE for clue in verbs)

    def _starting_at(self, first: int) -> list[Guess]:
        """The best readings of this clause, with as many of the next as make them better."""
        if first not in self._found:
            opening, *_ = clauses = self._stretch.clauses[first : first + _MOST_CLAUSES]
            ends = [clause.stop for clause in clauses if self._starts.intersection(clause)]
            ends = ends if self._starts.intersection(opening) else []
            fits = (fit for end in ends for fit in self._fits(opening, range(opening.start, end)))
            found = [guess for fit in fits for guess in _guesses(fit)]
            alone = _best([guess for guess in found if guess.fit.words == opening])
            is_step = alone and alone[0].fit.is_firm and not alone[0].move.command.final
            if is_step and not alone[0].fit.implied:
                # It is one step of a turn, which a later step must not take its words from.
                command = alone[0].fit.command
                found = [g for g in found if g.fit.words == opening or g.fit.command is command]
            self._found[first] = _best(found)
        return self._found[first]

    def _fits(self, opening: range, words: range) -> Iterator[Fit]:
        """Each starts in the opening clause."""
        stretch, everything = self._stretch, (self._verbs, self._names)
        for command, clues in self._pairs:
            verb = self._verb(command, clues, words)
            is_opened = bool(verb and verb.start in opening)
            if (
                verb
                and is_opened
                and verb.worth > CUE
                and self._has_another(command, clues, opening, words)
            ):
                continue
            if not is_opened and not any(clue.start in opening for clue in clues.names):
                continue
            self._scene.effort.spend(sum(clue.start in words for clue in clues.names))
            found = fillings(stretch, command, clues, words, self._scene.secrets)
            begun = (
                filling for filling in found if is_opened or filling.words.intersection(opening)
            )
            for filling in islice(begun, _MOST_FILLINGS):
                is_a_name = verb and verb.worth < ALIAS and filling.words.issuperset(verb.words)
                own = None if is_a_name else verb
                fit = Fit(stretch, self._scene, words, *everything, command, clues, own, filling)
                if (own or not fit.is_shared) and fit.is_plausible and fit.score >= _ENOUGH:
                    yield fit

    def _has_another(self, command: Command, own: Clues, opening: range, words: range) -> bool:
        """Whether a later clause has the verb of another command."""
        spans, later = {clue.words for clue in own.verbs}, range(opening.stop, words.stop)
        least = VERB if command.final else ALIAS
        others = (clue for clue in self._verbs if clue.worth >= least and clue.words not in spans)
        return any(c.start in later and c.start not in self._stretch.negated for c in others)

    def _verb(self, command: Command, clues: Clues, words: range) -> Clue | None:
        negated = self._stretch.negated
        verbs = [c for c in clues.verbs if c.start in words and c.start not in negated]
        if command is self._scene.declining:
            # "I won't intercept" is a pass.
            others = [c for c in self._verbs if c not in clues.verbs and c.worth >= CUE]
            refused = [c for c in others if c.start in words and c.start in negated]
            verbs += [clue._replace(worth=ALIAS) for clue in refused]
        return max(verbs, key=lambda clue: (clue.worth, len(clue.words)), default=None)


def _guesses(fit: Fit) -> list[Guess]:
    """The legal moves that it stands for, unless they are too many to choose from."""
    found = []
    for values in completions(fit.stretch, fit.command, fit.clues, fit.filling, fit.words):
        for words in _free_texts(fit):
            fit.scene.effort.spend(1)
            text = _written(fit.command, values, words)
            if move := fit.scene.move_in(text):
                found.append(Guess(text, move, fit.score + _recency(fit, move), fit))
        if len(found) > MOST and not _named_before(fit):
            return []
    if len(found) > MOST:
        return [guess for guess in found if guess.score > fit.score]
    return found


def _written(command: Command, values: Values, words: str | None) -> str:
    """The free text is left as it was typed, for its slot to read."""
    lead = command.text_slot.lead if command.text_slot and words else ""
    return " ".join(filter(None, [command.write(values), lead, words]))


def _free_texts(fit: Fit) -> list[str | None]:
    """What may be meant for the command's text. One word is too little to make chat public."""
    slot, end = fit.command.text_slot, max(fit.used) + 1
    if not slot:
        return [None]
    rest = fit.stretch.line.after(end)
    announced = _ANNOUNCED.match(rest)
    text = (rest[announced.end() :] if announced else rest).lstrip(' .,;!-–—\n"“').rstrip('"”')
    if not slot.optional:
        is_opening = not fit.stretch.telling(range(fit.words.start, end)) - fit.used
        is_asked_for = slot.private or not fit.is_shared or (fit.verb and len(fit.verb.words) > 1)
        return [text] if text and is_opening and is_asked_for else []
    if slot.usual and not fit.verb and all(other.optional for other in fit.command.slots):
        return [fit.stretch.line.text, None]
    return [text, None] if text and (announced or (slot.usual and rest[:1] in ".,!\n")) else [None]


def _named_before(fit: Fit) -> list[tuple[str, Clue]]:
    """Earlier names for the slots that are left out."""
    clues = ((slot.name, clue) for slot in fit.implied for clue in fit.clues.slots[slot.name])
    return [(name, c) for name, c in clues if c.start < fit.words.start and c.worth >= FIRM]


def _recency(fit: Fit, move: Move) -> float:
    """In "complete it", the thing that was named last is the likeliest."""
    starts = [c.start for name, c in _named_before(fit) if move.values.get(name) in c.values]
    return IMPLIED * (1 + max(starts)) / (1 + fit.words.start) if starts else 0


def _best(guesses: Sequence[Guess]) -> list[Guess]:
    distinct: dict[str, Guess] = {}
    for guess in sorted(guesses, key=lambda guess: (-round(guess.score, 3), len(guess.fit.words))):
        distinct.setdefault(guess.text, guess)
    ranked = list(distinct.values())
    return [guess for guess in ranked if guess.score >= ranked[0].score - _CLOSE][:MOST]


def bare_answers(stretch: Stretch, scene: Scene) -> list[str]:
    """For words that name no move: the only one there is, or one that asks just for words."""
    usable = [command for command in scene.owed if not command.barred]
    moves = [move for command in usable for move in islice(legal_moves(command), 2)]
    if stretch.line.text.endswith("?"):
        return []
    found = moves if len(moves) == 1 else [t for c in usable for t in _in_their_words(stretch, c)]
    return [text for text in found if scene.move_in(text)]


def _in_their_words(stretch: Stretch, command: Command) -> Iterator[str]:
    slot, everything = command.text_slot, range(len(stretch.words))
    is_wanted = slot and slot.runs_on and (slot.usual or not slot.optional)
    if slot and is_wanted and all(other.optional for other in command.slots[:-1]):
        (clues,) = find_clues(stretch, [command], ())
        filling = fillings(stretch, command, clues, everything, ())[0]
        for values in completions(stretch, command, clues, filling, everything):
            yield _written(command, values, stretch.line.text)
