import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from service.engine import Choice, Command, Many, Number, Refusal, Text, Vocabulary
from service.engine.examples import examples, nearest
from service.engine.parser import parse
from service.engine.refusals import Prose
from service.games.mad.cards import CARD_NAMES
from service.games.mad.core import SPACE_NAMES, SPACES

HAND = ["7pu", "11pu", "11u", "4th"]
FRUIT = Vocabulary({"apple": ["apples"], "pear": [], "plum": []})
COMMANDS = [
    Command(
        "play",
        "",
        [Choice("card", HAND, CARD_NAMES, "No {}."), Choice("space", SPACES, SPACE_NAMES)],
        aliases=["place"],
        bare=True,
    ),
    Command(
        "swap",
        "",
        [
            Many("yours", ["apple", "apple", "pear"], FRUIT),
            Many("theirs", ["apple", "pear", "plum"], FRUIT, lead="for", most=2),
        ],
    ),
    Command("bid", "", [Number("bid", 1, 20)]),
    Command("tell", "", [Choice("name", ["east", "Mary-Jane"]), Text("message")]),
    Command("say", "", [Text("message")]),
    Command("resign", ""),
    Command("fold", "", barred="Not yet."),
]


def read(text):
    command, values = parse(text, COMMANDS)
    return command.write(values)


@pytest.mark.parametrize(
    "typed",
    [
        "play 7pu c3",
        "Play Pu7 at C3.",
        "I play the 7 of plutonium on c3",
        "PLAY 7PU C3!",
        "  play\u00a07 Pu, C-3 please",
        "I’ll place my seven of Plutonium in the centre",
        "Hi all, play purple 7 on 3c, thanks",
        "My move: 7pu c3",
        "play c3 7pu",
        "“play 7pu c3”",
        "ｐｌａｙ ７ｐｕ ｃ３",
        "pl\u200bay 7pu c3",
        "play 7 c3",
    ],
)
def test_a_move_is_read_as_people_type_it(typed):
    assert read(typed) == "play 7pu c3"


@pytest.mark.parametrize(
    ("typed", "canonical"),
    [
        ("swap apples, apple and pear for plum", "swap apple apple pear for plum"),
        ("bid twelve", "bid 12"),
        ("Tell mary jane: the plan is off?", "tell Mary-Jane the plan is off?"),
        ("say :) play 7pu c3", "say :) play 7pu c3"),
        ("say one\nresign", "say one resign"),
        ("I resign.", "resign"),
    ],
)
def test_each_kind_of_slot_is_read(typed, canonical):
    assert read(typed) == canonical
    assert read(canonical) == canonical


@pytest.mark.parametrize(
    ("typed", "reason"),
    [
        ("play 11 c3", "Do you mean 11Pu or 11U?"),
        ("play 8pu c3", "No 8Pu."),
        ("play 7pu", "leaves out the space"),
        ("play 7pu f9", 'can\'t read "f9" as the space. The choice runs from A1 to E5.'),
        ("play 7pu c3 or d3", 'what "or" means'),
        ("play 1 1pu c3", 'can\'t read "1pu"'),
        ("swap pear pear for plum", "You name pear 2 times"),
        ("swap pear for plum pear apple", "the most is 2"),
        ("bid -5", "from 1 to 20, not -5"),
        ("bid 1.5", 'what "5" means'),
        ("fold", "Not yet."),
        ("say " + "x" * 2001, "the most is 2000"),
    ],
)
def test_a_wrong_move_gets_its_reason_and_is_never_guessed(typed, reason):
    with pytest.raises(Refusal) as refused:
        read(typed)
    assert reason in str(refused.value)
    assert not isinstance(refused.value, Prose)


@pytest.mark.parametrize(
    "typed",
    [
        "I won't resign yet",
        "Should I resign",
        "resign?",
        "Resign yourself to losing",
        "don't play 7pu c3",
        "if you play 7pu c3 I resign",
        "play 7pu c3?",
        "Play well!",
        "I say we wait",
        "Say, is it my turn",
        "Tell me how this works",
        "7pu",
        "",
    ],
)
def test_prose_is_no_command(typed):
    with pytest.raises(Prose):
        read(typed)


def test_two_commands_that_both_fit_are_not_chosen_between():
    rivals = [Command(verb, "", [Number("n", 1, 9)], aliases=["go"]) for verb in ("walk", "run")]
    with pytest.raises(Refusal, match='could mean "walk 3" or "run 3"'):
        parse("go 3", rivals)


def test_examples_are_legal_and_cover_every_verb_on_offer():
    moves = examples(COMMANDS)
    assert len(moves) == 20
    assert [read(move) for move in moves] == moves
    assert {move.split()[0] for move in moves} == {"play", "swap", "bid", "tell", "say", "resign"}


def test_the_nearest_move_mends_a_misspelt_verb():
    assert nearest(COMMANDS, "paly 7pu c3")[0] == "play 7pu c3"


WORDS = "play swap bid tell say i the a for 7 pu 7pu c3 3 c apple east -1 ٣ ² ? , / ♠"


@given(st.lists(st.sampled_from(WORDS.split()) | st.text(max_size=5), max_size=7).map(" ".join))
def test_any_text_is_refused_or_reads_as_its_own_canonical_form(typed):
    canonical = "resign"
    with contextlib.suppress(Refusal):
        canonical = read(typed)
    assert read(canonical) == canonical
