"""The entries of a lobby: who joins, leaves or changes their name before the deal."""

from collections.abc import Mapping

from service.audit.logfile import Strict
from service.engine.game import AnyGame


class Joining(Strict):
    seat: str
    bot: bool
    phrase: str


class Leaving(Strict):
    seat: str


class Renaming(Strict):
    seat: str
    to: str


def options_renamed(
    game: AnyGame, options: Mapping[str, str], old: str, new: str
) -> dict[str, str]:
    """What the options give to a name goes with it."""
    renamed = dict(options)
    for option in (option for option in game.options if option.name in options):
        text = options[option.name]
        names_one = option.names_seat or option.names_invitee or option.by_name
        if option.renamed:
            renamed[option.name] = option.renamed(text, old, new)
        elif names_one and text.strip().casefold() == old.casefold():
            renamed[option.name] = new
    return renamed
