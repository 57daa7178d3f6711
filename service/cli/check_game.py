"""`turnpost check-game`, whose suite loads the database code."""

import traceback
from itertools import product

import click

from service.cli import turnpost
from service.cli.options import set_option, typed_options
from service.games import find_game
from service.suite import CHECKS, Failure
from service.suite.playthrough import under_hash_seed
from service.suite.trial import Trial


@turnpost.command("check-game")
@click.argument("game_name", metavar="GAME")
@click.option("--games", "count", type=click.IntRange(1), default=3, show_default=True)
@set_option
def check_game(game_name: str, count: int, options: tuple[tuple[str, str], ...]) -> None:
    """Run the suite that every game must pass, at the smallest and largest table of GAME."""
    game, failed = find_game(game_name), False
    typed = typed_options(game, options)
    tables = list(product(sorted({game.min_players, game.max_players}), range(count)))
    for check in CHECKS:
        try:
            for size, number in tables:
                check(Trial(game, size, number, typed))
        except Exception as error:
            failed = True
            fault = error if isinstance(error, Failure) else traceback.format_exc()
            click.echo(f"FAILED {check.__name__}: {fault}")
        else:
            click.echo(f"passed {check.__name__}")
    steady = len({under_hash_seed([game], hash_seed) for hash_seed in range(3)}) == 1
    click.echo(f"{'passed' if steady else 'FAILED'} the_hash_seed_changes_nothing")
    if failed or not steady:
        raise click.ClickException(f"{game.title} does not pass the suite.")
