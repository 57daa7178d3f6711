"""Nuclear War: the preparation, and the order in which the rest of the rules come."""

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
from service.games.nuclear_war import bot
from service.games.nuclear_war.cards import CARDS, PLAYABLE, labels
from service.games.nuclear_war.mat import HAND_SIZE, Mat
from service.games.nuclear_war.population import PEOPLE, deal_populations
from service.games.nuclear_war.state import Country, WarState
from service.games.nuclear_war.strategy import first_strategy
from service.games.nuclear_war.turns import judge_victory, opening_secrets, take_turn
from service.games.nuclear_war.view import WarView, build_view


class NuclearWar(Game[WarState, WarView]):
    name = "nuclear-war"
    title = "Nuclear War"
    min_players = 2
    max_players = 8
    tagline = "Win people over with propaganda, or aim missiles at them. Often nobody is left."
    usual_length = "About 17 moves each"
    usual_players = 4
    options = (
        Option("recycle", "Whether played Secrets return. Usually on up to six players.", switch),
    )
    sample_move = "place leaflets"
    verbs = (
        *("place", "play", "put", "replace", "keep", "deter", "withdraw"),
        *("target", "attack", "intercept", "pass", "pass all"),
        *("retaliate", "fire", "concentrate", "retire"),
    )
    routines = MappingProxyType({"intercept": Routine(always="intercept", never="pass")})
    targeting = MappingProxyType(
        {"target": "target {}", "retaliate": "retaliate at {}", "aim": "concentrate {}"}
    )
    state_type = WarState

    def setup(self, dealer: Dealer) -> WarState:
        for card, printed in CARDS.items():
            dealer.transfer(BANK, DECK, card, printed.copies, "stock")
        first = dealer.dice("first").choice(dealer.seats)
        dealer.tell(f"Everyone is dealt nine cards. Secrets start with {first}.", to=EVERYONE)
        for seat, people in deal_populations(dealer, dealer.dice("population")).items():
            dealer.transfer(BANK, seat, PEOPLE, people, "census")
            for _ in range(HAND_SIZE):
                dealer.draw(DECK, seat, CARDS)
            hand = labels(dealer.cards(seat, CARDS))
            dealer.tell(f"You have {people}M people, and are dealt {hand}.", to=seat)
        countries = {seat: Country() for seat in dealer.seats}
        return WarState(first, countries, opening=dealer.seats_from(first))

    def turn(self, state: WarState, dealer: Dealer) -> Play[None]:
        if state.opening:
            yield from opening_secrets(state, dealer)
        elif not state.committed:
            yield from first_strategy(state, dealer)
        else:
            yield from take_turn(state, dealer)

    def view(self, state: WarState, dealer: Dealer, seat: str | None) -> WarView:
        return build_view(state, dealer, seat)

    def bot(self, view: WarView, ask: Ask, dice: Dice) -> str | None:
        return bot.choose(view, view.own, ask, dice) if view.own else None

    def leave(self, state: WarState, dealer: Dealer, seat: str) -> None:
        # Victory waits for the end of a retaliation, which may yet destroy the last player.
        if state.fallen:
            return
        judge_victory(state, dealer)
        only_bots = all(other in dealer.books.bots for other in dealer.contenders)
        if only_bots and not dealer.books.result:
            dealer.finish([], "Only bots are left.")

    def redeal(self, state: WarState, dealer: Dealer, seat: str | None, dice: Dice) -> None:
        others = [other for other in dealer.seats if other != seat]
        # Only a hand that has yet to finish its opening can hold a Secret.
        dealer.redeal([*(other for other in others if other in state.opening), DECK], CARDS, dice)
        places = [place for other in others for place in Mat(dealer, other).places]
        dealer.redeal([*others, *places, DECK], PLAYABLE, dice)
        for other, people in deal_populations(dealer, dice).items():
            if other != seat and other in state.living:
                now = max(people + state.countries[other].change, 1)
                dealer.transfer(other, BANK, PEOPLE, dealer.balance(other, PEOPLE), "redeal")
                dealer.transfer(BANK, other, PEOPLE, now, "redeal")
