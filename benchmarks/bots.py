"""How often each game's bot wins against seats that pick a legal move at random."""

from service.engine import CLOCK, Move
from service.engine.examples import examples
from service.games import all_games
from service.suite.trial import Trial

GAMES = 100


class _AgainstRandom(Trial):
    """North is the bot."""

    def next_move(self, whimsy: int = 0) -> Move:
        questions = [question for question in self.match.questions if question.ask.seat != CLOCK]
        self.dice.shuffle(questions)
        for question in questions:
            seat = question.ask.seat
            if seat == "north":
                if move := self.match.bot_move(question, len(self.log)):
                    return move
            # Where nothing is owed, random play also lets time pass.
            elif question.ask.default or self.dice.below(4):
                text = self.dice.choice(examples(question.ask.commands))
                return self.match.understand(seat, text, [question.key])
        timer = next(question for question in self.match.questions if question.ask.default)
        return self.match.default_move(timer)


def main() -> None:
    for game in all_games():
        wins = {"bot": 0.0, "random": 0.0}
        for number in range(GAMES):
            trial = _AgainstRandom(game, game.min_players, number)
            list(trial.moments())
            for seat in trial.match.result.winners if trial.match.result else ():
                wins["bot" if seat == "north" else "random"] += 1
        each = wins["random"] / (game.min_players - 1)
        print(
            f"{game.name}: the bot wins {wins['bot'] / GAMES:.0%}, a random seat {each / GAMES:.0%}"
        )


if __name__ == "__main__":
    main()
