"""A card list as a table's log holds it.

Stored games replay through this, so it guesses nothing, and what it accepts never changes.
"""

import csv
import io
from functools import lru_cache

from service.games.cold_war.cards import Card, Deck, Effect

_HEADER = ["name", "type", "copies", "cost", "limit", "effect", "workers"]
# Far above what an upload may have. They bound the work that a forged log can ask of `verify`.
_MOST_CARDS = _HIGHEST_FIGURE = 100


def write_card_list(deck: Deck) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(_HEADER)
    for c in deck.values():
        writer.writerow([c.name, c.type, c.copies, c.cost, c.limit, c.effect.value, c.workers])
    return text.getvalue()


@lru_cache(maxsize=64)
def parse_card_list(text: str) -> Deck:
    """The inverse of `write_card_list`. Raises ValueError."""
    try:
        header, *rows = csv.reader(io.StringIO(text), strict=True)
        if header == _HEADER and 0 < len(rows) <= _MOST_CARDS:
            return Deck(*map(_card, rows))
    except (csv.Error, ValueError):
        pass
    raise ValueError("it is not in the form that a table keeps")


def _card(row: list[str]) -> Card:
    name, _, copies, cost, limit, effect, workers = row
    figures = [int(cell) for cell in (copies, cost, limit, workers)]
    if not all(0 <= figure <= _HIGHEST_FIGURE for figure in figures):
        raise ValueError("a figure is out of range")
    return Card(name, Effect(effect), *figures)
