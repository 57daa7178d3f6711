"""The object of a game and how a turn goes, for invitations and a seat's first mail."""

from inspect import cleandoc

from service.engine.game import AnyGame
from service.rendering import TEMPLATES, render


def opening_of(game: AnyGame) -> str:
    return cleandoc(type(game).__doc__ or "").partition("\n\n")[0]


def has_own_summary(game: AnyGame) -> bool:
    """If not, it is the opening of the docstring, which may be the game's rules too."""
    return ((game.templates or TEMPLATES / "games" / game.name) / "summary.txt").is_file()


def summary_of(game: AnyGame) -> str:
    """Each paragraph is one line, so that no few words stand alone and read as a command."""
    text = render(f"games/{game.name}/summary.txt", game=game, description=opening_of(game))
    return "\n\n".join(" ".join(part.split()) for part in text.split("\n\n") if part.strip())
