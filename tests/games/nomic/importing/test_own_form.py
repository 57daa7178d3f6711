import random
import re
from collections import Counter
from contextlib import suppress

import pytest

from service.engine import Refusal
from service.games.nomic.canonical import parse_ruleset
from service.games.nomic.importing.rulesets import read_ruleset
from service.games.nomic.ruleset.rule import Rule
from service.games.nomic.ruleset.text import Ruleset, write_ruleset
from tests.support.agora import RULESET, needs_agora
from tests.support.nomics import Assembly

PIECES = [
    *("Rule 7: x", "", "  101. in", "\ttab\xa0x", "```", "Settings", "-----", "# h", "*", "* item"),
    *("Immutable Rules", "History", "Category: No", "Preamble", "Highest rule: 9", "==> a <=="),
]
TITLES = ["", "Plain", "Odd (immutable)", "**Bold**", ": colon", "* star.", "(power 3)"]


def any_ruleset(dice):
    def text():
        return "\n".join(dice.choices(PIECES, k=dice.randint(0, 4))).strip("\n")

    def notes():
        return tuple(text() or "x" for _ in range(dice.randint(0, 2)))

    labels = dice.sample(["0", "1-1", "4E83", "2.3", "iv", "-5", "101"], dice.randint(1, 4))
    rules = [
        Rule(
            label,
            dice.choice(TITLES),
            text(),
            dice.random() < 0.5,
            dice.choice(["", "3", "0.5", "2.0"]),
            dice.choice([None, 0, 17]),
            dice.choice(["", "Voting", "No category", "Rule 1: x"]),
            dice.choice(["", *labels[:at]]),
            notes(),
            notes(),
        )
        for at, label in enumerate(labels)
    ]
    names = filter(None, [dice.choice(["", "Unused"]), *(rule.category for rule in rules)])
    categories = {name: text() for name in names}
    return Ruleset(tuple(rules), text(), categories, text(), *dice.choices([0, 2722], k=2))


def test_whatever_a_ruleset_says_reads_back_from_the_log_and_from_our_own_page():
    for seed in range(300):
        ruleset = any_ruleset(random.Random(seed))
        text = write_ruleset(ruleset)
        page = f"The rules of table abc\n\n{text}\nSettings\n--------\n    quorum: 2/3\n"
        assert parse_ruleset(text) == read_ruleset(text) == ruleset
        assert read_ruleset(page.replace("\n", " \r\n")) == ruleset
        assert read_ruleset(page).doubts == ()
        assert "given as options" in read_ruleset(page).remarks[-1]


def test_the_form_of_the_first_release_means_what_it_did():
    kept = (
        "Rule 101 (immutable): Tea (power 3)\n\n    History\n\n      At four. \n\nRule 7\n\n    B\n"
    )
    rules = Rule("101", "Tea (power 3)", "History\n\n  At four. ", False), Rule("7", "", "B", True)
    assert parse_ruleset(kept) == Ruleset(rules)
    assert write_ruleset(Ruleset(rules)) == kept


def test_a_slip_in_one_of_our_pages_is_named():
    page = (
        "The rules of table abc\n\nCategory: Tea\n\nRule 1\n\n    At four.\nOr five.\n    Or six."
    )
    with pytest.raises(ValueError, match=r'"Or five\.", below "Rule 1"'):
        read_ruleset(page)


@needs_agora
@pytest.mark.slow
def test_agoras_ruleset_comes_in_whole():
    source = RULESET.read_text()
    ruleset = read_ruleset(source)
    headers = re.findall(r"^Rule (\d+)/(\d+) \(Power=(.+)\)\n(.+)", source, re.MULTILINE)
    assert [(r.number, str(r.revision), r.power, r.title) for r in ruleset.rules] == headers
    assert (len(headers), sum(len(rule.annotations) for rule in ruleset.rules)) == (149, 225)
    assert list(ruleset.categories) == re.findall(r"^={72}\n(.+)", source, re.MULTILINE)
    assert (ruleset.doubts, ruleset.highest) == ((), 2722)
    assert ruleset == read_ruleset(write_ruleset(ruleset))


@needs_agora
@pytest.mark.slow
def test_agoras_ruleset_comes_out_of_a_table_with_nothing_lost(room):
    source = RULESET.read_text()
    room.start("nomic", ["north", "east"], options={"ruleset": source})
    page = room.browser.get(f"/t/{room.table}/ruleset.txt").text
    assert read_ruleset(page).rules == read_ruleset(source).rules
    bare = re.sub(r"(?s)Table of Contents:.*?\n-----", "", source)
    lost = Counter(re.findall(r"\w+", bare)) - Counter(re.findall(r"\w+", page))
    # A list with no entries has no heading.
    assert set(lost) <= {"Power", "History", "Annotations"}


@needs_agora
@pytest.mark.slow
def test_a_simple_majority_does_not_repeal_agoras_rule_of_power_4():
    nomic = Assembly(ruleset=RULESET.read_text())
    with suppress(Refusal):
        nomic.adopt("repeal 101")
    assert nomic.rules["101"].power == "4"
    nomic.adopt("index: 4.0", "repeal 101")
    assert "101" not in nomic.rules


@pytest.mark.slow
def test_a_folders_name_becomes_a_category_without_the_spaces_round_it():
    ruleset = read_ruleset("==> Play /1.md <==\nAll obey.\n==> Votes/2.md <==\nAll vote.\n")
    assert [rule.category for rule in ruleset.rules] == ["Play", "Votes"]
    assert read_ruleset(write_ruleset(ruleset)) == ruleset


@pytest.mark.slow
def test_a_files_name_heads_an_appendix_without_the_spaces_round_it():
    ruleset = read_ruleset("==> 1.md <==\nAll obey.\n==> Notes  <==\nHello.\n")
    assert ruleset.appendix == "Notes\n\nHello."
