"""The balances that a nomic brings with it: CSV with a name and a column for each currency."""

import csv
import io
import re
import unicodedata
from collections.abc import Mapping, Sequence
from functools import lru_cache

from service.engine import BLANKS, Row, Sheet, is_remark, quoted, read_sheet, word_of
from service.games.nomic.ruleset.drafts import CURRENCY
from service.games.nomic.settings import MOST

MAX_CURRENCIES, MAX_MEMBERS, MAX_SHEET = 20, 1_000, 1_000_000
POINTS = "points"
# Where a sheet has several of these, the earlier is the likelier name to play under.
NAME_HEADINGS = (
    *("seat", "nick", "nickname", "handle", "username", "player", "playername", "member"),
    *("membername", "name", "displayname", "fullname", "user", "players", "members", "names"),
)
_POINTS_HEADINGS = (POINTS, "point", "pts", "score", "scores", "balance")
_AMOUNT = re.compile(
    r"(?P<whole>\d+|[1-9]\d{0,2}(?P<mark>[,.' ])\d{3}(?:(?P=mark)\d{3})*|[1-9]\d?(?:,\d\d)+,\d{3})"
    r"(?P<zeros>[.,]0{0,2})?"
)
_SIGNS = {ord(dash): "-" for dash in "−–—"} | {ord("’"): "'"} | dict.fromkeys(map(ord, "$€£¥"))

Balances = dict[str, dict[str, int]]


@lru_cache(maxsize=32)
def read_balances(text: str) -> Balances:
    """Each member's amount of each currency, or a ValueError that names the row and the cause."""
    if len(text) > MAX_SHEET:
        raise ValueError(f"it may have {MAX_SHEET:,} characters")
    if "@" in text:
        line = text.count("\n", 0, text.index("@")) + 1
        raise ValueError(f"row {line} has a mail address, and options go into the public log")
    sheet = read_sheet(text, lambda cell: "name" if word_of(cell) in NAME_HEADINGS else None, 1)
    if not sheet:
        raise ValueError('no row names the columns, which are "name" and one for each currency')
    header = sheet.header[1]
    named = next(at for at, cell in enumerate(header) if word_of(cell) in NAME_HEADINGS)
    columns = currency_columns(
        sheet, [at for at, cell in enumerate(header) if cell and at != named]
    )
    balances: Balances = {}
    seen: dict[str, int] = {}
    for number, row in full_rows(sheet, sheet.rows):
        # A member may be called Sum, but totals come last.
        if is_remark(row) and (number == sheet.rows[-1][0] or row[0].startswith("#")):
            continue
        if not row[named]:
            raise ValueError(f"row {number}: the name is missing")
        if (first := seen.setdefault(word_of(row[named]), number)) != number:
            raise ValueError(f"row {number}: {quoted(row[named])} is in row {first} as well")
        balances[row[named]] = holdings(sheet, (number, row), columns)
    return balances


def write_balances(balances: Mapping[str, Mapping[str, int]]) -> str:
    currencies = list(dict.fromkeys(name for held in balances.values() for name in held))
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(["name", *currencies])
    rows = [[name, *(held.get(c, 0) for c in currencies)] for name, held in balances.items()]
    writer.writerows(rows)
    if rows and is_remark([str(rows[-1][0])]):
        writer.writerow(["total"])
    return text.getvalue()


def full_rows(sheet: Sheet, rows: Sequence[Row]) -> list[Row]:
    """Each as wide as the header."""
    width = len(sheet.header[1])
    # One more, for the totals.
    if len(rows) > MAX_MEMBERS + 1:
        raise ValueError(f"it lists more than {MAX_MEMBERS:,} members")
    for number, row in rows:
        if any(row[width:]) and not is_remark(row):
            fix = 'put quotes round a cell with a comma, as in "1,200"'
            raise ValueError(f"row {number}: it has more cells than the header: {fix}")
    return [(number, row + [""] * (width - len(row))) for number, row in rows]


def currency_of(heading: str) -> str:
    word = word_of(re.sub(r"\([^()]*\)$", "", heading))
    return POINTS if word in _POINTS_HEADINGS else word


def currency_columns(sheet: Sheet, places: Sequence[int]) -> dict[str, int]:
    number, header = sheet.header
    if len(places) > MAX_CURRENCIES:
        raise ValueError(f"row {number}: there may be {MAX_CURRENCIES} currencies")
    columns: dict[str, int] = {}
    for at in places:
        currency = currency_of(header[at])
        if not re.fullmatch(CURRENCY, currency):
            fix = "rename the column with 3 to 20 letters"
            raise ValueError(f"row {number}: {quoted(header[at])} can't name a currency: {fix}")
        if (first := columns.setdefault(currency, at)) != at:
            both = f"{quoted(header[first])} and {quoted(header[at])}"
            raise ValueError(f"row {number}: {both} are both columns for {currency}")
    return columns


def holdings(sheet: Sheet, row: Row, columns: Mapping[str, int]) -> dict[str, int]:
    number, cells = row
    held = {}
    for currency, at in columns.items():
        try:
            held[currency] = _amount(cells[at], currency, sheet.separator)
        except ValueError as error:
            fault = f"the {currency} cell is {quoted(cells[at])}"
            raise ValueError(f"row {number}: {fault}, {error}") from None
    return held


def is_figure(cell: str, currency: str) -> bool:
    """Whether it is meant for a number, even one that is no balance."""
    figure = _figure(cell, currency)[1]
    is_date = re.fullmatch(r"\d{1,4}\.\d\d?\.\d{1,4}", figure)
    return bool(re.fullmatch(r"\d[\d.,' ]*(e\+?\d+)?", figure)) and not is_date


def _figure(cell: str, currency: str) -> tuple[int, str]:
    """Its sign, and the rest without any unit."""
    text = unicodedata.normalize("NFKC", cell[:60]).casefold().translate(_SIGNS).lstrip("'")
    units = (currency, currency.removesuffix("s"), *(("pts", "pt") if currency == POINTS else ()))
    text = next((text.removesuffix(u) for u in units if text.endswith(u)), text).strip()
    if negative := re.fullmatch(r"\((.+)\)|-(.+)|(.+)-", text):
        return -1, "".join(negative.groups("")).strip()
    return 1, text.removeprefix("+")


def _amount(cell: str, currency: str, separator: str) -> int:
    if cell.translate(_SIGNS).strip().casefold() in BLANKS:
        return 0
    sign, figure = _figure(cell, currency)
    found = _AMOUNT.fullmatch(figure)
    if not found:
        raise ValueError("and it must be a whole number")
    # Spreadsheets part cells with semicolons where the full stop marks thousands.
    if figure.count(".") == 1 and found["mark"] == "." and not found["zeros"] and separator != ";":
        raise ValueError("which could be thousands or a fraction: write it without the full stop")
    amount = int(re.sub(r"\D", "", found["whole"]))
    if amount > MOST:
        raise ValueError(f"and the most is {MOST:,} either way")
    return sign * amount
