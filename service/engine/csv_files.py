"""Read CSV as spreadsheets and people save it."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

BLANKS = ("", "-", "–", "—", "n/a", "na", "none", "null")
MAX_COLUMNS = 200
_HEADER_WITHIN = 100
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
# Markdown's fences and the dashes under its headers, and the line that tells Excel the separator.
_FRAME = re.compile(r"```\w*|:?-{3}[-:| ]*|sep=.?")
_TOTAL = re.compile(r"(?:grand)?totals?(?:cards|copies|members|points)?|sum")
# A last line of our own. A quote that is never closed swallows it, with all the rows before it.
_END = "\uffff"

# A row's number as a spreadsheet counts, and its cells.
Row = tuple[int, list[str]]


@dataclass(frozen=True)
class Sheet:
    separator: str
    above: Sequence[Row]
    header: Row
    rows: Sequence[Row]


def read_sheet(text: str, column: Callable[[str], str | None], least: int) -> Sheet | None:
    """Cut at the separator that shows the most headings that `column` knows, if there are `least`.

    Blank rows, frames and repeats of the header are dropped. Raises ValueError.
    """
    best, most = None, (least, 0)
    for separator in ",;\t|":
        for index, (_, row) in enumerate(islice(_rows(text, separator), _HEADER_WITHIN)):
            fit = len(set(filter(None, map(column, row)))), sum(map(bool, row))
            if fit > most:
                best, most = (separator, index), fit
    if not best:
        return None
    separator, index = best
    rows = list(_rows(f"{text}\n{_END}", separator, closed=True))
    below = [row for row in rows[index + 1 :] if row[1] != rows[index][1]]
    return Sheet(separator, rows[:index], rows[index], below)


def _rows(text: str, separator: str, closed: bool = False) -> Iterator[Row]:
    lines = io.StringIO(text, newline=None)
    number, row = 0, []
    try:
        for row in csv.reader(lines, delimiter=separator, skipinitialspace=True):
            number += 1
            if not any(row):
                continue
            # A spreadsheet may pad every row with empty cells.
            if any(row[MAX_COLUMNS:]):
                raise ValueError(f"row {number}: it has more than {MAX_COLUMNS} cells")
            del row[MAX_COLUMNS:]
            cells = list(map(tidy, row))
            if any(cells) and not _FRAME.fullmatch("".join(cells)):
                yield number, cells
    except csv.Error as error:
        raise ValueError(f"row {number + 1}: it is not CSV ({error})") from None
    if closed and row != [_END]:
        raise ValueError(f"row {number}: a quotation mark is never closed")


def tidy(cell: str) -> str:
    spaced = " ".join(unicodedata.normalize("NFC", _COLOUR.sub("", cell)).split())
    return "".join(filter(str.isprintable, spaced)).strip()


def word_of(cell: str) -> str:
    """Without case, spaces or punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", cell).casefold()))


def is_remark(row: Sequence[str]) -> bool:
    """A comment or a line of totals."""
    first = next(filter(None, row))
    return first.startswith("#") or bool(_TOTAL.fullmatch(word_of(first)))


def quoted(cell: str) -> str:
    return f'"{cell[:40]}..."' if len(cell) > 40 else f'"{cell}"'
