"""Read a table's own deck from CSV, as spreadsheets and people save it."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from functools import lru_cache

from service.engine import (
    BLANKS,
    FILLERS,
    Line,
    is_remark,
    listing,
    quoted,
    read_sheet,
    tidy,
    word_of,
)
from service.games.cold_war.cards import TYPES, Card, Deck, Effect

MAX_BYTES = 100_000
MAX_CARDS = 40
MAX_FIGURE = 20
MAX_NAME_LENGTH = 30
MAX_NAME_WORDS = 5
DECK_SIZES = range(10, 201)

_COLUMNS = {
    "name": ("name", "card", "cardname", "title"),
    "type": ("type", "cardtype", "kind"),
    "copies": ("copies", "count", "quantity", "qty"),
    "cost": ("cost", "completioncost"),
    "limit": ("limit", "workerlimit"),
    "effect": ("effect",),
    "workers": ("workers", "extraworkers"),
}
_HEADINGS = {heading: column for column, headings in _COLUMNS.items() for heading in headings}
_NEEDED = ("name", "type", "copies", "cost", "limit")
_TYPES = {name.lower(): name for name in TYPES} | {
    "nuclearweapon": "Nuclear",
    "nuclearweapons": "Nuclear",
    "covertoperation": "Covert",
    "covertoperations": "Covert",
}
_EFFECTS = {effect.value: effect for effect in Effect} | {
    "falloutshelter": Effect.SHELTER,
    "spyoperation": Effect.SPY,
    "counterintelligence": Effect.COUNTER,
    "nuclearpower": Effect.POWER,
    "labor": Effect.LABOUR,
}

Cells = Mapping[str, str]


@lru_cache(maxsize=64)
def read_card_list(text: str) -> Deck:
    """The deck in this CSV, or a ValueError that names the row and the cause."""
    if len(text.encode(errors="replace")) > MAX_BYTES:
        raise ValueError(f"it is larger than {MAX_BYTES:,} bytes")
    sheet = read_sheet(text, _column, least=2)
    if not sheet:
        raise ValueError(f"no row names the columns, which must include {listing(_NEEDED)}")
    header_number, header = sheet.header
    columns = _columns(header_number, header)
    cards: list[Card] = []
    named: dict[str, int] = {}
    for number, row in sheet.rows:
        if _is_remark(row, columns):
            continue
        try:
            card = _card(_cells(row, columns, len(header)))
            # Commands are read without regard to spaces and hyphens.
            if (first := named.setdefault(card.key.replace("-", ""), number)) != number:
                raise ValueError(f'"{card.name}" has the same name as the card in row {first}')
        except ValueError as error:
            raise ValueError(f"row {number}: {error}") from None
        cards += [card] if card.copies else []
    return _playable(Deck(*cards))


def _column(heading: str) -> str | None:
    return _HEADINGS.get(word_of(heading))


def _columns(number: int, header: Sequence[str]) -> dict[str, int]:
    found = list(map(_column, header))
    if missing := [column for column in _NEEDED if column not in found]:
        raise ValueError(f"row {number}: the header has no column for {listing(missing)}")
    if twice := [column for column in _COLUMNS if found.count(column) > 1]:
        raise ValueError(f"row {number}: the header has two columns for {listing(twice)}")
    return {column: index for index, column in enumerate(found) if column}


def _is_remark(row: Sequence[str], columns: Mapping[str, int]) -> bool:
    """Whatever has a type is a card."""
    return word_of("".join(row[columns["type"] :][:1])) not in _TYPES and is_remark(row)


def _cells(row: Sequence[str], columns: Mapping[str, int], width: int) -> Cells:
    if any(row[width:]):
        raise ValueError("it has more cells than the header. Put quotes round a name with a comma")
    cells = {column: row[index] for column, index in columns.items() if index < len(row)}
    return {
        column: cell
        for column, cell in cells.items()
        if column == "name" or cell.casefold() not in BLANKS
    }


def _card(cells: Cells) -> Card:
    name = _name(cells.get("name", ""))
    card_type = _TYPES.get(word_of(typed := cells.get("type", "")))
    if not card_type:
        fault = f"the type is {quoted(typed)}" if typed else f"{quoted(name)} has no type"
        raise ValueError(f"{fault}, and it must be {listing(TYPES, 'or')}")
    limited = card_type in ("Peace", "Victory", "Nuclear")
    productive = card_type == "Production"
    for column, used in (("limit", limited), ("workers", productive)):
        if not used and column in cells and _figure(cells, column, least=0):
            raise ValueError(f"a {card_type} card has no {column}, so leave that cell empty")
    return Card(
        name,
        _effect(card_type, cells.get("effect", "")),
        copies=_figure(cells, "copies", least=0),
        cost=_figure(cells, "cost"),
        limit=_figure(cells, "limit") if limited else 0,
        workers=_figure(cells, "workers") if productive else 0,
    )


def _name(cell: str) -> str:
    # Mail is cut into commands at these marks, and players type a name as they see it.
    name = tidy(re.sub(r"[!?;,]", " ", re.sub(r"\.(?!\d)", "", cell)))
    words = Line(unicodedata.normalize("NFKC", name)).words
    if not cell:
        raise ValueError("the name is missing")
    if len(name) > MAX_NAME_LENGTH or len(words) > MAX_NAME_WORDS:
        most = f"{MAX_NAME_LENGTH} characters and {MAX_NAME_WORDS} words"
        raise ValueError(f"the name {quoted(cell)} is too long: the most is {most}")
    wordless = all(word in FILLERS or not any(map(str.isalpha, word)) for word in words)
    if wordless or (words[-2:-1] == ["with"] and words[-1].isdecimal()):
        raise ValueError(f"the name {quoted(cell)} could not be told from the rest of a command")
    return name


def _effect(card_type: str, cell: str) -> Effect:
    allowed = TYPES[card_type]
    effect = _EFFECTS.get(word_of(cell or card_type))
    if effect and effect in allowed:
        return effect
    choices = ["empty" if choice == card_type.lower() else choice for choice in allowed]
    fault = f"the effect is {quoted(cell) if cell else 'missing'}"
    raise ValueError(f"{fault}, and for a {card_type} card it must be {listing(choices, 'or')}")


def _figure(cells: Cells, column: str, least: int = 1) -> int:
    cell = cells.get(column, "")
    # "2.0" and "2,00" are 2. "2.000" is two thousand in much of the world.
    whole = re.fullmatch(r"['+]?(\d{1,4})(?:[.,]0{0,2})?", cell)
    if whole and least <= int(whole[1]) <= MAX_FIGURE:
        return int(whole[1])
    fault = f"the {column} cell is {quoted(cell) if cell else 'empty'}"
    raise ValueError(f"{fault}, and it must be a whole number from {least} to {MAX_FIGURE}")


def _playable(deck: Deck) -> Deck:
    size = sum(card.copies for card in deck.values())
    if len(deck) > MAX_CARDS:
        raise ValueError(f"it lists {len(deck)} different cards, and the most is {MAX_CARDS}")
    if size not in DECK_SIZES:
        sizes = f"{DECK_SIZES[0]} to {DECK_SIZES[-1]}"
        raise ValueError(f"the copies add up to {size}, and a deck must have {sizes} cards")
    if not (deck.has(Effect.PEACE) or deck.has(Effect.NUCLEAR)):
        raise ValueError("with no Peace card and no Nuclear card, the game could never end")
    return deck
