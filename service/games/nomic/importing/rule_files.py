"""A ruleset that is kept as many files, mostly one for each rule, with front matter."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count, pairwise
from pathlib import PurePosixPath

from service.engine import FILE_MARK, word_of
from service.games.nomic.importing.heads import Head, as_label, head_at
from service.games.nomic.importing.lines import PLAIN, Page, section_of, trimmed
from service.games.nomic.importing.notes import NoteHeading, entries
from service.games.nomic.importing.pages import check_size, read_page, rule_starts
from service.games.nomic.importing.remarks import Reading, paragraphs, some
from service.games.nomic.importing.subrules import FIRST_RULE
from service.games.nomic.ruleset.drafts import LABEL, POWER
from service.games.nomic.ruleset.rule import Rule

_FENCES = ("---", "+++")
_KEY = re.compile(r"([A-Za-z][\w -]{0,40}?) *[:=](?: +(.*))?", re.DOTALL)
_LABEL_KEYS = ("rule", "rulenumber", "number", "label", "id")
_NAMED = re.compile(
    r"(?:rule|r)?[ _-]?(\d{1,9}(?:[.E-]\d{1,9}){0,3})(?:[ _.-]+(\D.*))?", re.I | re.S
)
_NO_RULE = re.compile(r"licen[cs]e|copying|contributing|code.of.conduct|authors|.*template", re.I)
_NOT_IN_FORCE = re.compile(r"repealed|rejected|withdrawn|void|failed|proposed|inactive", re.I)


def files_in(lines: Sequence[str]) -> list[Page]:
    """None, if this is no more than one file with many rules."""
    if FILE_MARK.fullmatch(next(filter(None, lines), "")):
        marks = {
            at: mark[1] for at, line in enumerate(lines) if (mark := FILE_MARK.fullmatch(line))
        }
        return [
            Page(lines[at + 1 : end], marks[at].strip())
            for at, end in pairwise([*marks, len(lines)])
        ]
    # Such files may have been pasted one after the other.
    starts = [
        at
        for at, line in enumerate(lines)
        if line in _FENCES and _label_in(_front_matter(lines[at : at + 50])[0])
    ]
    if not starts or any(lines[: starts[0]]):
        return []
    pages = [Page(lines[at:end], first=at + 1) for at, end in pairwise([*starts, len(lines)])]
    return pages if len(pages) > 1 or len(rule_starts(pages[0])) < 3 else []


def _front_matter(lines: Sequence[str]) -> tuple[list[tuple[str, str]], int]:
    """Its keys and values, all as text, and how many lines it takes."""
    if not (len(lines) > 2 and lines[0] in _FENCES and _KEY.fullmatch(lines[1])):
        return [], 0
    end = next((at for at in range(2, len(lines)) if lines[at] == lines[0]), 0)
    keys = {at: found for at in range(1, end) if (found := _KEY.fullmatch(lines[at]))}
    pairs = []
    for at, after in pairwise([*keys, end]):
        first = re.sub(r"^[|>][+-]?$|^(['\"])(.*)\1$", r"\2", keys[at][2] or "")
        below = textwrap.dedent("\n".join(lines[at + 1 : after]))
        pairs.append((keys[at][1], f"{first}\n{below}".strip()))
    return pairs, end and end + 1


def _label_in(pairs: Sequence[tuple[str, str]]) -> tuple[str, str] | None:
    known = {word_of(key): (key, value) for key, value in pairs if re.fullmatch(LABEL, value)}
    return next((known[key] for key in _LABEL_KEYS if key in known), None)


def read_files(pages: Sequence[Page]) -> Reading:
    check_size([page.place(0) for page in pages if any(page.lines)])
    whole, skipped = Reading(), []
    parts: list[tuple[Page, Reading | None]] = []
    for page in pages:
        stem = PurePosixPath(page.name).stem
        if not any(page.lines) or _NO_RULE.fullmatch(stem):
            skipped.append(page.name)
        elif stem.lower() in ("readme", "index", "preamble") and not _has_many(page):
            whole.preamble = paragraphs(whole.preamble, "\n".join(trimmed(page.lines)))
            whole.remarks.append(f"Kept as the preamble: {page.name}.")
        else:
            parts.append((page, _read_file(page)))
    folders = {PurePosixPath(page.name).parent for page, _ in parts}
    for page, reading in _all_labelled(parts, whole):
        folder = PurePosixPath(page.name).parent.name.strip()
        _add(whole, reading, folder if len(folders) > 1 or section_of(folder) is False else "")
    if skipped:
        whole.remarks.append(f"Files that hold no rule were left out: {some(skipped)}.")
    return whole


def _all_labelled(
    parts: Sequence[tuple[Page, Reading | None]], whole: Reading
) -> Iterator[tuple[Page, Reading]]:
    taken = {rule.number for _, reading in parts if reading for rule in reading.rules}
    free = (label for label in map(str, count(FIRST_RULE)) if label not in taken)
    if not taken:
        whole.remarks.append(f"The files have no numbers, so they were numbered from {FIRST_RULE}.")
    for page, reading in parts:
        if reading or not taken:
            yield page, reading or _one_rule(page, next(free), PurePosixPath(page.name).stem)
        else:
            whole.appendix = paragraphs(whole.appendix, page.name, "\n".join(trimmed(page.lines)))
            whole.doubts.append(f"{page.name}: it has no rule's number, and would be an appendix")


def _add(whole: Reading, part: Reading, folder: str) -> None:
    mutable = section_of(folder)
    for rule in part.rules:
        category = rule.category or (folder if mutable is None else "")
        whole.rules.append(
            replace(rule, mutable=rule.mutable and mutable is not False, category=category)
        )
    whole.places += part.places
    whole.preamble = paragraphs(whole.preamble, part.preamble)
    whole.appendix = paragraphs(whole.appendix, part.appendix)
    for name, text in part.categories.items():
        whole.categories[name] = paragraphs(whole.categories.get(name, ""), text)
    whole.highest = max(whole.highest, part.highest)
    whole.remarks += part.remarks
    whole.doubts += part.doubts


def _has_many(page: Page) -> bool:
    return sum(head.is_sure for head in rule_starts(page)) > 1


def _read_file(page: Page) -> Reading | None:
    pairs, size = _front_matter(page.lines)
    if pair := _label_in(pairs):
        return _one_rule(page, as_label(pair[1]))
    starts = rule_starts(page)
    if _has_many(page):
        return read_page(page, starts)
    named = _NAMED.fullmatch(re.sub(r"\.[a-z]+$", "", PurePosixPath(page.name).name))
    if starts and starts[0].is_sure and starts[0].at == page.next_filled(size - 1):
        return _one_rule(page, starts[0].label)
    return _one_rule(page, as_label(named[1]), named[2] or "") if named else None


def _one_rule(file: Page, label: str, name: str = "") -> Reading:
    pairs, size = _front_matter(file.lines)
    page = Page([*[""] * size, *file.lines[size:]], file.name, file.first)
    first = page.next_filled(-1)
    head = head_at(page, first) if first < len(page.lines) else None
    if not (head and head.label == label and (head.is_sure or head.level < PLAIN)):
        head = Head(-1, label, 0)
    # Every heading in the file is part of its rule.
    reading = read_page(page, [replace(head, level=0 if head.level < PLAIN else PLAIN)])
    rule = reading.rules[0]
    for key, value in pairs:
        if value and not (word_of(key) in _LABEL_KEYS and as_label(value) == label):
            rule = _with_fact(rule, key, value)
        if word_of(key) == "status" and _NOT_IN_FORCE.fullmatch(value):
            reading.doubts.append(f'{page.place(0)}: rule {label} has the status "{value}"')
    rule = replace(rule, title=rule.title or " ".join(re.split(r"[\s_-]+", name)).strip())
    # Subrules are as mutable as their rule, and in its category.
    reading.rules[:] = [
        rule,
        *(
            replace(part, mutable=part.mutable and rule.mutable, category=rule.category)
            for part in reading.rules[1:]
        ),
    ]
    return reading


def _with_fact(rule: Rule, key: str, value: str) -> Rule:
    """What has no field of its own becomes an annotation."""
    word, said, line = word_of(key), value.lower(), " ".join(value.split())
    if word in ("title", "name") and rule.title in ("", line):
        return replace(rule, title=line)
    if word == "power" and re.fullmatch(POWER, value):
        return replace(rule, power=value)
    if word in ("revision", "rev") and re.fullmatch(r"[0-9]{1,6}", value):
        return replace(rule, revision=int(value))
    if word in ("category", "section"):
        return replace(rule, category=line)
    if word == "parent" and re.fullmatch(LABEL, value):
        return replace(rule, parent=as_label(value))
    if word in ("type", "status", "mutability", "kind") and said in ("mutable", "immutable"):
        return replace(rule, mutable=said == "mutable")
    if word in ("mutable", "immutable") and said in ("true", "yes", "false", "no"):
        return replace(rule, mutable=(word == "mutable") == (said in ("true", "yes")))
    if word == "history":
        lines = entries(NoteHeading(key, PLAIN, sure=True), value.split("\n"))
        return replace(rule, history=(*rule.history, *lines))
    if word == "text" and not rule.text:
        return replace(rule, text=value)
    return replace(rule, annotations=(*rule.annotations, f"{key}: {value}"))
