"""Tell the lines that start rules from lists, contents and sentences that only look like them."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from service.games.nomic.importing.lines import BOLD, PLAIN, Head, Page, indent_of, section_of

# Nomics number their rules from 101, and a list inside a rule never gets that far.
_HIGH = 100
_FRAME = re.compile(r"(table of )?contents|index( of rules)?|settings|preamble", re.IGNORECASE)
_YEARS_TITLE = re.compile(r"(19|20)\d\d .{0,30}\b(rules|ruleset|edition|nomic|season)$", re.I)
_RUNS_ON = re.compile(r"(,|\b(rules?|proposals?|and|or|to|of|than|with|is|at|by|in|see))$", re.I)


def outline(page: Page) -> list[Head]:
    """The first line of each rule. Those without a number have None."""
    heads = [head for head in page.heads.values() if _stands_alone(page, head)]
    heads = _without_contents(page, heads)
    styles = _by_style(heads)
    if not styles:
        return _unnumbered(page)
    first = heads[0].at
    chosen = max(styles, key=lambda style: _rank(style, first))
    if _is_sure(chosen):
        chosen += _strays(chosen, styles)
    elif chosen[0].level == PLAIN:
        titled = _unnumbered(page)
        if _are_lists_inside(page, chosen, titled):
            return titled
        chosen = _without_sublists(page, chosen)
    return sorted([*chosen, *_between(page, chosen)], key=lambda head: head.at)


def _stands_alone(page: Page, head: Head) -> bool:
    if re.match(r"\[.*\]\(#", (head.rest or head.title)[:400]):
        return False
    if not head.form and _YEARS_TITLE.match(f"{head.number} {head.title or head.rest}"):
        return False
    if head.level < BOLD:
        # "1. General", straight above "101.", heads a group of rules.
        below = page.heads.get(page.next_filled(head.at))
        return not (
            below and below.level > head.level and _is_sure([below]) and head.form != "rule"
        )
    above = page.line(head.at - 1)[-40:]
    if page.is_blank(head.at - 1) or head.at - 1 in page.headings or head.level == BOLD:
        return True
    # A sentence may be wrapped just before a number.
    return not _RUNS_ON.search(above) or indent_of(page.line(head.at - 1)) > head.indent


def _letters(text: str) -> str:
    return "".join(filter(str.isalpha, text[:200].casefold()))


def _without_contents(page: Page, heads: list[Head]) -> list[Head]:
    last = {head.number: head for head in heads}
    listed: set[int] = set()
    numbers: set[int | None] = set()
    end = len(page.lines)
    for head in heads:
        if head.at >= end or head.number in numbers:
            break
        real, title = last[head.number], _letters(head.title + head.rest)
        bare = page.next_filled(head.at) in page.heads or head.at - 1 in page.heads
        opening = real.title + real.rest or page.line(page.next_filled(real.at))
        if real is not head and bare and title and _letters(opening).startswith(title):
            listed.add(head.at)
            numbers.add(head.number)
            end = min(end, real.at)
    if len(listed) < 2 or (heads[0].at < min(listed) and _is_sure(heads[:1])):
        return heads
    contents = range(min(listed), max(listed) + 1)
    return [head for head in heads if head.at not in contents]


def _by_style(heads: Sequence[Head]) -> list[list[Head]]:
    counts_up = any(head.number == _HIGH - 1 for head in heads)
    styles: dict[object, list[Head]] = defaultdict(list)
    for head in heads:
        bare = head.level == PLAIN and head.form not in ("rule", "revision")
        high = bare and not counts_up and _is_sure([head])
        form = head.form if head.level == PLAIN else ""
        # Numbers may be aligned on the right, one space in.
        styles[head.level, head.indent // 2, form, high].append(head)
    return list(styles.values())


def _is_sure(style: Sequence[Head]) -> bool:
    """Whether these are hardly the items of a list."""
    sure = [h for h in style if h.form in ("rule", "revision") or (h.number or 0) >= _HIGH]
    return len(sure) * 2 > len(style)


def _rank(style: Sequence[Head], first: int) -> tuple[int, ...]:
    head = style[0]
    sure = _is_sure(style) and (len(style) > 1 or head.at == first or head.level < PLAIN)
    unmarked = head.level == PLAIN and not head.form
    distinct = len({head.number for head in style}) == len(style)
    if sure:
        return 1, head.form == "revision", not unmarked, -(head.indent // 2), len(style)
    return 0, not unmarked, head.level < PLAIN and distinct, -head.level, -head.indent, -head.at


def _strays(chosen: Sequence[Head], styles: Sequence[Sequence[Head]]) -> list[Head]:
    """A ruleset that many hands have kept does not write every rule in the same way."""
    model, taken = chosen[0], {head.number for head in chosen}
    return [
        head
        for style in styles
        if style is not chosen
        for head in style
        if _is_sure([head])
        and head.indent <= model.indent + 1
        and (head.form or min(model.level, BOLD) <= head.level < PLAIN)
        and (model.form != "revision" or head.form == "revision" or head.powered)
        # A clash is for the organiser to hear of, unless it is just a mention inside a rule.
        and (head.number not in taken or head.level <= max(model.level, BOLD))
    ]


def _without_sublists(page: Page, items: Sequence[Head]) -> list[Head]:
    """Rules numbered from 1 may hold a list from 1 that is not indented."""
    numbers = [item.number or 0 for item in items]
    rules: list[Head] = []
    at = 0
    while at < len(items):
        above = page.line(items[at].at - 1) or page.line(items[at].at - 2)
        if rules and numbers[at] == 1 and above.endswith(":") and section_of(above) is None:
            end = at + 1
            while end < len(items) and numbers[end] == numbers[end - 1] + 1:
                end += 1
            following = (rules[-1].number or 0) + 1
            resumes = numbers[end : end + 1] == [following]
            at = end if resumes else min(end, at + max(following - 1, 1))
        else:
            rules.append(items[at])
            at += 1
    return rules


def _are_lists_inside(page: Page, items: Sequence[Head], titled: Sequence[Head]) -> bool:
    above = [words for at, (_, words) in page.headings.items() if at < items[0].at]
    if len(titled) < 2 or (above and re.search(r"\brules(et)?\b", above[-1], re.IGNORECASE)):
        return False
    restarts = any((b.number or 0) <= (a.number or 0) for a, b in pairwise(items))
    starts = {item.at for item in items}
    listed = sum(page.next_filled(head.at) in starts for head in titled)
    return restarts or listed * 2 < len(titled)


def _titled(page: Page) -> list[Head]:
    return [
        Head(at, None, level, title=words.strip("*_ "))
        for at, (level, words) in page.headings.items()
        if section_of(words) is None and not _FRAME.fullmatch(words.strip("*_: "))
    ]


def _has_text(page: Page, head: Head) -> bool:
    below = page.next_filled(head.at)
    return below < len(page.lines) and below not in page.headings


def _unnumbered(page: Page) -> list[Head]:
    """The headings of the highest level that mostly has text of its own."""
    titled = _titled(page)
    levels = [[head for head in titled if head.level == level] for level in range(1, BOLD)]
    filled = [heads for heads in levels if sum(_has_text(page, h) for h in heads) * 2 > len(heads)]
    chosen = next((heads for heads in filled if len(heads) > 1), filled[-1] if filled else [])
    # The file's own title may be of the same level.
    if chosen and chosen[0].at == min(page.headings) and not _has_text(page, chosen[0]):
        chosen = chosen[1:]
    return [_marked(head) for head in chosen]


def _marked(head: Head) -> Head:
    found = re.fullmatch(r"(.*) [(\[]((?:im)?mutable)[)\]]", head.title, re.IGNORECASE)
    return replace(head, title=found[1], mutable=found[2].lower() == "mutable") if found else head


def _between(page: Page, rules: Sequence[Head]) -> list[Head]:
    """Headings that stand among the rules and look like theirs, but for the number."""
    starts = {head.at for head in rules}
    first, last = min(starts), max(starts)
    return [
        _marked(head)
        for head in _titled(page)
        if head.level == rules[0].level and first < head.at < last and head.at not in starts
        if _has_text(page, head) and page.next_filled(head.at) not in starts
    ]
