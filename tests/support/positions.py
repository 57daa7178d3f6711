"""Matches in memory, set up by hand."""

import pytest

from service.engine import Refusal
from service.engine.match import Match

SEATS = ("north", "east", "south", "west", "up", "down", "left", "right")


def arranged(game, arrange, seats=SEATS[:2], seed=b"test", **options):
    """A match whose opening state comes from `arrange(dealer)` and not from the game's deal."""

    class Arranged(type(game)):
        def setup(self, dealer):
            return arrange(dealer)

    return Match.start(Arranged(), seats, seed, options=game.canonical_options(options))


def understand(match, seat, text):
    keys = [question.key for question in match.questions_for(seat)]
    return match.understand(seat, text, keys, list(match.game.inquiries(match.view(seat))))


def play(match, seat, text):
    match.apply(understand(match, seat, text))


def refusal(match, seat, text):
    with pytest.raises(Refusal) as refused:
        understand(match, seat, text)
    return str(refused.value)


def heard(match, seat):
    """What the seat has been told since the match's effects were last taken, as one text."""
    events = match.dealer.effects.events
    return "\n".join(event.text for event in events if {seat, "*"} & set(event.audience))
