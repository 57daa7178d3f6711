"""Cut someone else's ruleset into rules, and account for every line that is left over."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from service.engine import counted, listing, quoted
from service.games.nomic.importing.lines import (
    BOLD,
    PLAIN,
    Head,
    Page,
    indent_of,
    is_divider,
    section_of,
)
from service.games.nomic.ruleset.drafts import MAX_TITLE

FIRST_RULE = 101
SETTINGS_REMARK = "The settings below the rules were left out: settings are given as options."
_MOST_NAMED = 20

_NOTES = re.compile(r"(history|annotations?):", re.IGNORECASE)
_STATUS = re.compile(r"(?:(?:status|type|mutability)[*_]*:[*_ ]*)?((?:im)?mutable)", re.IGNORECASE)


@dataclass(frozen=True)
class Cutting:
    """A rule as it was found. `line` counts from 1."""

    line: int
    number: int
    title: str
    text: str
    mutable: bool


def cut(page: Page, heads: Sequence[Head]) -> tuple[list[Cutting], list[str]]:
    """The rules, and remarks on what was decided or left out."""
    heads, remarks = _numbered(heads)
    # An asterisk before every rule is only a bullet.
    if not all(head.bulleted for head in heads):
        heads = [replace(head, starred=head.starred or head.bulleted) for head in heads]
    gaps, rules = [range(heads[0].at)], []
    section: tuple[int, bool] | None = None
    for head, limit in zip(heads, [*(head.at for head in heads[1:]), len(page.lines)], strict=True):
        section = _section(page, gaps[-1], section)
        end = _end(page, head, limit)
        rules.append(_rule(page, head, end, section[1] if section else True))
        gaps.append(range(end, limit))
    rules = _without_bare_titles(heads, rules)
    if starred := sum(head.starred and head.mutable is None for head in heads):
        remarks.append(f"An asterisk was taken to mean immutable, on {counted(starred, 'rule')}.")
    if any(head.powered or head.form == "revision" for head in heads):
        remarks.append("The rules' powers and revision numbers were left out.")
    return rules, [*remarks, *_left_out(page, gaps)]


def _numbered(heads: Sequence[Head]) -> tuple[list[Head], list[str]]:
    if len(heads) > 1 and all(h.number == 1 and h.level == PLAIN and h.form in ".)" for h in heads):
        counting = [replace(head, number=number) for number, head in enumerate(heads, 1)]
        return counting, [f"Every item is numbered 1, so they were numbered 1 to {len(heads)}."]
    taken = {head.number for head in heads}
    numbered, given, number = [], [], FIRST_RULE - 1
    for head in heads:
        if head.number is None:
            while (number := number + 1) in taken:
                pass
            taken.add(number)
            given.append(f"{quoted(head.title)} is rule {number}")
        else:
            number = head.number
        numbered.append(replace(head, number=number))
    if len(given) == len(heads):
        return numbered, [f"The headings have no numbers, so they were numbered from {FIRST_RULE}."]
    return numbered, [f"Headings with no number were given one: {_some(given)}."] if given else []


def _section(page: Page, gap: range, section: tuple[int, bool] | None) -> tuple[int, bool] | None:
    """The level of the heading that says whether rules are mutable here, and what it says."""
    for at in gap:
        level = page.headings[at][0] if at in page.headings else None
        if at not in page.verbatim and (mutable := section_of(page.lines[at])) is not None:
            section = (level or 0, mutable)
        elif section and level and level <= section[0]:
            section = None
    return section


def _end(page: Page, head: Head, limit: int) -> int:
    first = page.next_filled(head.at)
    set_in = _is_set_in(page, head, first)
    for at in range(first, limit):
        if not page.lines[at] or at in page.verbatim:
            continue
        # Where a rule's text is set in, whatever comes back to the margin is no part of it.
        returns = set_in and at > first and page.is_blank(at - 1)
        if returns and indent_of(page.lines[at]) <= head.indent:
            return at
        if _is_boundary(page, head, at, first, last=limit == len(page.lines)):
            return at
    return limit


def _is_set_in(page: Page, head: Head, first: int) -> bool:
    if head.level != PLAIN or head.form not in ("rule", "revision") or head.rest.endswith(":"):
        return False
    lines = [first, page.next_filled(first)] if head.form == "revision" else [first]
    return any(indent_of(page.line(at)) > head.indent for at in lines)


def _is_boundary(page: Page, head: Head, at: int, first: int, last: bool) -> bool:
    line = page.lines[at]
    if at in page.headings:
        return page.headings[at][0] <= head.level
    if is_divider(line):
        underlines = at - 1 in page.headings or at == head.at + 2
        return (last or line[0] == "=") and indent_of(line) <= head.indent and not underlines
    if section_of(line) is None:
        return head.level == PLAIN and bool(_NOTES.fullmatch(line))
    if "rule" in line.lower():
        return page.is_blank(at - 1) or page.next_filled(at) in page.heads
    # The word "Immutable" under a rule's heading speaks of that rule alone.
    return (at != first or bool(head.rest)) and page.is_blank(at - 1) and head.level >= BOLD


def _rule(page: Page, head: Head, end: int, usual: bool) -> Cutting:
    body = _trimmed(page.lines[head.at + 1 : end])
    title, rest, mutable = head.title, head.rest, head.mutable
    adjoins = not page.is_blank(head.at + 1)
    if body and not rest and (status := _STATUS.fullmatch(body[0][:80].strip(" *_()[].-"))):
        mutable, body = status[1].lower() == "mutable", _trimmed(body[1:])
    elif not (title or rest) and adjoins and _starts_with_title(head, body):
        title, body = body[0].strip(), _trimmed(body[1:])
    elif rest and not title and body and _is_title(rest, body[0], adjoins):
        title, rest = rest, ""
    if not (body or rest) and (title.endswith((".", "!")) or len(title) > MAX_TITLE):
        title, rest = "", title
    text = _joined(head, rest, body, adjoins)
    if mutable is None:
        mutable = usual and not head.starred
    return Cutting(head.at + 1, head.number or 0, " ".join(title.split()), text, mutable)


def _without_bare_titles(heads: Sequence[Head], rules: list[Cutting]) -> list[Cutting]:
    """Where texts stand below their headings, a few words in a heading are not one."""
    pairs = list(zip(heads, rules, strict=True))
    if sum(bool(head.rest and not rule.title) for head, rule in pairs) * 2 > len(pairs):
        return rules
    return [
        replace(rule, text="")
        if rule.text == head.rest and not rule.title and head.rest[-1:].isalnum()
        else rule
        for head, rule in pairs
    ]


def _trimmed(lines: Sequence[str]) -> Sequence[str]:
    filled = [at for at, line in enumerate(lines) if line and not is_divider(line)]
    return lines[filled[0] : filled[-1] + 1] if filled else []


def _starts_with_title(head: Head, body: Sequence[str]) -> bool:
    if len(body) < 2:
        return False
    apart = not body[1] or is_divider(body[1]) or indent_of(body[1]) > indent_of(body[0])
    if head.form == "revision" or head.powered:
        return apart and indent_of(body[0]) <= head.indent
    return (
        apart and head.level == PLAIN and _is_title(body[0].strip(), _trimmed(body[1:])[0], False)
    )


def _is_title(words: str, below: str, adjoins: bool) -> bool:
    """A line that runs on into the next is long, or is followed by a small letter."""
    fits = len(words) <= (40 if adjoins else MAX_TITLE)
    return fits and words[-1] not in ".:;," and not below.lstrip()[:1].islower()


def _joined(head: Head, rest: str, body: Sequence[str], adjoins: bool) -> str:
    below = textwrap.dedent("\n".join(body))
    if not (rest and body):
        return rest or below
    if re.match(r"([-*+]|\(?\w{1,3}[.)]) ", below) and adjoins:
        # A list that is set in under the first line stays set in.
        below = "\n".join(line.removeprefix(" " * head.indent) for line in body)
    return f"{rest}\n{below}" if adjoins else f"{rest}\n\n{below}"


def _left_out(page: Page, gaps: Sequence[range]) -> Iterator[str]:
    headings, passages, noted = [], [], 0
    for gap in gaps:
        for part in _parts(page, gap):
            words = page.headings.get(part[0], (0, page.lines[part[0]].strip()))[1]
            if words == "Settings" and part[0] > gaps[0].stop:
                yield SETTINGS_REMARK
            elif gap is not gaps[0] and any(_NOTES.match(page.lines[at].strip()) for at in part):
                noted += 1
            elif len(part) == 1 and part[0] in page.headings:
                headings.append(quoted(words))
            else:
                passages.append(left_out(part[0] + 1, part[-1] + 1, words))
    if noted:
        yield f"The history and annotations of {counted(noted, 'rule')} were left out."
    if headings:
        yield f"Headings that start no rule were left out: {_some(headings)}."
    yield from passages[:_MOST_NAMED]
    if passages[_MOST_NAMED:]:
        yield f"Further down, {counted(len(passages) - _MOST_NAMED, 'more passage')} left out."


def left_out(first: int, last: int, words: str) -> str:
    lines = f"Line {first} is" if first == last else f"Lines {first} to {last} are"
    return f"{lines} in no rule, and left out: {quoted(words)}."


def _parts(page: Page, gap: range) -> list[list[int]]:
    """Its lines with words, parted at each heading and each divider between categories."""
    parts: list[list[int]] = [[]]
    for at in gap:
        line = page.lines[at]
        if at in page.headings or (is_divider(line) and at - 1 not in page.headings):
            parts.append([])
        if not page.is_blank(at) and (at in page.verbatim or section_of(line) is None):
            parts[-1].append(at)
    return [part for part in parts if part]


def _some(items: Sequence[str]) -> str:
    more = [f"{len(items) - _MOST_NAMED} more"] if len(items) > _MOST_NAMED else []
    return listing([*items[:_MOST_NAMED], *more])
