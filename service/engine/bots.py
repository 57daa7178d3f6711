"""Let the bots of a match move."""

from collections.abc import Iterator

from service.engine.commands import Move
from service.engine.match import Match


def bot_moves(match: Match, step: int) -> Iterator[Move]:
    """The bots' moves, a seat at a time in turn, until none has more to do.

    The caller applies each move before it takes the next. `step` is a count that grows with
    the game, so that a bot rolls afresh each time.
    """
    moved = True
    while moved:
        moved = False
        for seat in filter(match.is_bot, list(match.dealer.seats)):
            moves = (match.bot_move(question, step) for question in match.questions_for(seat))
            if move := next(filter(None, moves), None):
                yield move
                moved = True
                step += 1


def play_out(match: Match, limit: int) -> Iterator[Move]:
    """Play a table of bots in memory, with no waiting for timers. Yields each move applied."""
    step = 0
    while not match.result and step < limit:
        for move in bot_moves(match, step):
            match.apply(move)
            yield move
            if (step := step + 1) == limit:
                return
        if timers := [question for question in match.questions if question.ask.default]:
            match.apply(move := match.default_move(timers[0]))
            yield move
            step += 1
        elif not match.result:
            return
