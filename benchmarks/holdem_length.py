"""How long a game of Hold'em against bots lasts, and how it ends.

Usage: python -m benchmarks.holdem_length [GAMES]
"""

import sys
from collections import Counter
from statistics import median

from service.engine import Move
from service.engine.examples import examples
from service.games.holdem.game import Holdem
from service.suite.trial import Trial

# How north plays. With "yes" it votes for every motion, and otherwise takes the default.
HABITS = ("bot", "default", "random", "yes")


class AgainstBots(Trial):
    def __init__(self, size: int, number: int, habit: str) -> None:
        super().__init__(Holdem(), size, number)
        self.habit = habit

    def next_move(self, whimsy: int = 0) -> Move:
        question = next(question for question in self.match.questions if question.ask.owed)
        if question.ask.seat != "north" or self.habit == "bot":
            move = self.match.bot_move(question, len(self.log))
            assert move
            return move
        if self.habit == "random":
            return self.read("north", self.dice.choice(examples(question.ask.commands, 8)))
        if self.habit == "yes" and question.ask.name == "vote":
            return self.read("north", "vote yes")
        return self.match.default_move(question)


def played(size: int, number: int, habit: str) -> tuple[int, str]:
    """The round in which the game ends, and the reason."""
    trial = AgainstBots(size, number, habit)
    list(trial.moments())
    assert trial.match.result
    return trial.match.view(None).round, trial.match.result.reason


def main(games: int = 300) -> None:
    for size in range(Holdem.min_players, Holdem.max_players + 1):
        for habit in HABITS:
            rounds, reasons = zip(*(played(size, n, habit) for n in range(games)), strict=True)
            first, early = (sum(last <= most for last in rounds) / games for most in (1, 3))
            print(
                f"{size} seats, north plays {habit}: {first:.0%} end in round 1, {early:.0%} by"
                f" round 3, median {median(rounds):g}, longest {max(rounds)}"
            )
            endings = sorted(Counter(reasons).items())
            print("   ", " ".join(f"{count / games:.0%} {reason}" for reason, count in endings))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
