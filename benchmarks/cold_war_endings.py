"""How Cold War's bots end their games: python benchmarks/cold_war_endings.py GAMES [DECK.csv]"""

import sys
from collections import Counter

from service.cli.options import typed_options
from service.engine.bots import play_out
from service.engine.match import Match
from service.games.cold_war.game import ColdWar

SEATS = ["north", "east"]


def main(games: int, files: list[str]) -> None:
    game, tally = ColdWar(), Counter[str]()
    options = game.canonical_options(typed_options(game, [("cards", file) for file in files]))
    for number in range(games):
        match = Match.start(game, SEATS, f"endings {number}".encode(), bots=SEATS, options=options)
        first = match.state.player
        list(play_out(match, 20_000))
        if not match.result:
            tally["unfinished"] += 1
            continue
        tally["Nuclear War" if match.state.war else "World Peace"] += 1
        tally["won by the first player"] += match.result.winners == [first]
        tally["drawn"] += len(match.result.winners) > 1
    for outcome, count in sorted(tally.items()):
        print(f"{outcome}: {count / games:.1%}")


if __name__ == "__main__":
    main(int(sys.argv[1]), sys.argv[2:])
