"""One seeded game, written out for a person to read: python -m service.suite.playthrough GAME"""

import os
import subprocess
import sys
from collections.abc import Iterator, Sequence
from textwrap import indent

from service.engine import EVERYONE
from service.engine.game import AnyGame
from service.games import find_game
from service.rendering import render
from service.suite.trial import Trial

_POSITION_EVERY = 40


def playthrough(game: AnyGame) -> Iterator[str]:
    trial = Trial(game, min(max(game.min_players, 3), game.max_players), 0)
    yield f"{game.title}, rules version {game.version}\n"
    for moment in trial.moments(whimsy=10):
        for move in trial.log[-1:]:
            yield f"{moment}. {move.seat} ({move.key}): {move.text}\n"
        for event in trial.effects.events:
            audience = "" if EVERYONE in event.audience else f"[{', '.join(event.audience)}] "
            yield indent(f"{audience}{event.text}\n", "    ")
        if moment % _POSITION_EVERY == 0 or trial.match.result:
            for seat in trial.seats if moment == 0 else (trial.match.awaited() or trial.seats)[:1]:
                seen = trial.seen_by(seat)
                text = render(f"games/{game.name}/position.txt", view=seen.view, position=seen)
                yield f"\n  As {seat} sees it:\n{indent(text, '  | ')}\n"
    assert trial.match.result
    yield f"{trial.match.result.reason} Winners: {', '.join(trial.match.result.winners)}\n"


def under_hash_seed(games: Sequence[AnyGame], hash_seed: int) -> str:
    """The playthroughs from a Python whose sets come out in another order."""
    environment = {**os.environ, "PYTHONHASHSEED": str(hash_seed), "PYTHONUTF8": "1"}
    command = [sys.executable, "-m", "service.suite.playthrough", *(game.name for game in games)]
    return subprocess.check_output(command, env=environment, encoding="utf-8")


if __name__ == "__main__":
    for name in sys.argv[1:]:
        sys.stdout.writelines(playthrough(find_game(name)))
