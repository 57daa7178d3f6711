"""Times and reasons as a moderator writes them."""

from datetime import timedelta

import pytest

from service.engine import Refusal
from service.moderation.more_time import length_of
from tests.support.disputes import act, start

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(
    ("typed", "hours"),
    [
        ("another 2 hours", 2),
        ("another day", 24),
        ("an extra day and a half", 36),
        ("half an hour", 0.5),
        ("another half hour", 0.5),
        ("two and a half days", 60),
        ("a further two days please", 48),
        ("1 day and 6 hours", 30),
        ("1h30m", 1.5),
    ],
)
def test_a_length_of_time_may_be_in_words(typed, hours):
    assert length_of(typed) == timedelta(hours=hours)


def test_a_time_that_is_offered_is_given(room, time):
    start(room)
    typed = "Please give everyone another 2 hours, we started too quickly."
    room.reply(room.reply(room.moderators_mail, typed), "yes")
    assert room.look(room.mover)["asks"][0]["due"] == "2027-01-03T14:00:00Z"


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("Please give everyone a couple of days, we started too quickly.", "TIME"),
        ("extend all a while because of snow", '"a while" is not a length of time'),
        ("pause 20 weeks, it is summer", "90 days at most"),
    ],
)
def test_a_time_that_would_be_refused_is_not_offered(room, typed, cause):
    start(room)
    answer = room.reply(room.moderators_mail, typed)
    assert answer.kind != "question"
    assert cause in answer.text


def test_a_time_is_not_offered_as_an_address(room):
    start(room)
    question = room.reply(room.moderators_mail, "Give north 2 more hours please, he is ill")
    assert '(1) "extend north 2 more hours' in question.text
    assert "(2)" not in question.text


def test_a_reason_is_the_writers_whole_words(room):
    start(room)
    act(room, "extend all 2 weeks")
    typed = "Oops, I meant 2 days. Please undo that extension"
    question = room.reply(room.moderators_mail, f"{typed}\n\nIt was a long night.")
    assert 'shown to nobody: "It was a long night."' in question.text
    room.reply(question, "yes")
    assert f"Reason: {typed}" in room.latest("east").text


@pytest.mark.slow
def test_a_long_run_of_dots_may_only_end_a_length_of_time():
    assert length_of("2 days" + "." * 50_000) == timedelta(days=2)
    with pytest.raises(Refusal, match="is not a length"):
        length_of("." * 50_000 + "2 days")
