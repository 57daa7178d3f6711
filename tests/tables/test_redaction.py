"""A token that is pasted among words is struck out, and the words are left."""

import pytest

from service.tables.tokens import redact

LINK = "7-abcdefgh." + "Ab1_-" * 5 + "Zz"
REPLY = "abcdefghijklmnopqrstuvwxyz234567"
WORDS = "a few short words, and uncharacteristically long ones"


@pytest.mark.parametrize("token", [LINK, "ntfy://abcd"])
def test_the_shortest_tokens_are_found_between_spaces(token):
    assert redact(f"{WORDS} {token} {WORDS}") == f"{WORDS} [removed] {WORDS}"


@pytest.mark.parametrize("wrap", ["\n", " \n", "=\n", " \n> > "])
@pytest.mark.parametrize(("before", "token"), [("/s/", LINK), ("play+", REPLY)])
def test_a_token_is_found_wherever_its_line_is_broken(before, token, wrap):
    for at in range(1, len(token)):
        text = f"{WORDS} {before}{token[:at]}{wrap}{token[at:]} {WORDS}"
        assert redact(text) == f"{WORDS} {before}[removed] {WORDS}"
