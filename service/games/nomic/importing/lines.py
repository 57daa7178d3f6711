"""What each line of someone else's ruleset may be: a heading, a divider, a rule's first line."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

# How a line stands out. A heading has its level, from 1 to 6.
BOLD, PLAIN = 7, 8
# No heading is longer, and patterns that see no more than this stay quick on any file.
_REACH = 400

_DIVIDER = re.compile(r" {0,3}([-=_*~#—])(?: ?\1){2,}")
_FENCE = re.compile(r" {0,3}(`{3,}(?=[^`]*$)|~{3,4}(?!~))")
_HASHES = re.compile(r" {0,3}(#{1,6})(?: +|(?=[A-Za-z]))(.*?)(?: +#+)?")
_WIKI = re.compile(r"(={2,6}) ?([^=]+?) ?\1")
_ANCHOR = re.compile(r"<a (?:name|id)=[^>]*>|</a>| ?\{#[\w-]+\}")
_BOLD = re.compile(r"(\*\*|__)(\S.*?)\1")
_NUMBERED = re.compile(
    r"(?P<star>\*)?(?:initial )?(?:(?P<kind>(?:im)?mutable) )?(?P<word>rule *(?:no\. ?|#)?|§ ?|#)?"
    r"(?P<number>\d{1,9})(?P<revision>/\d+(?:\.\d+)?)?(?P<late_star>\*)?"
    r"(?P<stop>\\?[.:)](?!\d)|(?= *[–—])| +-(?= )|(?= )|$)(?P<last_star>\*(?= |$))?",
    re.IGNORECASE,
)
_POWER = re.compile(r"\((?:power|mi) ?[=:] ?[^()]*\)", re.IGNORECASE)
_MARK = (
    r"[*_]{0,2}[(\[]((?:im)?mutable)(?:, [^()]*)?[)\]][*_]{0,2}|[*_]{1,2}((?:im)?mutable)\.?[*_]+"
)
_FIRST_MARK = re.compile(rf"{_MARK}|((?:im)?mutable)(?:$|[.:]| [-–—])", re.IGNORECASE)
_LAST_MARK = re.compile(rf"(?:{_MARK}|[-–—,] ((?:im)?mutable))$", re.IGNORECASE)
_SECTION = re.compile(
    r"(?:(?:part |section )?(?:[ivx]+|\d|[a-z])[.:)] +)?(?:the )?(?:initial |current )?"
    r"((?:im)?mutable)(?: rules?)?(?: \(.*\))?",
    re.IGNORECASE,
)
_SEPARATORS = " .:-–—"


@dataclass(frozen=True)
class Head:
    """A line that may start a rule."""

    at: int
    number: int | None
    level: int
    indent: int = 0
    # "rule", "revision" as in "Rule 101/3", or else the mark behind a bare number.
    form: str = ""
    title: str = ""
    # What follows on the line, which may be a title or the start of the text.
    rest: str = ""
    mutable: bool | None = None
    starred: bool = False
    bulleted: bool = False
    powered: bool = False


def indent_of(line: str) -> int:
    return len(line) - len(line.lstrip(" "))


def is_divider(line: str) -> bool:
    return bool(_DIVIDER.fullmatch(line[:_REACH]))


def section_of(line: str) -> bool | None:
    """Whether the rules below are mutable, if this line says so."""
    found = _SECTION.fullmatch(line[:_REACH].strip(" #*_=-:.[]"))
    return found[1].lower() == "mutable" if found else None


class Page:
    """The lines of a file, and which of them are headings or may start a rule."""

    def __init__(self, lines: Sequence[str]) -> None:
        self.lines = lines
        self.verbatim = _verbatim(lines)
        open_lines = [at for at, line in enumerate(lines) if line and at not in self.verbatim]
        self.headings = {at: found for at in open_lines if (found := self._heading(at))}
        self.heads = {at: head for at in open_lines if (head := self._head(at))}

    def line(self, at: int) -> str:
        return self.lines[at] if 0 <= at < len(self.lines) else ""

    def is_blank(self, at: int) -> bool:
        return not self.line(at) or is_divider(self.line(at))

    def next_filled(self, at: int) -> int:
        """The next line with words, or one past the last."""
        below = range(at + 1, len(self.lines))
        return next((n for n in below if not self.is_blank(n)), len(self.lines))

    def _heading(self, at: int) -> tuple[int, str] | None:
        line, under = self.lines[at], self.line(at + 1)
        if len(line) > _REACH or is_divider(line):
            return None
        if found := _HASHES.fullmatch(line) or _WIKI.fullmatch(line):
            return len(found[1]), _ANCHOR.sub("", found[2]).strip()
        underlined = under[:1] in ("=", "-") and is_divider(under) and self.is_blank(at - 1)
        # A divider may also come straight after a rule's last sentence.
        if underlined and not re.search(r"\D\.$", line) and indent_of(line) < 4:
            return (1 if under[0] == "=" else 2), line.strip()
        return None

    def _head(self, at: int) -> Head | None:
        line = self.lines[at]
        level, words = self.headings.get(at, (PLAIN, line.strip()))
        bullet = words[:2] if level == PLAIN and words[:2] in ("* ", "- ", "+ ") else ""
        words, after = words.removeprefix(bullet).lstrip(), ""
        if bold := _BOLD.match(words[:_REACH]):
            words, after, level = bold[2], words[bold.end() :], min(level, BOLD)
        elif level < BOLD and words[:1] == words[-1:] in ("*", "_"):
            words = words[1:-1]
        found = _NUMBERED.match(words[:_REACH])
        if not found or section_of(words) is not None:
            return None
        inside, stop = words[found.end() :], found["stop"].strip(" \\")
        # "Rule 105 applies" and "100 points" start sentences.
        if level >= BOLD and not stop and (inside + after).lstrip()[:1].islower():
            return None
        head = Head(
            at,
            int(found["number"]),
            level,
            indent=indent_of(line),
            form="revision" if found["revision"] else "rule" if found["word"] else stop,
            mutable=found["kind"].lower() == "mutable" if found["kind"] else None,
            starred=any(found.group("star", "late_star", "last_star")),
            bulleted=bullet == "* ",
        )
        if found["revision"] and not found["word"]:
            return None
        if level == PLAIN:
            return _worded(head, "", inside)
        return _worded(head, inside, after) if level == BOLD else _worded(head, inside + after, "")


def _worded(head: Head, title: str, rest: str) -> Head:
    head, title = _unmarked(head, title)
    head, rest = _unmarked(head, rest)
    if not title and (bold := _BOLD.match(rest[:_REACH])):
        after = rest[bold.end() :]
        if not after or bold[2][-1] in ".:" or after.lstrip()[:1] in ".:-–—":
            title, rest = bold[2].rstrip(".:"), after.lstrip(_SEPARATORS)
    if bold := _BOLD.fullmatch(title):
        title = bold[2]
    return replace(head, title=title.rstrip(".:") if rest else title, rest=rest)


def _unmarked(head: Head, words: str) -> tuple[Head, str]:
    """Without what it says of the rule's power and mutability, which goes to the head."""
    words = words.lstrip(_SEPARATORS)
    if power := _POWER.match(words[:_REACH]):
        head, words = replace(head, powered=True), words[power.end() :].lstrip(_SEPARATORS)
    if words == "*" or words.startswith("* "):
        return replace(head, starred=True), words[2:]
    mark = _FIRST_MARK.match(words[:_REACH])
    mark = mark or _LAST_MARK.search(words, max(0, len(words) - 40))
    if not mark:
        return head, words.rstrip()
    mutable = "immutable" not in mark[0].lower()
    words = words[: mark.start()] + words[mark.end() :]
    return replace(head, mutable=mutable), words.lstrip(_SEPARATORS).rstrip()


def _verbatim(lines: Sequence[str]) -> set[int]:
    """Front matter, fenced code and comments, where nothing starts a rule."""
    inside: set[int] = set()
    opened, closer = 0, ""
    for at, line in enumerate(lines):
        if closer:
            if line.endswith(closer) if closer == "-->" else line.strip().startswith(closer):
                inside.update(range(opened, at + 1))
                closer = ""
        elif at == 0 and line in ("---", "+++") and re.match(r"\w+ ?[:=]", "".join(lines[1:2])):
            closer = line
        elif fence := _FENCE.match(line[:_REACH]):
            opened, closer = at, fence[1]
        elif line.startswith("<!--") and "-->" not in line:
            opened, closer = at, "-->"
    return inside
