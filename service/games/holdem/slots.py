"""The blanks in this game's commands, where secrets and free text share a line.

Free text starts only behind a word that announces it, so that it can't swallow a mistyped value.
"""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from service.engine import EVERYONE, Choice, Dealer, Line, Many, Move, Number, Refusal, Text, Worded
from service.games.holdem.cards import CARD_NAMES, CARDS, role_account
from service.games.holdem.states import DOUBTFUL_CODES

FALLEN = "{} is not on the big board any more."

_FREE_TEXT = re.compile(r"\b(?:saying|with|note)\b|[:(]", re.IGNORECASE)
_NOTE_OPENINGS = ("with a note", "with the note", "with note", "with", "note", "saying")
_COURTESIES = ("please", "thanks", "thank you", "please thanks", "cheers")
# Aces that are also words, unless they are typed in capitals.
_LOOK_ALIKES = ("as", "ah", "ad")


def _as_a_move(line: Line, spans: Iterator[tuple[int, Any]]) -> Iterator[tuple[int, Any]]:
    """Read a value as the parser would in a command with no free text.

    There a question is no move, and thanks at the end do no harm.
    """
    if "?" in _FREE_TEXT.split(line.text, maxsplit=1)[0]:
        return
    for end, found in spans:
        yield len(line.words) if " ".join(line.words[end:]) in _COURTESIES else end, found


def _refuse_doubtful(meanings: Sequence[str]) -> None:
    if state := DOUBTFUL_CODES.get(meanings[0]):
        raise Refusal(f'"{meanings[0]}" is a word too. If you mean {state}, write it in full.')


class OneOf(Choice):
    def spans(self, line: Line, at: int) -> Iterator[tuple[int, Any]]:
        return _as_a_move(line, super().spans(line, at))


class SomeOf(Many):
    def spans(self, line: Line, at: int) -> Iterator[tuple[int, Any]]:
        return _as_a_move(line, super().spans(line, at))


class Year(Number):
    def spans(self, line: Line, at: int) -> Iterator[tuple[int, int]]:
        return _as_a_move(line, super().spans(line, at))


class Home(Choice):
    def settle(self, found: tuple[str, ...]) -> str:
        _refuse_doubtful(found)
        return super().settle(found)

    @property
    def hint(self) -> str:
        return 'Name one of the states, such as Texas or TX, or say "random".'


class States(SomeOf):
    def spans(self, line: Line, at: int) -> Iterator[tuple[int, Any]]:
        if line.words[at - 1] == "in":
            # It was skipped as a filler, and may have been meant as Indiana.
            return iter(())
        led = line.words[at : at + 1] in (["for"], ["lose"], ["losing"])
        return super().spans(line, at + 1 if led else at)

    def settle(self, found: Any) -> Any:
        for meanings in found:
            _refuse_doubtful(meanings)
        return super().settle(found)

    def _check_copies(self, values: Sequence[str]) -> None:
        for value in values:
            if values.count(value) > 1:
                raise Refusal(f"You name {value} more than once.")

    @property
    def hint(self) -> str:
        return "Name states from the big board, in full or by their two letters."


class BallotNote(Text):
    """A replay puts a word in brackets for private text, with no lead, so a bracket opens one."""

    def spans(self, line: Line, at: int) -> Iterator[tuple[int, str]]:
        if line.after(at).lstrip().startswith(("(", ":")):
            return super().spans(line, at)
        ends = [end for opening in _NOTE_OPENINGS if (end := line.skip(opening, at))]
        return super().spans(line, ends[0]) if ends else iter(())


def saying(name: str, example: str, *, usual: bool = False) -> Text:
    """Optional words for the whole table."""
    return Text(
        name,
        lead="saying",
        optional=True,
        example=example,
        runs_on=True,
        usual=usual,
        label=f"{name.capitalize()}, for all to read",
    )


def why_not_public(dealer: Dealer, seat: str, text: str | None) -> str | None:
    """Free text runs to the end of its line, and so may have caught a command meant as secret."""
    if not text:
        return None
    line = Line(text)
    held = [*dealer.cards(seat, CARDS), *dealer.cards(role_account(seat), CARDS)]
    for at, word in enumerate(line.words):
        if word == "tell" and dealer.seat_names.find(line, at + 1):
            return Worded(
                'Everyone would read that "tell". Give it a paragraph of its own.',
                tapped="Everyone would read these words. For a private message, use Tell below.",
            )
        if word in _LOOK_ALIKES and not line.as_typed(at).isupper():
            continue
        for _, (card, *_) in CARD_NAMES.find(line, at):
            if card in held:
                return Worded(
                    f"Everyone would read those words, and they name your {card}. Give each "
                    'command a paragraph of its own, or use "say" if you mean to make it public.',
                    tapped=f"Everyone would read these words, and they name your {card}.",
                )
    return None


def relay(dealer: Dealer, move: Move, slot: str) -> None:
    if move[slot]:
        dealer.tell(f'{move.seat}: "{move[slot]}"', to=EVERYONE)
