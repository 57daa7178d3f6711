"""Read decks from CSV or from a plain list, as spreadsheets and people save them."""

import csv
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from service.engine import BLANKS, Line, Row, Sheet, is_remark, quoted, read_sheet, tidy, word_of
from service.games.freeform.pieces.decks import MAX_CARDS, Printed, key_of, pack, too_many

MAX_BYTES, MAX_LINES = 500_000, 10_000
MAX_NAME, MAX_DECK_NAME, MAX_DECK_WORDS, MAX_TEXT = 100, 30, 5, 2000
USUAL_DECK = "main"

_COLUMNS = {
    "name": ("name", "card", "cardname", "title", "cardtitle"),
    "copies": ("copies", "count", "quantity", "qty", "amount", "numberofcopies"),
    "deck": ("deck", "deckname", "pile"),
    "text": ("text", "cardtext", "description", "effect", "rules"),
    "number": ("number", "no", "nr", "num", "id", "cardnumber", "cardno", "cardid"),
}
_HEADINGS = {heading: column for column, headings in _COLUMNS.items() for heading in headings}
_PACK = re.compile(r"(?:a)?(?:standard(?:52)?|playingcards|52)(?:cards?)?(?:pack|deck)?")
_JOKERS = re.compile(rf"(?:{_PACK.pattern}(?:with|and)?)?jokers")
_ERROR = re.compile(r"#(?:N/A|REF!|VALUE!|DIV/0!|NAME\?|NUM!|NULL!|ERROR!)")
_BULLET = re.compile(r"[-*•] +")
_COPIES = re.compile(
    r"(?P<first>\d{1,9}) ?[x×] +(?P<name>.+)|(?P<same>.+?)(?<!. ) +[x×] ?(?P<last>\d{1,9})",
    re.DOTALL,
)


def read_decks(text: str) -> list[Printed]:
    """The cards in this text, or a ValueError that names the row and the cause."""
    if len(text.encode(errors="replace")) > MAX_BYTES:
        raise ValueError(f"it is larger than {MAX_BYTES:,} bytes")
    sheet = read_sheet(text, _column, least=1)
    if sheet and _has_columns(sheet):
        return _gathered(_sheet_rows(sheet))
    lines = text.splitlines()
    if sum(map(bool, lines)) > MAX_LINES:
        raise ValueError(f"a list of cards may have {MAX_LINES:,} lines")
    if sheet and word_of("".join(sheet.header[1])) in ("name", "card", "cardname"):
        if not all(is_remark(row) for _, row in sheet.above):
            raise ValueError(f"row {sheet.header[0]}: if it is the heading, delete the rows above")
        lines[: sheet.header[0]] = [""] * sheet.header[0]
    return read_list("\n".join(lines), USUAL_DECK)


def _has_columns(sheet: Sheet) -> bool:
    """One line with commas is a list of names, unless several of them are headings."""
    headings = [cell for cell in sheet.header[1] if cell]
    return len(headings) > 1 and bool(sheet.rows or len(set(map(_column, headings)) - {None}) > 1)


def pack_word(text: str) -> str | None:
    word = word_of(text)
    return "jokers" if _JOKERS.fullmatch(word) else "standard" if _PACK.fullmatch(word) else None


def read_list(text: str, deck: str) -> list[Printed]:
    """Names with commas between, or one on each line. A line such as "Events:" starts a deck."""
    lines = [(n, tidy(line)) for n, line in enumerate(text.splitlines(), 1)]
    decks: list[tuple[str, list[tuple[int, str]]]] = [(deck, [])]
    for number, line in ((n, line.rstrip(",; ")) for n, line in lines):
        if line.endswith(":"):
            decks.append((deck_name(line[:-1]), []))
        elif line and not line.startswith(("# ", "```")):
            decks[-1][1].append((number, line))
    return _gathered(row for name, own in decks for row in _listed(name, own))


def _listed(deck: str, lines: Sequence[tuple[int, str]]) -> Iterator[Printed]:
    if len(lines) == 1 and (word := pack_word(lines[0][1])):
        yield from pack(word, "standard" if deck == USUAL_DECK else deck)
        return
    split = [(number, _between_commas(line)) for number, line in lines]
    if len(lines) > 1 and 2 * sum(len(cells) > 1 for _, cells in split) > len(lines):
        raise ValueError(
            "most lines have commas, so I can't tell names from columns. Put one name on each "
            "line, with quotes round any that has a comma, or give a file a row of headings"
        )
    for (number, line), (_, cells) in zip(lines, split, strict=True):
        for cell in cells if len(lines) == 1 or len(cells) == 1 else [line]:
            cell = cell[bullet.end() :] if (bullet := _BULLET.match(cell)) else cell
            found = _COPIES.fullmatch(cell)
            name = found["name"] or found["same"] if found else cell
            copies = found["first"] or found["last"] if found else "1"
            yield _printed(number, {"deck": deck, "name": name.strip('"'), "copies": copies})


def _between_commas(line: str) -> list[str]:
    plain = re.sub("[“”]", '"', line)
    separator = ";" if ";" in plain and "," not in plain else ","
    try:
        cells = next(csv.reader([plain], delimiter=separator, skipinitialspace=True))
    except csv.Error as error:
        raise ValueError(f"it is no list of names ({error})") from None
    return [cell.strip() for cell in cells if cell.strip()]


def _column(heading: str) -> str | None:
    return "number" if heading in ("#", "Card #") else _HEADINGS.get(word_of(heading))


def _columns(number: int, header: Sequence[str]) -> dict[str, int]:
    found = list(map(_column, header))
    if found.count("name") == 2 and "number" not in found and "card" in map(word_of, header):
        found[list(map(word_of, header)).index("card")] = "number"
    if "name" not in found:
        raise ValueError(f'row {number}: no column is headed "name" or "card"')
    for column in ("name", "copies", "deck"):
        if found.count(column) > 1:
            raise ValueError(f"row {number}: the header has two columns for the {column}")
    return {column: found.index(column) for column in _COLUMNS if column in found}


def _sheet_rows(sheet: Sheet) -> Iterator[Printed]:
    """A column of any other heading, such as a card's value, becomes part of its text."""
    header = sheet.header[1]
    columns = _columns(*sheet.header)
    others = [at for at, heading in enumerate(header) if heading and at not in columns.values()]
    rows = _without_remarks(sheet.rows)
    if "number" in columns and "copies" not in columns:
        _check_numbers(header, rows, columns)
    for number, row in rows:
        if any(row[len(header) :]):
            raise ValueError(
                f"row {number}: it has more cells than the header. Put quotes round a cell "
                f"that has a {quoted(sheet.separator)}"
            )
        if broken := next(filter(_ERROR.fullmatch, row), None):
            raise ValueError(f"row {number}: a cell holds the spreadsheet's error {broken}")
        row = [*row, *[""] * len(header)]
        cells = {column: row[at] for column, at in columns.items()}
        facts = [f"{header[at]}: {row[at]}." for at in others if row[at].casefold() not in BLANKS]
        text = "" if cells.get("text", "").casefold() in BLANKS else cells["text"]
        yield _printed(number, cells | {"text": " ".join([*facts, text]).strip()})


def _check_numbers(header: Sequence[str], rows: Sequence[Row], columns: Mapping[str, int]) -> None:
    """A column headed "number" may be meant for the copies."""
    places = [columns[column] for column in ("number", "deck") if column in columns]
    numbered = [row for _, row in rows if any(row[places[0] :][:1])]
    if len({tuple("".join(row[at:][:1]) for at in places) for row in numbered}) < len(numbered):
        raise ValueError(
            f"two cards have the same {quoted(header[places[0]])}. If that column says how many "
            'there are, head it "copies", and otherwise add a column of that name'
        )


def _without_remarks(rows: Sequence[Row]) -> list[Row]:
    """ "#12" is a card's number, and any card but the last may be called "Total"."""
    kept = []
    for number, row in rows:
        first, *others = filter(None, row)
        if not (first.startswith("#") and (not others or first.lstrip("#")[:1] in ("", " "))):
            kept.append((number, row))
    is_total = kept and is_remark(kept[-1][1]) and "#" not in next(filter(None, kept[-1][1]))
    return kept[:-1] if is_total else kept


def _printed(row: int, cells: Mapping[str, str]) -> Printed:
    try:
        return Printed(
            deck_name(cells.get("deck", USUAL_DECK)),
            _number(cells.get("number", "")),
            _name(cells["name"]),
            _copies(cells.get("copies", "1")),
            _text(cells.get("text", "")),
        )
    except ValueError as error:
        raise ValueError(f"row {row}: {error}") from None


def deck_name(cell: str) -> str:
    name = tidy(re.sub(r"[^\w '’-]|_", " ", cell))
    if not Line(name).words:
        raise ValueError("the name of the deck is missing")
    if len(name) > MAX_DECK_NAME or len(Line(name).words) > MAX_DECK_WORDS:
        most = f"{MAX_DECK_NAME} characters and {MAX_DECK_WORDS} words"
        raise ValueError(f"the deck's name {quoted(cell)} is too long: the most is {most}")
    return name


def _name(cell: str) -> str:
    if not cell:
        raise ValueError("the name is missing")
    if len(cell) > MAX_NAME:
        raise ValueError(f"the name {quoted(cell)} is longer than {MAX_NAME} characters")
    if not any(map(str.isalnum, cell)):
        raise ValueError(f"the name {quoted(cell)} needs a letter or a digit, to be typed by")
    return re.sub('["“”„]', "'", cell)


def _number(cell: str) -> str:
    if len(cell) > MAX_DECK_NAME:
        raise ValueError(f"the card's number {quoted(cell)} is too long")
    return "" if cell.casefold() in BLANKS else re.sub(r"^[#']|\.0$|\"", "", cell)


def _copies(cell: str) -> int:
    # "2.0" and "2,00" are 2. "2.000" is two thousand in much of the world.
    whole = re.fullmatch(r"['+x×]?(\d{1,4})(?:[.,]0{0,2})?[x×]?", cell)
    if whole and int(whole[1]) <= MAX_CARDS:
        return int(whole[1])
    fault = f"the number of copies is {quoted(cell) if cell else 'missing'}"
    raise ValueError(f"{fault}, and it must be a whole number from 0 to {MAX_CARDS}")


def _text(cell: str) -> str:
    if len(cell) > MAX_TEXT:
        raise ValueError(f"the card's text is longer than {MAX_TEXT} characters")
    return cell


def _gathered(rows: Iterable[Printed]) -> list[Printed]:
    """Rows that say the same are copies of one card."""
    decks: dict[str, str] = {}
    found: dict[tuple[str, ...], Printed] = {}
    for row in (row for row in rows if row.copies):
        deck = decks.setdefault(word_of(row.deck), row.deck)
        same = (deck, row.number, key_of(row.name), row.text)
        first = found.get(same, row._replace(deck=deck, copies=0))
        found[same] = first._replace(copies=first.copies + row.copies)
    if fault := too_many(list(found.values())) if found else "it names no card":
        raise ValueError(fault)
    return list(found.values())
