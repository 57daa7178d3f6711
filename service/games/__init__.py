"""The games on offer, by name and rules version."""

from service.engine import Refusal, listing
from service.engine.game import AnyGame
from service.games.mad.rules import Mad
from service.games.pooker.game import Pooker

# Every version that a stored table may use stays in this list, oldest first.
_GAMES: list[AnyGame] = [Mad(), Pooker()]


def all_games() -> list[AnyGame]:
    """The newest version of each game."""
    return list({game.name: game for game in _GAMES}.values())


def find_game(name: str, version: int | None = None) -> AnyGame:
    versions = {game.version: game for game in _GAMES if game.name == name.lower()}
    if not versions:
        names = listing(game.name for game in all_games())
        raise Refusal(f'There is no game called "{name}". The games are: {names}.')
    if version is not None and version not in versions:
        raise Refusal(f"Version {version} of the rules of {name} needs a newer Turnpost.")
    return versions[max(versions) if version is None else version]
