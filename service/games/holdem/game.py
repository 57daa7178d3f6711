"""Nuclear Annihilation Hold'em. Each turn plays one phase of the rule book."""

from collections.abc import Callable
from types import MappingProxyType

from service.engine import (
    BANK,
    DECK,
    EVERYONE,
    Ask,
    Dealer,
    Dice,
    Game,
    Option,
    Play,
    Routine,
    switch,
)
from service.games.holdem import bot
from service.games.holdem.actions import take_actions
from service.games.holdem.cards import COPIES
from service.games.holdem.discards import take_discards
from service.games.holdem.endings import epilogue
from service.games.holdem.opening import choose_homes, introduce
from service.games.holdem.redeal import redeal
from service.games.holdem.showdown import show_down
from service.games.holdem.state import HoldemState, Phase
from service.games.holdem.view import HoldemView, build_view

_PHASES: dict[Phase, Callable[[HoldemState, Dealer], Play[None]]] = {
    "homes": choose_homes,
    "introductions": introduce,
    "discards": take_discards,
    "showdown": show_down,
    "actions": take_actions,
    "epilogue": epilogue,
}


class Holdem(Game[HoldemState, HoldemView]):
    name = "holdem"
    title = "Nuclear Annihilation Hold'em"
    min_players = 4
    max_players = 6
    tagline = "Hands of poker decide who may act in a bunker where everyone has a secret role."
    usual_length = "About 32 moves each"
    usual_players = 4
    options = (
        Option("simultaneous", "Ask all seats at once to discard, and to reveal.", switch, False),
    )
    sample_move = "keep"
    verbs = (
        *("home", "introduce", "admit", "exclude", "stay"),
        *("discard", "keep", "stand pat", "reveal", "fold", "muck", "show", "hide"),
        *("nuke", "intel", "swap", "check", "background check", "persuade", "propose", "pass"),
        *("vote", "narrate", "bury joker"),
    )
    routines = MappingProxyType({"reveal": Routine(always="reveal", never="fold")})
    state_type = HoldemState

    def setup(self, dealer: Dealer) -> HoldemState:
        for card, copies in COPIES.items():
            dealer.transfer(BANK, DECK, card, copies, "stock")
        scene = "The invasion has begun, the bunkers are sealed, and no orders are coming."
        dealer.tell(scene, to=EVERYONE)
        return HoldemState()

    def turn(self, state: HoldemState, dealer: Dealer) -> Play[None]:
        return _PHASES[state.phase](state, dealer)

    def view(self, state: HoldemState, dealer: Dealer, seat: str | None) -> HoldemView:
        return build_view(state, dealer, seat)

    def bot(self, view: HoldemView, ask: Ask, dice: Dice) -> str | None:
        return bot.choose(view, ask, dice)

    def leave(self, state: HoldemState, dealer: Dealer, seat: str) -> None:
        # Once the game is decided, outlasting the others wins nothing.
        if not state.ending:
            super().leave(state, dealer, seat)

    def redeal(self, state: HoldemState, dealer: Dealer, seat: str | None, dice: Dice) -> None:
        redeal(state, dealer, seat, dice)
