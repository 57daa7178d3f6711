"""The lines of someone else's ruleset: which are headings, dividers, or only wrapped text."""

import re
import unicodedata
from collections.abc import Sequence

# How a line stands out. A heading has its level, from 1 to 6.
BOLD, PLAIN = 7, 8
# No heading is longer, and patterns that see no more than this stay quick on any file.
REACH = 400

ANCHOR = re.compile(r"<(?:a|span) (?:name|id)=[^>]{0,200}>|</a>|</span>| ?\{#[\w-]{1,200}\}")
# How a line ends that is wrapped in mid-phrase.
RUNS_ON = re.compile(
    r"(,|\b(rules?|proposals?|and|or|to|of|than|with|is|was|at|by|in|see))$", re.IGNORECASE
)
# A terminal's colour codes, and characters that take up no room.
_UNSEEN = re.compile("\x1b\\[[0-9;]*m|[\0-\x08\x0b-\x1f\x7f\u00ad\u200b\u2060\ufeff]")
_SPACE = re.compile(r"[^\S\t]")
_DIVIDER = re.compile(r" {0,3}([-=_*~#—])(?: ?\1){2,}")
_FENCE = re.compile(r" {0,3}(`{3,}(?=[^`]*$)|~{3,4}(?!~))")
_TAG = re.compile(r"<!--|<(pre|nowiki)>")
_HASHES = re.compile(r" {0,3}(#{1,6})(?: +|(?=[A-Z])|(?<=##)(?=[a-z]))(.*?)(?: +#+)?")
_HASHED_RULE = re.compile(r"#{1,6} *(?:[Rr]ule \d|\d{3}(?:[.:/]|$))")
_WIKI = re.compile(r"(={1,6}) *([^= ].*?)(?<! ) *\1")
_UNDERLINES = {"=": 1, "-": 2, "~": 3}
_SECTION = re.compile(
    r"(?:(?:part |section )?(?:[ivx]+|\d|[a-z])[.:)] +)?(?:the )?(?:initial |current )?"
    r"((?:im)?mutable)(?: rules?)?(?: \(.*\))?",
    re.IGNORECASE,
)
_SENTENCE_END = re.compile(r"[.!?:][\"'”’)\]*_]*$")


def tidy(line: str) -> str:
    seen = _UNSEEN.sub("", _SPACE.sub(" ", line))
    return unicodedata.normalize("NFC", seen).expandtabs(4).rstrip()


def indent_of(line: str) -> int:
    return len(line) - len(line.lstrip(" "))


def is_divider(line: str) -> bool:
    return bool(_DIVIDER.fullmatch(line[:REACH]))


def ends_sentence(line: str) -> bool:
    return bool(_SENTENCE_END.search(line[-10:]))


def is_brief(words: str) -> bool:
    """Whether they are a title rather than the start of a sentence."""
    return sum(word.islower() for word in words.split()) < 5 and not RUNS_ON.search(words[-40:])


def section_of(words: str) -> bool | None:
    """Whether the rules below are mutable, if a heading with these words says so."""
    found = _SECTION.fullmatch(words[:REACH].strip(" #*_=-:.[]'"))
    return found[1].lower() == "mutable" if found else None


def trimmed(lines: Sequence[str]) -> Sequence[str]:
    filled = [at for at, line in enumerate(lines) if line and not is_divider(line)]
    return lines[filled[0] : filled[-1] + 1] if filled else []


class Page:
    """One file. `name` is its name among several, and `first` the number of its first line."""

    def __init__(self, lines: Sequence[str], name: str = "", first: int = 1) -> None:
        self.lines, self.name, self.first = lines, name, first
        self.verbatim = _verbatim(lines)
        self.open = [at for at, line in enumerate(lines) if line and at not in self.verbatim]
        starts = [lines[at][:REACH] for at in self.open]
        # In a wiki, "#" starts an item of a list.
        self.is_wiki = sum(map(_is_wiki_heading, starts)) > 1
        self.is_wiki &= not any(map(_HASHED_RULE.match, starts))
        # By line, each heading's level and words.
        self.headings: dict[int, tuple[int, str]] = {}
        for at in self.open:
            if found := self._heading(at):
                self.headings[at] = found
        # The lines that have markup, whose words are not all kept.
        self.marked: set[int] = set()
        # The lines that are left out, each with what it is.
        self.explained: dict[int, str] = {}

    def line(self, at: int) -> str:
        return self.lines[at] if 0 <= at < len(self.lines) else ""

    def place(self, at: int, last: int = 0) -> str:
        at, last = max(at, 0) + self.first, last + self.first
        lines = f"lines {at} to {last}" if last > at else f"line {at}"
        return f"{self.name}, {lines}" if self.name else lines

    def is_blank(self, at: int) -> bool:
        return not self.line(at) or is_divider(self.line(at))

    def next_filled(self, at: int) -> int:
        """The next line with words, or one past the last."""
        below = range(at + 1, len(self.lines))
        return next((n for n in below if not self.is_blank(n)), len(self.lines))

    def last_filled(self, at: int) -> int:
        return next((n for n in range(at - 1, -1, -1) if not self.is_blank(n)), -1)

    def starts_paragraph(self, at: int) -> bool:
        return self.is_blank(at - 1) or at - 1 in self.headings

    def continues(self, at: int) -> bool:
        """Whether the line above stops in mid-sentence."""
        return not (self.starts_paragraph(at) or ends_sentence(self.line(at - 1)))

    def has_text(self, heading: int) -> bool:
        below = self.next_filled(heading)
        return below < len(self.lines) and below not in self.headings

    def section(self, at: int) -> bool | None:
        """Whether the rules below are mutable, if this line heads them and says so."""
        line = self.lines[at].strip()
        if at in self.verbatim or (mutable := section_of(line)) is None:
            return None
        if at in self.headings or line.isupper():
            return None if line.endswith(".") and self.continues(at) else mutable
        if self.starts_paragraph(at):
            return None if line[0].islower() and line.endswith(".") else mutable
        # A sentence may be wrapped just before "immutable rule."
        return None if self.continues(at) or line[0].islower() or line[-1] == "." else mutable

    def is_banner(self, at: int) -> bool:
        """Agora starts a category with a row of "=" that underlines nothing."""
        above = self.line(at - 1)
        return above[:1] == "=" and is_divider(above) and self.is_blank(at - 2)

    def _heading(self, at: int) -> tuple[int, str] | None:
        line, under = self.lines[at], self.line(at + 1)
        if len(line) > REACH or is_divider(line):
            return None
        found = _WIKI.fullmatch(line) if self.is_wiki or line.startswith("==") else None
        if found := found or (None if self.is_wiki else _HASHES.fullmatch(line)):
            # A sentence may be wrapped just before "# of votes" or "#Proposals".
            doubtful = found[1] == "#" and (found[2][:1].islower() or line.lstrip()[1] != " ")
            if doubtful and self.continues(at):
                return None
            return len(found[1]), ANCHOR.sub("", found[2]).replace("'''", "").strip(" =")
        if self.is_banner(at) and not re.match(r"\W*(rule\b|\d)|.*\.$", line, re.IGNORECASE):
            return 1, line.strip()
        underlined = under[:1] in _UNDERLINES and is_divider(under) and self.is_blank(at - 1)
        # A divider may also come straight after a rule's last sentence.
        if underlined and at + 1 not in self.verbatim and not re.search(r"\D\.$", line):
            return (_UNDERLINES[under[0]], line.strip()) if indent_of(line) < 4 else None
        return None


def _is_wiki_heading(line: str) -> bool:
    return line.startswith("=") and bool(_WIKI.fullmatch(line)) and not is_divider(line)


def _verbatim(lines: Sequence[str]) -> set[int]:
    """Front matter, fenced code and comments, where nothing starts a rule."""
    inside: set[int] = set()
    opened, closer = 0, ""
    for at, line in enumerate(lines):
        if closer:
            if closer in line if closer[-1] == ">" else line.strip().startswith(closer):
                inside.update(range(opened, at + 1))
                closer = ""
        elif at == 0 and line in ("---", "+++") and re.match(r"\w+ ?[:=]", "".join(lines[1:2])):
            closer = line
        elif fence := _FENCE.match(line[:REACH]):
            opened, closer = at, fence[1]
        elif tag := _TAG.match(line):
            end = f"</{tag[1]}>" if tag[1] else "-->"
            opened, closer = at, "" if end in line else end
    return inside
