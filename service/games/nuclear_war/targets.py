"""Naming an enemy."""

from functools import lru_cache

from service.engine import Ask, Choice, Command, Dealer, Play, Vocabulary, ask
from service.games.nuclear_war.state import WarState

TARGET_ALIASES = ("attack", "aim", "hit", "nuke", "bomb", "fire", "choose", "pick")


@lru_cache(maxsize=256)
def _enemy_names(seats: tuple[str, ...]) -> Vocabulary:
    """So that "place radio, target east" reads as one move."""
    leads = ("target", "attack", "against", "from")
    return Vocabulary({seat: [f"{lead} {seat}" for lead in leads] for seat in seats})


def target_slot(state: WarState, dealer: Dealer, seat: str, *, optional: bool = False) -> Choice:
    return Choice(
        "enemy",
        state.enemies(seat),
        _enemy_names(tuple(dealer.seats)),
        "The target must be an enemy who is still in the game, and {} is not.",
        lead="at" if optional else "",
        optional=optional,
    )


def target_command(state: WarState, dealer: Dealer, seat: str) -> Command:
    slot = target_slot(state, dealer, seat)
    return Command("target", "Name the enemy.", [slot], aliases=TARGET_ALIASES, public=True)


def choose_target(state: WarState, dealer: Dealer, seat: str, prompt: str) -> Play[str]:
    enemies = state.enemies(seat)
    if len(enemies) == 1:
        return enemies[0]
    offer = [
        target_command(state, dealer, seat),
        Command("pass", "", barred="The card is face up, so you must name an enemy."),
    ]
    move = yield from ask(lambda: Ask(seat, "target", prompt, offer, f"target {enemies[0]}"))
    return str(move["enemy"])
