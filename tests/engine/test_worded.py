import pytest

from service.engine import Refusal, Worded
from service.engine.worded import field_of, for_tapping


@pytest.mark.parametrize(
    ("typed", "tapped"),
    [
        ("You hold 2.5 points. That is too few!", "You hold 2.5 points. That is too few!"),
        ('It is closed. To open it, send "open it. now".', "It is closed."),
        ('It needs a target, as in "sabotage 2".', "It needs a target."),
        ('Show hands, with "/" between them.', "Show hands."),
        ('There is no office called "Mayor".', 'There is no office called "Mayor".'),
        # Advice that is all there is does better than silence.
        ('Send "back".', 'Send "back".'),
        (Worded('Send "back".', tapped="Tap Back."), "Tap Back."),
    ],
)
def test_a_page_leaves_out_advice_on_typing(typed, tapped):
    assert for_tapping(typed) == tapped


def test_a_refusal_reads_as_ever_and_carries_its_field_and_its_words_for_a_page():
    reason = str(Refusal("Name one.", tapped="Choose one.", field="card"))
    assert (reason, for_tapping(reason), field_of(reason)) == ("Name one.", "Choose one.", "card")
