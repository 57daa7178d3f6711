import pytest

from service.understanding.choosing import choice_in


@pytest.mark.parametrize(
    ("typed", "number", "rest"),
    [
        ("yep, sorry for the typo", 1, ""),
        ("The second one, apologies for the confusion!", 2, ""),
        ("No, sorry about the mix-up", 0, ""),
        ("Yes. say sorry for the delay", 1, " say sorry for the delay"),
    ],
)
def test_an_apology_for_what_was_misread_leaves_the_answer_as_it_is(typed, number, rest):
    assert choice_in(typed) == (number, rest)


@pytest.mark.parametrize("typed", ["sorry for the typo", "yes, that was a typo"])
def test_an_apology_alone_or_a_word_of_a_mistake_is_no_answer(typed):
    assert choice_in(typed) is None
