"""Check a reading against its file, without regard to how the file was cut."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence

from service.engine import quoted
from service.games.nomic.importing.heads import HIGH, Head
from service.games.nomic.importing.lines import ANCHOR, REACH, Page, ends_sentence, indent_of
from service.games.nomic.importing.remarks import MOST_NAMED, Reading, some
from service.games.nomic.importing.split import Cutting

# The words of a heading that say what a value is, or that stand for a mark.
_MARKUP = re.compile(
    r"(sub)?rule|sub|section|article|text|initial|no|1|(im)?mutable|status|type|mutability"
    r"|power|mi|rev(ision)?|history|annotations?|amendment|change(log)?|log"
)
_RULE_HEADING = re.compile(
    r"\W{0,9}(?:Rule|RULE) +([^\s\d]*\d\S*?)(?<![*_=])[*_=]*(?:$|[:.]$|[:.] | [-–—(=#])"
)
# Below this many characters, a passage is no sign of rules that were missed.
_LONG = 2000


def _words(text: str) -> list[str]:
    return [word.lstrip("0") or "0" for word in re.findall(r"[^\W\d_]+|\d+", text.casefold())]


def _kept(reading: Reading) -> Iterator[str]:
    yield from (reading.preamble, reading.appendix)
    for pair in reading.categories.items():
        yield from pair
    for rule in reading.rules:
        revision = "" if rule.revision is None else str(rule.revision)
        yield from (rule.number, rule.title, rule.text, rule.power, revision)
        yield from (*rule.history, *rule.annotations)


def lost_lines(page: Page, reading: Reading) -> list[str]:
    """Each word of the file must be kept as often as it occurs, unless its line is explained."""
    lines = {}
    for at, line in enumerate(page.lines):
        if at in page.marked and at not in page.explained:
            lines[at] = Counter(w for w in _words(ANCHOR.sub("", line)) if not _MARKUP.fullmatch(w))
        elif line and at not in page.explained:
            lines[at] = Counter(_words(line))
    missing = Counter(word for words in lines.values() for word in words.elements())
    missing -= Counter(_words("\n".join(_kept(reading))))
    lost = []
    # A missing word may be on many lines. One that is missing whole is the likeliest.
    for whole in (True, False):
        for at, words in sorted(lines.items(), key=lambda line: -line[1].total()):
            gone = Counter({word: n for word, n in words.items() if missing[word] > 0})
            if gone and (gone == words or not whole):
                missing.subtract(gone)
                lost.append(at)
                del lines[at]
    return _each(page, lost, "would be lost, in whole or in part")


def missed_rules(page: Page, found: Mapping[int, Head], cuttings: Sequence[Cutting]) -> list[str]:
    """Lines that look as if they start a rule, and were not read so."""
    starts = {cutting.head.at: cutting.head for cutting in cuttings}
    labels = {head.label for head in starts.values()}
    rule, missed = cuttings[0].head, []
    for at in page.open:
        rule, line = starts.get(at, rule), page.lines[at][:REACH]
        if at in starts or at in page.explained or not page.starts_paragraph(at):
            continue
        named = _RULE_HEADING.match(line) if indent_of(line) <= rule.indent else None
        label = found[at].label if at in found else named[1] if named else ""
        is_next = at in found and found[at].form and found[at].number == rule.number + 1 > HIGH
        if (named or is_next) and label not in labels:
            missed.append(at)
    return _each(page, missed, "looks like the start of a rule, but was not read as one")


def odd_sizes(page: Page, cuttings: Sequence[Cutting], reading: Reading) -> Iterator[str]:
    inside = sum(len(rule.text) for rule in reading.rules)
    outside = len(reading.preamble + reading.appendix) + sum(map(len, reading.categories.values()))
    if outside > max(_LONG, 3 * inside):
        span = page.place(cuttings[0].head.at, cuttings[-1].end - 1)
        yield f"{span}: the rules that were found here are only a small part of the file"
    largest = max(cuttings, key=lambda cutting: len(cutting.rule.text))
    if len(largest.rule.text) > max(_LONG, inside * 3 // 4) and largest.head.at >= 0:
        lines = range(page.next_filled(largest.head.at) + 1, largest.end)
        headings = [page.place(at) for at in lines if _is_like_heading(page, at)]
        if len(headings) > 2:
            which = f"{page.place(largest.head.at)}: rule {largest.rule.number}"
            yield f"{which} is most of the file, and seems to hold headings, on {some(headings)}"


def _is_like_heading(page: Page, at: int) -> bool:
    line = page.lines[at]
    short = 0 < len(line) < 80 and line[0].isalnum() and not ends_sentence(line)
    return short and line[-1] not in ",;" and page.is_blank(at - 1) and at not in page.verbatim


def _each(page: Page, lines: Iterable[int], fault: str) -> list[str]:
    named = sorted(lines)[: MOST_NAMED + 1]
    return [f"{page.place(at)}: {quoted(page.lines[at].strip())} {fault}" for at in named]
