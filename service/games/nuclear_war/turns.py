"""The opening Secrets, a turn of play, and what follows when a country falls."""

from service.engine import EVERYONE, Dealer, Play
from service.games.nuclear_war.attack import declare_war, deliver
from service.games.nuclear_war.cards import CARRIERS, PROPAGANDA, WARHEADS, label
from service.games.nuclear_war.mat import HAND_SIZE, Mat
from service.games.nuclear_war.news import tell_gain, tell_loss, tell_of_card
from service.games.nuclear_war.pairings import fits, flies_on
from service.games.nuclear_war.population import PEOPLE, win_over
from service.games.nuclear_war.retaliation import retire_the_fallen
from service.games.nuclear_war.secrets import draw_up_to
from service.games.nuclear_war.state import Attack, Fall, WarState
from service.games.nuclear_war.strategy import place_one, restore_peace
from service.games.nuclear_war.targets import choose_target


def opening_secrets(state: WarState, dealer: Dealer) -> Play[None]:
    """One seat clears its hand of Secrets, and carries on after any retaliation."""
    seat = state.opening[0]
    while seat in state.living and not dealer.books.result:
        # An anti-missile used on a retaliation is not replaced until its owner's turn.
        yield from draw_up_to(state, dealer, seat, HAND_SIZE - state.interceptors.count(seat))
        if not state.fallen:
            break
        yield from _aftermath(state, dealer)
    state.opening.pop(0)
    if not state.opening and not dealer.books.result:
        starts = state.player in state.living
        _pass_turn(state, dealer, state.player if starts else state.enemies(state.player)[0])


def take_turn(state: WarState, dealer: Dealer) -> Play[None]:
    seat = state.player
    if state.countries[seat].lost_turns:
        state.countries[seat].lost_turns -= 1
        dealer.tell(f"{seat} misses this turn.", to=EVERYONE)
    else:
        yield from draw_up_to(state, dealer, seat, HAND_SIZE + 1)
        # Ruling: a fall ends the turn that it interrupts.
        if not state.fallen:
            yield from _place_and_turn_up(state, dealer, seat)
    if state.fallen:
        yield from _aftermath(state, dealer)
    if not dealer.books.result:
        _pass_turn(state, dealer, state.enemies(seat)[0])


def _pass_turn(state: WarState, dealer: Dealer, usual: str) -> None:
    thieves = [seat for seat in state.interceptors if seat in state.living]
    state.player = thieves[-1] if thieves else usual
    state.interceptors = []
    if thieves:
        dealer.tell(f"{state.player} intercepted, and so plays next.", to=EVERYONE)


def _place_and_turn_up(state: WarState, dealer: Dealer, seat: str) -> Play[None]:
    mat = Mat(dealer, seat)
    move = yield from place_one(state, dealer)
    named = move.values.get("enemy")
    dealer.tell(f"You place {label(move['card'])} face down.", to=seat)
    card = mat.advance(move["card"])
    dealer.tell(f"{seat} turns up {label(card)}.", to=EVERYONE)
    if mat.carrier and fits(mat.carrier, state.countries[seat].dropped, card):
        yield from _attack(state, dealer, mat.carrier, card, named)
        return
    if carrier := mat.carrier:
        why = f"it can't carry {label(card)}" if card in WARHEADS else "no warhead followed it"
        _waste(dealer, seat, carrier, why, felt=not state.countries[seat].dropped)
        _scrap_carrier(state, mat)
    if card in CARRIERS:
        mat.ready(card)
    elif card in PROPAGANDA and not state.war:
        yield from _persuade(state, dealer, card, named)
    else:
        _waste(dealer, seat, card, _why_useless(card))


def _waste(dealer: Dealer, seat: str, card: str, why: str, *, felt: bool = True) -> None:
    """It is not `felt` where the card is a bomber that has already been of use."""
    dealer.tell(f"{seat} discards {label(card)}: {why}.", to=EVERYONE)
    if felt:
        dealer.tell(f"You lose your {label(card)} unused: {why}.", to=seat, weight="loss")


def _why_useless(card: str) -> str:
    if card in PROPAGANDA:
        return "propaganda does nothing in war"
    return "it has no carrier" if card in WARHEADS else "anti-missiles work only from the hand"


def _scrap_carrier(state: WarState, mat: Mat) -> None:
    mat.scrap_carrier()
    state.countries[mat.seat].dropped = 0


def _persuade(state: WarState, dealer: Dealer, card: str, named: str | None) -> Play[None]:
    seat, takes = state.player, PROPAGANDA[card].takes
    prompt = f"Your {label(card)} card takes {takes}M. From which enemy?"
    enemy = named or (yield from choose_target(state, dealer, seat, prompt))
    moved = win_over(state, dealer, Fall(enemy, seat, retaliates=False), takes, to=seat)
    propaganda = f"{label(card)} propaganda"
    tell_of_card(dealer, f"{seat}'s {propaganda} takes {moved}M from {enemy}.", victim=enemy)
    tell_loss(dealer, enemy, moved, f"{seat}'s {propaganda}")
    tell_gain(dealer, seat, moved, f"your {propaganda}")


def _attack(
    state: WarState, dealer: Dealer, carrier: str, warhead: str, named: str | None
) -> Play[None]:
    seat = state.player
    declare_war(state, dealer, seat)
    prompt = f"Your {label(carrier)} carries a {label(warhead)} warhead. Whom do you attack?"
    enemy = named or (yield from choose_target(state, dealer, seat, prompt))
    got_through = yield from deliver(state, dealer, Attack(seat, enemy, carrier, warhead), [])
    country = state.countries[seat]
    country.dropped += WARHEADS[warhead].megatons
    if not (got_through and flies_on(carrier, country.dropped)):
        _scrap_carrier(state, Mat(dealer, seat))
    if state.interceptors:
        yield from draw_up_to(state, dealer, enemy, Mat(dealer, enemy).size + 1)


def _aftermath(state: WarState, dealer: Dealer) -> Play[None]:
    yield from retire_the_fallen(state, dealer)
    if not dealer.books.result:
        judge_victory(state, dealer)
    if state.war and not dealer.books.result:
        yield from restore_peace(state, dealer)


def judge_victory(state: WarState, dealer: Dealer) -> None:
    """A country whose player has resigned can't win, so nobody has to outlast it."""
    standing = [seat for seat in state.living if seat in dealer.contenders]
    if not state.living:
        dealer.finish([], "Every country has been destroyed. There are only losers.")
    elif not standing:
        dealer.finish([], "Everyone is out or has resigned.")
    elif len(state.living) == 1:
        people = dealer.balance(standing[0], PEOPLE)
        dealer.finish(standing, f"{standing[0]} is the last country left, with {people}M people.")
    elif len(standing) == 1:
        dealer.finish(standing, "Everyone else is out or has resigned.")
