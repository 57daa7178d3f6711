"""MAD's 52 cards, and the ways people type them."""

from typing import NamedTuple

from service.engine import NUMBER_WORDS, Vocabulary

ELEMENTS = {
    "pu": ("Plutonium", "purple"),
    "ra": ("Radium", "red"),
    "th": ("Thorium", "blue"),
    "u": ("Uranium", "green"),
}


class Card(NamedTuple):
    number: int
    element: str

    @property
    def label(self) -> str:
        return f"{self.number}{self.element.title()}"

    @property
    def element_name(self) -> str:
        return ELEMENTS[self.element][0]

    def matches(self, other: "Card") -> bool:
        return self.number == other.number or self.element == other.element


CARDS = {f"{n}{element}": Card(n, element) for element in ELEMENTS for n in range(1, 14)}


def _spellings(card: Card) -> list[str]:
    numbers = [str(card.number), NUMBER_WORDS[card.number]]
    forms = ["{n} {e}", "{e} {n}", "{n} of {e}"]
    elements = [card.element, *ELEMENTS[card.element]]
    return numbers + [form.format(n=n, e=e) for form in forms for n in numbers for e in elements]


CARD_NAMES = Vocabulary(
    {name: _spellings(card) for name, card in CARDS.items()},
    labels={name: card.label for name, card in CARDS.items()},
)
