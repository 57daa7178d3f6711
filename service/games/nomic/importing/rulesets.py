"""Read a ruleset in whatever form a nomic has kept it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from service.games.nomic.importing.lines import Page, tidy
from service.games.nomic.importing.notes import cited_cases
from service.games.nomic.importing.own_form import read_own_form
from service.games.nomic.importing.pages import check_size, read_page, rule_starts
from service.games.nomic.importing.remarks import ADDRESS, MOST_NAMED, Reading
from service.games.nomic.importing.rule_files import files_in, read_files
from service.games.nomic.ruleset.drafts import LABEL, MAX_TITLE
from service.games.nomic.ruleset.text import Ruleset

MAX_RULE, MAX_RULESET, MAX_LINES = 40_000, 1_000_000, 50_000


@lru_cache(maxsize=8)
def read_ruleset(text: str) -> Ruleset:
    """The rules in the order of the file, or a ValueError that names the line and the cause."""
    if len(text) > MAX_RULESET:
        raise ValueError(f"a ruleset may have {MAX_RULESET:,} characters")
    lines = [line.rstrip() for line in re.split(r"(?<!\r)\r*\n|\r", text.removeprefix("\ufeff"))]
    if len(lines) > MAX_LINES:
        raise ValueError(f"a ruleset may have {MAX_LINES:,} lines")
    if not (reading := read_own_form(lines)):
        reading = _any_form(list(map(tidy, lines)))
        reading.doubts += _empty_rules(reading)
    _check(reading)
    if addressed := next((at for at, line in enumerate(lines, 1) if ADDRESS.search(line)), 0):
        reading.remarks.append(f"A ruleset is public, and line {addressed} has a mail address.")
    cited = cited_cases(note for rule in reading.rules for note in rule.annotations + rule.history)
    named = filter(None, [*reading.categories, *(rule.category for rule in reading.rules)])
    labels = {rule.number for rule in reading.rules}
    return Ruleset(
        tuple(r if r.parent in labels else replace(r, parent="") for r in reading.rules),
        preamble=reading.preamble,
        categories=dict.fromkeys(named, "") | reading.categories,
        appendix=reading.appendix,
        highest=reading.highest,
        highest_case=max([reading.highest_case, *cited]),
        remarks=_few(reading.remarks, "more remarks are not shown."),
        doubts=_few(reading.doubts, "more doubts are not shown"),
    )


def _any_form(lines: list[str]) -> Reading:
    filled = [at for at, line in enumerate(lines) if line]
    # A plain ruleset is often published as one block of code.
    fences = [at for at in filled if re.fullmatch(r"```\w*|</?pre>", lines[at])]
    if fences == filled[:1] + filled[-1:] != []:
        lines[filled[0]] = lines[filled[-1]] = ""
    if files := files_in(lines):
        reading = read_files(files)
    else:
        page = Page(lines)
        reading = read_page(page, starts) if (starts := rule_starts(page)) else Reading()
    if not reading.rules:
        raise ValueError('no rule was found: start each with a line such as "Rule 101: Title"')
    return reading


def _empty_rules(reading: Reading) -> Iterator[str]:
    parents = {rule.parent for rule in reading.rules}
    for rule, place in zip(reading.rules, reading.places, strict=True):
        if not rule.text and rule.number not in parents:
            yield f"{place}: rule {rule.number} has no text"


def _check(reading: Reading) -> None:
    check_size(reading.places)
    seen: dict[str, str] = {}
    for rule, place in zip(reading.rules, reading.places, strict=True):
        which = f"{place}: rule {rule.number[:40]}"
        if (label := rule.number.casefold()) in seen:
            raise ValueError(f"{which} has the same number as the rule on {seen[label]}")
        seen[label] = place
        if not re.fullmatch(LABEL, rule.number):
            raise ValueError(f"{which} has a label of more than 24 characters")
        if len(rule.text) > MAX_RULE:
            raise ValueError(f"{which} is longer than {MAX_RULE:,} characters")
        if len(rule.title) > MAX_TITLE:
            raise ValueError(f"{which} has a title of more than {MAX_TITLE} characters")


def _few(lines: Sequence[str], more: str) -> tuple[str, ...]:
    rest = len(lines) - MOST_NAMED
    return (*lines[:MOST_NAMED], *([f"{rest} {more}"] if rest > 0 else []))
