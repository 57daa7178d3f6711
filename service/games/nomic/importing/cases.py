"""The cases that a nomic brings with it: CSV, or text with a heading for each case."""

import csv
import io
import re
import textwrap
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

from service.engine import Sheet, quoted, read_sheet, word_of
from service.games.nomic.importing.lines import is_divider, tidy
from service.games.nomic.importing.remarks import ADDRESS, paragraphs
from service.games.nomic.old_cases import OldCase, OldCases, parse_cases

MAX_CASES, MAX_TEXT = 10_000, 1_000_000

# How the form starts that a table keeps, which a rematch brings back. It is the longer one.
_KEPT = '{"number": '
_HEADINGS = {
    "number": "number no nr num id case cfj rfj casenumber cfjnumber caseno cfjno caseid cfjid",
    "statement": "statement question claim inquiry",
    "caller": "caller calledby initiator plaintiff submitter submittedby",
    "judge": "judge judgedby",
    "verdict": "verdict judgement judgment ruling outcome result decision",
    "date": "date called calledon datecalled judgedon datejudged when",
    "reasons": "reasons reason reasoning arguments judgesarguments opinion rationale",
}
_FIELDS = {word: field for field, words in _HEADINGS.items() for word in words.split()}
_CASE = r"(?:[CR]FJ|Case|Call for Judge?ment|Judge?ment)"
_NUMBER = re.compile(rf"(?:{_CASE})? ?#?(\d{{1,3}}(?:[,' ]\d{{3}})+|\d{{1,8}})(?:[.,]0+)?", re.I)
_START = re.compile(
    rf"[#=*_ -]{{0,80}}(?:{_CASE} ?(?:no\. ?)?#?|(?:{_CASE} )?number: *)(\d{{1,8}})"
    r"(?:[ =*_#-]*$|(?P<aside> \([^()]{1,80}\))?[*_]*(?:[:.]| [-–—])[*_ ]*(?P<rest>.*))",
    re.IGNORECASE | re.DOTALL,
)
_FIELD = re.compile(r"[-*_ ]{0,6}([A-Za-z][A-Za-z' ]{1,20}?)[*_]*:[*_]*(?: +(.*))?", re.DOTALL)

# Where a case stands in its file, and its fields.
_Found = tuple[str, dict[str, str]]


@lru_cache(maxsize=8)
def read_cases(text: str) -> OldCases:
    """In the order of their numbers, or a ValueError that names the place and the cause."""
    if len(text) > MAX_TEXT * (3 if text.startswith(_KEPT) else 1):
        raise ValueError(f"it may have {MAX_TEXT:,} characters")
    if text.startswith(_KEPT):
        return OldCases(
            _checked(
                [
                    (f"line {at}", vars(case) | {"number": str(case.number)})
                    for at, case in enumerate(parse_cases(text).cases, 1)
                ]
            )
        )
    text, struck = ADDRESS.subn("[address]", text.removeprefix("\ufeff"))
    remarks = ["Mail addresses were struck out, since cases go into the log."] * bool(struck)
    raw = re.split(r"(?<!\r)\r*\n|\r", text)
    lines = list(map(tidy, raw))
    starts = _starts(lines)
    # Below a case's heading, a line such as "claim, case, judge" is no header.
    top = "\n".join(raw[: min([100, *starts])]).replace('"', "")
    if read_sheet(top, _column, 2) and (sheet := read_sheet(text, _column, 2)):
        found_cases, skipped = list(_rows(text, sheet)), [" ".join(row) for _, row in sheet.above]
    else:
        found_cases, skipped = list(_blocks(lines, starts)), lines[: min(starts, default=0)]
    if not found_cases:
        raise ValueError(
            'no case was found: give CSV with the columns "number" and "statement", '
            'or start each case with a line such as "Case 12: Statement"'
        )
    if skipped := [line.strip() for line in skipped if line.strip() and not is_divider(line)]:
        remarks.append(f"What stands above the first case was left out: {quoted(skipped[0])}.")
    return OldCases(_checked(found_cases), tuple(remarks))


def _starts(lines: list[str]) -> dict[int, re.Match[str]]:
    """Reasons may cite another case at the start of a line."""
    starts = {
        at: found
        for at, (above, line) in enumerate(pairwise(["", *lines]))
        if (found := _START.fullmatch(line)) and (is_divider(above) or not _runs_on(above))
    }
    mark = lines[min(starts)][0] if starts else ""
    return {at: found for at, found in starts.items() if mark not in "#=" or lines[at][0] == mark}


def _runs_on(above: str) -> bool:
    return len(above) > 50 and above[-1] not in '.?!)"'


def _column(heading: str) -> str | None:
    return "number" if heading == "#" else _FIELDS.get(word_of(heading))


def _rows(text: str, sheet: Sheet) -> Iterator[_Found]:
    at, header = sheet.header
    columns = list(map(_column, header))
    for needed in ("number", "statement"):
        if needed not in columns:
            raise ValueError(f'row {at}: the header has no column "{needed}"')
    # The sheet's own cells have lost their paragraphs.
    lines = io.StringIO(text, newline=None)
    rows = list(csv.reader(lines, delimiter=sheet.separator, skipinitialspace=True))
    for at, row in sheet.rows:
        if any(row[len(header) :]):
            fix = "put quotes round a cell that holds the separator"
            raise ValueError(f"row {at}: it has more cells than the header: {fix}")
        fields, others = dict[str, str](), []
        for heading, field, cell, whole in zip(header, columns, row, rows[at - 1], strict=False):
            text = "\n".join(map(tidy, whole.split("\n"))).strip()
            if field and field not in fields:
                fields[field] = text if field in ("statement", "reasons") else cell
            elif cell:
                others.append(f"{heading}: {text}" if heading else text)
        yield f"row {at}", fields | {"reasons": paragraphs(fields.get("reasons", ""), *others)}


def _blocks(lines: list[str], starts: dict[int, re.Match[str]]) -> Iterator[_Found]:
    """What is under no known heading is the statement, and after that part of the reasons."""
    for at, end in pairwise([*starts, len(lines)]):
        fields = {"number": starts[at][1]}
        statement = [starts[at]["rest"]] if starts[at]["rest"] else []
        reasons = [starts[at]["aside"].strip(), ""] if starts[at]["aside"] else []
        filling = statement
        for line in ("" if is_divider(line) else line for line in lines[at + 1 : end]):
            found = _FIELD.fullmatch(line)
            field, value = (_column(found[1]), found[2] or "") if found else (None, "")
            if field == "statement" and "statement" not in fields:
                reasons += statement
                fields[field], statement = "", [value]
                filling = statement
            elif field == "reasons" and not any(reasons):
                filling = reasons
                reasons.append(value)
            elif field and value and field not in (*fields, "reasons"):
                fields[field], filling = value, reasons if any(statement) else statement
            else:
                filling = reasons if not line and any(statement) else filling
                filling.append(line)
        fields["statement"] = " ".join(" ".join(statement).split())
        text = textwrap.dedent("\n".join(reasons)).strip()
        yield f"line {at + 1}", fields | {"reasons": re.sub(r"\n{3,}", "\n\n", text)}


def _checked(found: list[_Found]) -> tuple[OldCase, ...]:
    if len(found) > MAX_CASES:
        raise ValueError(f"{found[MAX_CASES][0]}: there may be {MAX_CASES:,} cases")
    cases: dict[int, tuple[str, OldCase]] = {}
    for place, fields in found:
        typed = fields.pop("number", "")
        digits = _NUMBER.fullmatch(typed[:40])
        if not digits or (number := int(re.sub(r"\D", "", digits[1]))) >= 10**8:
            raise ValueError(f"{place}: {quoted(typed)} is no case's number, such as 1498")
        if number in cases:
            raise ValueError(f"{place}: case {number} is on {cases[number][0]} as well")
        if not fields.get("statement"):
            raise ValueError(f"{place}: case {number} has no statement")
        cases[number] = place, OldCase(number, **fields)
    return tuple(cases[number][1] for number in sorted(cases))
