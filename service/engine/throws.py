"""Dice as people write them, such as 2d6+1, and the words in which a roll is told."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from service.engine.dealer import ROLLS, Dealer
from service.engine.dice import Dice
from service.engine.refusals import Refusal
from service.engine.slots import NUMBER_WORDS, Slot
from service.engine.words import Line, barred_lines

MAX_DICE, MAX_SIDES, MAX_BONUS = 100, 1_000_000, 1_000_000

_FIGURE = rf"\d{{1,15}}|{'|'.join(NUMBER_WORDS)}"
_TERM = r"(\+|plus|[-−–]|minus) *(\d{1,15})\b"
_NOTATION = re.compile(
    rf"(?:(?:(?P<count>{_FIGURE}) ?)?d ?(?P<sides>\d{{1,15}}|%)"
    rf"|(?:(?P<dice>{_FIGURE}) +|(?=die\b))(?:(?P<faces>{_FIGURE})[- ]sided +)?(?:dice|die)\b)"
    rf"(?P<terms>(?: *{_TERM})*)"
    # What other dice rollers take, and must not pass for the start of a reason.
    r"(?P<more>\w+|[.,]\d|[+*/×<>=^]\S|!\S| *[*×] *\d| +(?:x ?\d|k[hl]?\d)"
    r"| *(?:(?:[-+,&]|and|plus) *)?(?:an? )?\d*d\d)?",
    re.IGNORECASE,
)
_FORM = "Dice are written like d20, 2d6+1, 3d6-2 or d%."


class Throw(NamedTuple):
    dice: int
    sides: int
    bonus: int = 0

    def __str__(self) -> str:
        return f"{self.dice}d{self.sides}{f'{self.bonus:+}' if self.bonus else ''}"

    def total(self, faces: Sequence[int]) -> str:
        """With its working: "5", "3 + 4 = 7" or "(3 + 4) - 1 = 6"."""
        working = " + ".join(map(str, faces))
        if self.bonus:
            working = f"({working}) {'+' if self.bonus > 0 else '-'} {abs(self.bonus)}"
        return working if working.isdecimal() else f"{working} = {sum(faces) + self.bonus}"

    def told(self, seat: str, reason: str | None, faces: Sequence[int]) -> str:
        why = f" ({reason.rstrip('.')})" if reason else ""
        return f"by {seat}, {self}{why}: {self.total(faces)}"


@dataclass(frozen=True)
class Notation(Slot):
    """Dice of one kind, and a number to add or take away."""

    def spans(self, line: Line, at: int) -> Iterator[tuple[int, re.Match[str]]]:
        if at < len(line.words) and (found := _NOTATION.match(line.text, line.span(at)[0])):
            while at < len(line.words) and line.span(at)[0] < found.end():
                at += 1
            yield len(line.words) if found["more"] else at, found

    def settle(self, found: re.Match[str]) -> Throw:
        if found["more"]:
            raise Refusal(f"I roll one kind of dice at a time, and can add or take away. {_FORM}")
        sides = found["sides"] or found["faces"] or "6"
        throw = Throw(
            _figure(found["count"] or found["dice"] or "1"),
            100 if sides in ("%", "00") else _figure(sides),
            sum(
                int(size) if sign in ("+", "plus") else -int(size)
                for sign, size in re.findall(_TERM, found["terms"].lower())
            ),
        )
        if not 1 <= throw.dice <= MAX_DICE:
            raise Refusal(f"A roll has 1 to {MAX_DICE} dice, not {throw.dice}.")
        if not 2 <= throw.sides <= MAX_SIDES:
            raise Refusal(f"A die has 2 to {MAX_SIDES} sides, not {throw.sides}.")
        if abs(throw.bonus) > MAX_BONUS:
            raise Refusal(f"The most to add or take away is {MAX_BONUS}.")
        return throw

    def sample(self, dice: Dice) -> Throw:
        return Throw(2, 6)

    @property
    def hint(self) -> str:
        return _FORM


def _figure(typed: str) -> int:
    return int(typed) if typed.isdecimal() else NUMBER_WORDS.index(typed.casefold())


class PublicRoll(NamedTuple):
    number: int
    total: str
    # With all that it takes to check the roll.
    text: str


def roll_for_all(dealer: Dealer, seat: str, throw: Throw, reason: str | None) -> PublicRoll:
    number, commitment = dealer.next_number(ROLLS), dealer.roll_commitment
    roll = dealer.roll(throw.dice, throw.sides)
    proof = f"Secret: {roll.secret}\nCommitted to as: {commitment}\nNext: {roll.next_commitment}"
    text = f"Roll {number} {throw.told(seat, reason, roll.faces)}\n{barred_lines(proof)}"
    return PublicRoll(number, throw.total(roll.faces), text)
