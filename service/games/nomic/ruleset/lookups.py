"""Questions about the rules: the ruleset at any date, and one rule with its past."""

import hashlib
import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from datetime import UTC, datetime
from itertools import pairwise
from typing import Any

from service.engine import Archive, Refusal
from service.games.nomic.actions.proposing.machinery import SETTINGS_SHELF
from service.games.nomic.ruleset import history
from service.games.nomic.ruleset.diffs import diff
from service.games.nomic.ruleset.drafts import LABEL
from service.games.nomic.ruleset.frame import framed
from service.games.nomic.ruleset.rule import Rule
from service.games.nomic.ruleset.text import Ruleset, heading, write_ruleset

_DAYS = ("%Y-%m-%d", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y")
_FORM = re.compile(r"\b(?:in )?(full|short)\b")


def _until(typed: str) -> str:
    """A day, which counts to its end in UTC, or a moment."""
    text = re.sub(r"^(as of|as at|on|at)\b|(?<=\d)(st|nd|rd|th)\b|,|\.$", "", typed.lower())
    if not (text := " ".join(text.split())):
        return ""
    for form in (*_DAYS, "%Y-%m-%d %H:%M", "%Y-%m-%dt%H:%M:%Sz"):
        try:
            moment = datetime.strptime(text, form).replace(tzinfo=UTC).isoformat()
        except ValueError:
            continue
        return moment[: 10 if form in _DAYS else 19 if "%S" in form else 16]
    raise Refusal(f'"{typed[:40]}" is not a date, such as 2027-03-31 or 31 March 2027.')


def find_ruleset(archive: Archive, typed: str) -> Mapping[str, Any]:
    """`form` is "full" or "short" if that was asked for. Otherwise each template has its own."""
    form = _FORM.search(typed.lower())
    until = _until(_FORM.sub("", typed.lower()).strip() if form else typed)
    papers = [p for p in archive.papers(SETTINGS_SHELF) if p.at[: len(until)] <= until]
    if not papers:
        raise Refusal(f"This nomic had not begun by {until}.")
    full = framed(archive, tuple(history.in_force(archive, until).values()), until)
    bare = tuple(replace(rule, history=(), annotations=()) for rule in full.rules)
    settings = {paper.name: paper.facts["value"] for paper in papers}
    return {
        "until": until,
        "form": form[1] if form else "",
        "rules": full.rules,
        "full": full,
        "short": Ruleset(bare, categories=full.categories, highest=full.highest),
        "write": write_ruleset,
        "depths": _depths(full.rules),
        "settings": settings,
        "fingerprint": _fingerprint(full.rules, settings),
    }


def _fingerprint(rules: Iterable[Rule], settings: Mapping[str, str]) -> str:
    """Of what binds the members. `turnpost verify` gives the one that the log comes to."""
    binding = [[r.number, r.title, r.text, r.mutable, r.power, r.parent] for r in rules]
    digest = hashlib.sha256(json.dumps([binding, settings], sort_keys=True).encode())
    return digest.digest()[:12].hex(" ", 2)


def _depths(rules: Iterable[Rule]) -> dict[str, int]:
    depths: dict[str, int] = {}
    for rule in rules:
        depths[rule.number] = depths.get(rule.parent, -1) + 1
    return depths


def find_rule(archive: Archive, typed: str) -> Mapping[str, Any]:
    if not (found := re.fullmatch(rf"#?({LABEL})(?:/\d+)?\.?", typed.strip())):
        raise Refusal('Give the number of the rule, as in "rule 301".')
    label = str(int(found[1])) if found[1].isdecimal() else found[1]
    every = history.lives(archive)
    lives = [life for life in every if any(r.number.casefold() == label.casefold() for r in life)]
    if not lives:
        raise Refusal(f"There has never been a rule {label}.")
    rule = (life := lives[-1])[-1]
    changes = [(new, old, diff(old.text, new.text)) for old, new in pairwise(life)]
    latest = (other[-1] for other in every if other[-1].how != "repealed")
    return {
        "rule": rule,
        "heading": heading(rule),
        "first": life[0],
        "changes": changes[::-1],
        "earlier": life[0].history if life[0].how == "founded" else (),
        "subrules": [other for other in latest if other.parent == rule.number],
    }
