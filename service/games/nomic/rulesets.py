"""A ruleset as plain text."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache


@dataclass(frozen=True)
class Rule:
    number: int
    title: str
    text: str
    mutable: bool


@dataclass(frozen=True)
class Ruleset:
    rules: tuple[Rule, ...]
    remarks: tuple[str, ...] = ()


@lru_cache(maxsize=16)
def read_ruleset(text: str) -> Ruleset:
    parts = re.split(r"^Rule (\d+)( \(immutable\))?(?:: (.*))?\n", text, flags=re.MULTILINE)[1:]
    if not parts:
        raise ValueError("it has no rules")
    rules = []
    for number, immutable, title, body in zip(*[iter(parts)] * 4, strict=True):
        words = "\n".join(line.removeprefix("    ") for line in body.split("\n")).strip("\n")
        rules.append(Rule(int(number), title or "", words, not immutable))
    return Ruleset(tuple(rules))


def write_ruleset(rules: Iterable[Rule]) -> str:
    blocks = []
    for rule in rules:
        mark, title = "" if rule.mutable else " (immutable)", rule.title and f": {rule.title}"
        text = "\n".join(f"    {line}".rstrip() for line in rule.text.split("\n"))
        blocks.append(f"Rule {rule.number}{mark}{title}\n\n{text}\n")
    return "\n".join(blocks)
