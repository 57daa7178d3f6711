import textwrap
from dataclasses import astuple, replace

import pytest

from service.games.nomic.importing.rulesets import read_ruleset
from service.games.nomic.ruleset.rule import Rule
from service.games.nomic.ruleset.text import Ruleset, write_ruleset

OBEY, VOTE, WIN = "Members keep the rules.", "A vote lasts a week.", "The richest member wins."
UNTITLED = (Rule("101", "", OBEY, False), Rule("201", "", VOTE, True), Rule("202", "", WIN, True))
TITLED = (
    Rule("101", "Obedience", OBEY, False),
    Rule("201", "Voting", VOTE, True),
    Rule("202", "Winning", WIN, True),
)

UNTITLED_SHAPES = [
    f"Immutable Rules\n\n101. {OBEY}\n\nMutable Rules\n\n201. {VOTE}\n\n202. {WIN}",
    f"I. IMMUTABLE RULES:\n101. {OBEY}\nII. MUTABLE RULES:\n201. {VOTE}\n202. {WIN}",
    f"*101. {OBEY}\n201. {VOTE}\n202. {WIN}",
    f"* 101. {OBEY}\n\n201. {VOTE}\n\n202. {WIN}",
    f"101.* {OBEY}\n\n201) {VOTE}\n\nRule 202: {WIN}",
    f"* 101. (immutable) {OBEY}\n* 201. {VOTE}\n* 202. {WIN}",
    f"### *Immutable Rules*\n\n**101.** {OBEY}\n\n### Mutable\n\n**201** {VOTE}\n\n**202**. {WIN}",
    f"**101.** *immutable.* {OBEY}\n\n**201.** *mutable.* {VOTE}\n\n202\\. {WIN}",
    f"# RULES\n\n## 101 (IMMUTABLE)\n{OBEY}\n\n## 201 (MUTABLE)\n{VOTE}\n\n## 202\n\n{WIN}",
    f"Immutable Rules\n===\n\n101. {OBEY}\n---\n\nMutable Rules\n===\n201. {VOTE}\n---\n202. {WIN}",
    f"```\nRule 101\nImmutable\n\n{OBEY}\n\nRule 201\n{VOTE}\n\nRule 202\n\n{WIN}\n```",
    f"### 101. [Immutable] {OBEY}\n### 201. {VOTE}\n### 202. {WIN}",
    f"\x1b[1m*101.\x1b[0m {OBEY}\n\f\n201.\t{VOTE}\n\n\u200b202. {WIN}",
    f"  101 Immutable: {OBEY}\n\n  201 {VOTE}\n\n  202 {WIN}",
]
TITLED_SHAPES = [
    write_ruleset(Ruleset(TITLED)),
    f"## Rule 101: Obedience (immutable)\n{OBEY}\n## Rule 201: Voting\n{VOTE}\n"
    f"## Rule 202 - Winning ##\n{WIN}",
    f"---\ntitle: Rules\n---\n# 2027 Ruleset\n\n1. [Obedience](#a)\n2. [Voting](#b)\n\n"
    f"## 1. Immutable Rules (100s)\n\n### 101. Obedience\n\n{OBEY}\n\n---\n\n## 2. Play\n\n"
    f"### 201 — Voting\n\n{VOTE}\n\n### 202. Winning\n\n{WIN}\n\n---\nKept by north.",
    f"Rule 101: Obedience\n---\n\n*Immutable*\n\n{OBEY}\n\nRule 201: Voting\n---\n{VOTE}\n\n"
    f"Rule 202: Winning\n---\n{WIN}",
    f"Contents\n\n101. Obedience\n201. Voting\n202. Winning\n\n101. Obedience [immutable]\n{OBEY}"
    f"\n\n201. Voting\n\n{VOTE}\n\n202. Winning\n   {WIN}",
    f"**Immutable Rule 101: Obedience.** {OBEY}\n\n**201. Voting**\n{VOTE}\n\n"
    f"202. **Winning:** {WIN}",
]

LOGICAL = f"""THE FULL LOGICAL RULESET

Index of Rules

Rule  101: Obedience
Rule 2141: Voting

{"=" * 70}
First things
   What holds the game together.
{"-" * 70}
Rule 101/17 (Power=4)
Obedience

      {OBEY}

        1. Even on holiday.

      Rule 2141: that one too.

History:

Enacted by P1 (north), 1 Jan 2020, as was
Rule 7.

Annotations:
CFJ 1: It means what it says.

{"-" * 70}
{"=" * 70}
Decisions
{"-" * 70}

Rule 2141/14 (Power=3.1)
Voting, etc.

      {VOTE}

[CFJ 2: A week has seven days.]

History:
Enacted by P2 (east), 2 Jan 2020

{"-" * 70}

END OF THE FULL LOGICAL RULESET
"""


def texts(source):
    return {int(rule.number): rule.text for rule in read_ruleset(textwrap.dedent(source)).rules}


def as_saved(text):
    windows = "\ufeff" + text.replace("\n", " \r\n")
    return [text, windows, text.replace("\n", "\r"), text.replace(" ", "\xa0")]


@pytest.mark.parametrize("shape", UNTITLED_SHAPES + TITLED_SHAPES)
def test_the_same_rules_are_read_from_every_shape(shape):
    for text in as_saved(shape):
        rules = tuple(replace(rule, category="") for rule in read_ruleset(text).rules)
        assert rules == (TITLED if shape in TITLED_SHAPES else UNTITLED)
        assert read_ruleset(text).doubts == ()


def test_a_logical_ruleset_keeps_its_powers_categories_history_and_annotations():
    ruleset = read_ruleset(LOGICAL)
    first = f"{OBEY}\n\n  1. Even on holiday.\n\nRule 2141: that one too."
    assert list(map(astuple, ruleset.rules)) == [
        (
            *("101", "Obedience", first, True, "4", 17, "First things", ""),
            ("Enacted by P1 (north), 1 Jan 2020, as was\nRule 7.",),
            ("CFJ 1: It means what it says.",),
        ),
        (
            *("2141", "Voting, etc.", VOTE, True, "3.1", 14, "Decisions", ""),
            ("Enacted by P2 (east), 2 Jan 2020",),
            ("[CFJ 2: A week has seven days.]",),
        ),
    ]
    assert ruleset.categories == {"First things": "What holds the game together.", "Decisions": ""}
    assert ruleset.preamble == "THE FULL LOGICAL RULESET"
    assert ruleset.appendix == "END OF THE FULL LOGICAL RULESET"
    assert (ruleset.highest_case, ruleset.doubts) == (2, ())


@pytest.mark.parametrize(
    ("first", "second"),
    [("101. ", "102. "), ("## 1\n", "## 2\n"), ("**Rule 1.** ", "**Rule 2.** ")],
)
def test_lists_code_and_wrapped_lines_stay_inside_their_rule(first, second):
    text = (
        "A turn has steps:\n\n1. propose\n2. vote\n3. score, as in rule\n205. Then it ends.\n\n"
        "100 points win.\n\nRule 7 applies too.\n\n```\n## 9\n\n300. Not a rule.\n```"
    )
    assert list(texts(f"{first}{text}\n\n{second}{WIN}").values()) == [text, WIN]


def test_rules_numbered_from_one_keep_their_lists():
    found = texts("""
        1. Members keep the rules.
        2. A turn has steps:
        1. propose
        2. vote
        3. score
        3. The prizes are these:
           1. glory
           2. more glory
        4. That is all.
    """)
    assert found[2] == "A turn has steps:\n1. propose\n2. vote\n3. score"
    assert found[3] == "The prizes are these:\n   1. glory\n   2. more glory"
    assert list(found) == [1, 2, 3, 4]


def test_a_long_ordered_list_and_a_lazy_one_are_numbered_as_they_are_shown():
    assert list(texts("\n".join(f"{n}. {OBEY}" for n in range(1, 121)))) == list(range(1, 121))
    assert texts(f"1. {OBEY}\n1. {VOTE}") == {1: OBEY, 2: VOTE}


def test_headings_without_numbers_are_numbered():
    ruleset = read_ruleset(
        f"# Our nomic\n\nWelcome.\n\n## Voting\n\n1. Ask.\n2. Count.\n\n### Ties\n\nThey fail.\n\n"
        f"## Winning (immutable)\n\n1. {WIN}"
    )
    assert ruleset.rules == (
        Rule("101", "Voting", "1. Ask.\n2. Count.", True),
        Rule("101.1", "Ties", "They fail.", True, parent="101"),
        Rule("102", "Winning", f"1. {WIN}", False),
    )
    assert ruleset.remarks == (
        "The headings have no numbers, so they were numbered from 101.",
        'Kept as the preamble: lines 1 to 3, "# Our nomic".',
    )


def test_a_heading_among_numbered_ones_is_a_rule_but_an_appendix_is_not():
    ruleset = read_ruleset(f"## 101\n{OBEY}\n## Voting\n{VOTE}\n## 102\n{WIN}\n## Scores\nnorth 5")
    assert [int(rule.number) for rule in ruleset.rules] == [101, 103, 102]
    assert ["Voting" in ruleset.remarks[0], "Scores" in ruleset.remarks[1]] == [True, True]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", "no rule was found"),
        ("Be nice to each other.", "no rule was found"),
        (f"101. {OBEY}\n101. {VOTE}", "line 2: rule 101 has the same number as the rule on line 1"),
        (f"## 101\n{OBEY}\n\n**101.** {VOTE}", "line 4: rule 101 has the same number"),
        (f"## 101. {'x' * 121}\n{OBEY}", "title of more than 120"),
        ("101. " + "X" * 40_001, "longer than 40,000"),
        ("".join(f"{n}. {OBEY}\n" for n in range(101, 2102)), "line 2001: .* 2,000 rules"),
        ("x" * 1_000_001, "1,000,000 characters"),
        ("\n" * 50_001, "50,000 lines"),
    ],
    ids=lambda value: value[:30],
)
def test_a_fault_is_named_with_its_line(text, reason):
    with pytest.raises(ValueError, match=reason):
        read_ruleset(text)


@pytest.mark.slow
def test_a_long_run_of_carriage_returns_is_so_many_blank_lines():
    text = "Rule 101\n\nAll obey." + "\r" * 45_000 + "Rule 102\n\nAll vote.\n"
    assert [rule.text for rule in read_ruleset(text).rules] == ["All obey.", "All vote."]
