"""Read a list of members from CSV: a name, an address, and a column for each currency."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from service.engine import Refusal, listing
from service.engine.csv_files import BLANKS, Row, Sheet, is_remark, quoted, read_sheet, word_of
from service.engine.game import AnyGame
from service.games.nomic.importing import balances
from service.inputs.addresses import parse_address
from service.inputs.plain_text import unescaped
from service.lobby.create import Entrant
from service.tables.seat_names import checked_name

BALANCES = "balances"

_ADDRESS_HEADINGS = ("email", "emailaddress", "mail", "mailaddress", "address", "emails", "contact")
# Numbers that nobody means as money, and some that must never reach a public log.
_NO_CURRENCY = re.compile(
    r"|n[or]?|num|row|index|rank|place|position|order|age|year|totals?|sum|zip|zipcode|postcode"
    r"|id|(user|player|member|discord)id|.*(phone|mobile|number|joined|since|date|timezone).*"
    r"|tel|cell|fax|utc|active|notes?|comments?|unnamed\d*"
)


@dataclass(frozen=True)
class Roster:
    entrants: Sequence[Entrant] = ()
    # The text of the option "balances", which holds no address. It is empty if there are none.
    balances: str = ""
    remarks: Sequence[str] = ()
    # The rows whose names are made from their addresses.
    unnamed: Sequence[int] = ()

    def options(self, typed: Mapping[str, str]) -> dict[str, str]:
        if self.balances and BALANCES in typed:
            raise Refusal('The members have balances, so leave out the option "balances".')
        return {**typed, BALANCES: self.balances} if self.balances else dict(typed)


def roster_for(game: AnyGame, text: str) -> Roster:
    try:
        return read_roster(text, any(option.name == BALANCES for option in game.options))
    except ValueError as error:
        raise Refusal(f"The list of members is wrong: {error}.") from error


def read_roster(text: str, with_balances: bool = True) -> Roster:
    """Raises a ValueError that names the row and the cause."""
    if len(text) > balances.MAX_SHEET:
        raise ValueError(f"it may have {balances.MAX_SHEET:,} characters")
    sheet = read_sheet(text, _column, least=1)
    if not sheet or any("@" in cell for cell in sheet.header[1]):
        raise ValueError('no row names the columns: start with one such as "name,address,points"')
    rows, remarks = _members(sheet)
    named, addressed = _places(sheet, rows)
    others = [at for at in range(len(sheet.header[1])) if at not in (named, addressed)]
    places = [at for at in others if with_balances and _is_currency(sheet, rows, at)]
    columns = balances.currency_columns(sheet, places)
    remarks += _column_remarks(sheet, rows, columns, [at for at in others if at not in places])
    entrants, held, unnamed = [], {}, []
    seen: dict[str, int] = {}
    for number, row in rows:
        try:
            label, entrant = _entrant(row[named], row[addressed])
            _note_once(seen, number, entrant)
        except ValueError as error:
            raise ValueError(f"row {number}: {error}") from None
        if label != entrant.name:
            remarks.append(f"Row {number}: {quoted(label)} is seated as {entrant.name}.")
        if label == entrant.address:
            unnamed.append(number)
        entrants.append(entrant)
        held[entrant.name] = balances.holdings(sheet, (number, row), columns)
    return Roster(entrants, balances.write_balances(held) if columns else "", remarks, unnamed)


def _column(heading: str) -> str | None:
    word = "" if "@" in heading else word_of(heading)
    if word in balances.NAME_HEADINGS:
        return "name"
    return "address" if word in _ADDRESS_HEADINGS else None


def _members(sheet: Sheet) -> tuple[list[Row], list[str]]:
    """The rows that are members, and remarks on the others."""
    members, skipped = [], list(sheet.above)
    for number, row in balances.full_rows(sheet, sheet.rows):
        first, addressed = next(filter(None, row)), any("@" in cell for cell in row)
        if is_remark(row) and (
            (first.startswith("#") and not first[1:].isdecimal()) or not addressed
        ):
            skipped.append((number, row))
        else:
            members.append((number, row))
    if not members:
        raise ValueError(f"there are no members below the header in row {sheet.header[0]}")
    if len(members) > balances.MAX_MEMBERS:
        raise ValueError(f"it lists more than {balances.MAX_MEMBERS:,} members")
    shown = [(number, quoted(next(filter(None, row)))) for number, row in skipped]
    return members, [f"Row {number} is no member, and left out: {cell}." for number, cell in shown]


def _places(sheet: Sheet, rows: Sequence[Row]) -> tuple[int, int]:
    """The columns of the name and of the address. One column may hold both."""
    number, header = sheet.header
    words = list(map(word_of, header))
    known = [word for word in words if _column(word)]
    if twice := next((word for word in known if known.count(word) > 1), None):
        raise ValueError(f"row {number}: the header has two columns for {twice}")
    names = [words.index(word) for word in balances.NAME_HEADINGS if word in words]
    headed = [words.index(word) for word in _ADDRESS_HEADINGS if word in words]
    places = dict.fromkeys([*headed, *names, *range(len(header))])
    filled = [at for at in places if any("@" in row[at][1:] for _, row in rows)]
    if not (filled or headed):
        raise ValueError(f"row {number}: the header has no column for the address")
    addressed = (filled or headed)[0]
    return (names or [addressed])[0], addressed


def _is_currency(sheet: Sheet, rows: Sequence[Row], at: int) -> bool:
    """A column that is mostly numbers is one, so that a slip in it is refused and not dropped."""
    currency = balances.currency_of(sheet.header[1][at])
    cells = [row[at] for _, row in rows if row[at].casefold() not in BLANKS]
    figures = sum(balances.is_figure(cell, currency) for cell in cells)
    if currency == balances.POINTS:
        return True
    return bool(figures) and figures * 2 >= len(cells) and not _NO_CURRENCY.fullmatch(currency)


def _column_remarks(
    sheet: Sheet, rows: Sequence[Row], columns: Mapping[str, int], unused: Sequence[int]
) -> list[str]:
    header = sheet.header[1]
    remarks = [
        f"The column {quoted(header[at])} is the currency {currency}."
        for currency, at in columns.items()
        if header[at].casefold() != currency
    ]
    left = [
        quoted(header[at]) if header[at] else f"column {at + 1}"
        for at in unused
        if header[at] or any(row[at] for _, row in rows)
    ]
    return remarks + ([f"Columns left out: {listing(left)}."] if left else [])


def _entrant(name: str, address: str) -> tuple[str, Entrant]:
    """The name as it was written, and whom to seat."""
    if "@" not in address and name.endswith(">"):
        address = name
    if address.casefold() in BLANKS or (address == name and "@" not in address):
        raise ValueError(f"{quoted(name) if name else 'the member'} has no address")
    if address.count("@") > 1 and not address.endswith(">"):
        raise ValueError(f"{quoted(address)} is more than one address: keep one")
    bracketed = re.search(r"<([^<>]*)>$", address)
    parsed = parse_address(bracketed[1] if bracketed else address[:400])
    label = _before_address(name) or _before_address(address)
    return label or parsed, Entrant(_seat_name(label or parsed.partition("@")[0]), parsed)


def _before_address(cell: str) -> str:
    label = unescaped(re.sub(r"<[^<>]*>", "", cell)).strip(" \"'")
    return "" if "@" in label[1:] else label


def _seat_name(label: str) -> str:
    joined = "-".join(re.findall(r"[\w.-]+", re.sub("['’]", "", label)))
    try:
        return checked_name(joined[:24].strip("-_") if joined != label else label[:24], [])
    except Refusal as refusal:
        fix = "use letters and digits, starting with a letter"
        reason = "is kept for the house" if "house" in str(refusal) else f"can't name a seat: {fix}"
        raise ValueError(f"{quoted(label)} {reason}") from None


def _note_once(seen: dict[str, int], number: int, entrant: Entrant) -> None:
    # Commands are read without regard to case, dots and dashes.
    for what, key in (("name", word_of(entrant.name)), ("address", entrant.address or "")):
        if (first := seen.setdefault(key, number)) != number:
            raise ValueError(
                f"{quoted(entrant.name)} has the same {what} as the member in row {first}"
            )
