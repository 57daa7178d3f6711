"""A row that answers a suggestion. It is never read as anything else, such as a vote or a bid."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from service import clock
from service.engine import File, Worded, excerpt
from service.inbox.channel import channel_of
from service.store.models import Inbox, Seat
from service.tables.outcome import Outcome, nothing_done
from service.tables.suggestions import Suggestion, number_in, open_suggestion, suggest, withdraw
from service.understanding.choosing import ANOTHER, LAST, NONE, Choice, choice_in

_QUOTED = re.compile(r"^[ \t]*>.*\n?", re.MULTILINE)
CLOSED = Worded(
    "That suggestion is no longer open. Please write what you mean.",
    tapped="That suggestion is no longer open.",
)
_LOST = "The suggestion that it answers is lost. Please write what you mean."
_DROPPED = 'I took your no to be about my suggestion. If you do mean "{}", send those words.'


@dataclass(frozen=True)
class Chosen:
    commands: list[str]
    answers: list[str]
    # What else the mail says.
    rest: str
    # Those that go with the commands.
    files: Sequence[File] = ()
    dismissals: Sequence[str] = ()


def choice_made(
    seat: Seat, row: Inbox, open_keys: Collection[str], *, in_forum: bool = False
) -> Chosen | Outcome | None:
    """The reading that the row chooses, or what to answer it. None if it is about other things.

    In a forum, a yes to any mail but the question is said to a member.
    """
    suggestion, number = open_suggestion(seat, open_keys, clock.now()), _named(row)
    if not number and (in_forum or row.is_lost or not (suggestion and channel_of(row).free_text)):
        return None
    typed = _QUOTED.sub("", row.text) if in_forum else row.text
    choice = choice_in(typed, f"{seat.name} {seat.own_name}")
    if row.is_lost:
        # Its number may have been given to another suggestion since.
        row.suggestion = 0
        return nothing_done("stale", row.text, _LOST) if choice else None
    if not choice:
        return nothing_done("refused", row.text, "Send a reading's number.") if row.key else None
    if not suggestion:
        return nothing_done("stale", row.text, CLOSED)
    if number != suggestion.number:
        return _again(row, suggestion, "It answers another mail than my latest question.")
    return _chosen(seat, row, suggestion, choice)


def _chosen(seat: Seat, row: Inbox, suggestion: Suggestion, choice: Choice) -> Chosen | Outcome:
    if choice.number == ANOTHER and suggestion.readings[1:]:
        kept = {
            "files": suggestion.files,
            "dismissals": suggestion.dismissals,
            "warning": suggestion.warning,
        }
        others = suggest(seat, suggestion.readings[1:], suggestion.answers, clock.now(), **kept)
        return _again(row, others, "I have left out the first.")
    if choice.number in (NONE, ANOTHER):
        withdraw(seat)
        if suggestion.dismissals:
            return Chosen([], [], choice.rest, dismissals=suggestion.dismissals)
        is_all = len(choice.rest.split()) < 2
        dropped = _DROPPED.format(excerpt(suggestion.readings[0][0], 60))
        return nothing_done("refused", "", dropped) if is_all else Chosen([], [], choice.rest)
    chosen = len(suggestion.readings) if choice.number == LAST else choice.number
    if chosen > len(suggestion.readings):
        return _again(row, suggestion, "No reading has that number.")
    if choice.is_hedged:
        return _again(row, suggestion, "The words after it may take it back.")
    withdraw(seat)
    commands = suggestion.readings[chosen - 1]
    return Chosen(
        commands, suggestion.answers, choice.rest, suggestion.files, suggestion.dismissals
    )


def _named(row: Inbox) -> int:
    return row.suggestion or number_in(row.key)


def _again(row: Inbox, suggestion: Suggestion, reason: str) -> Outcome:
    outcome = nothing_done("stale" if row.key else "refused", row.text, reason)
    outcome.suggestion = suggestion
    return outcome
