"""The three endings, and the last word that the winners get."""

from collections.abc import Iterable, Sequence
from functools import partial

from service.engine import EVERYONE, Ask, Command, Dealer, Move, Play, Text, counted, listing
from service.games.holdem.asking import poll
from service.games.holdem.cards import COMMUNIST, DOVE, HAWK, MODERATE
from service.games.holdem.dealing import role
from service.games.holdem.slots import relay
from service.games.holdem.state import Ending, HoldemState

CONQUERED = "America has disarmed, and falls to the Communists."
PEACE = "America has disarmed, and the war is over."
LAUNCHED = "The missiles have been launched."
DEFEATED = "The last state has fallen."
_SIDES = {
    CONQUERED: "a Communist",
    PEACE: "a Dove or a Moderate who voted for it",
    LAUNCHED: "a Hawk or a Moderate who voted for it",
    DEFEATED: "a Communist",
}


def _with_roles(dealer: Dealer, seats: Iterable[str], *roles: str) -> list[str]:
    return [seat for seat in seats if role(dealer, seat) in roles]


def disarm(state: HoldemState, dealer: Dealer, in_favour: Sequence[str]) -> None:
    if communists := _with_roles(dealer, dealer.seats, COMMUNIST):
        _end(state, dealer, communists, CONQUERED)
    else:
        winners = _with_roles(dealer, in_favour, DOVE, MODERATE)
        _end(state, dealer, winners, PEACE)


def launch(state: HoldemState, dealer: Dealer, in_favour: Sequence[str]) -> None:
    winners = _with_roles(dealer, in_favour, HAWK, MODERATE)
    _end(state, dealer, winners, LAUNCHED)


def states_left(count: int) -> str:
    return f"{counted(count, 'state')} {'is' if count == 1 else 'are'} left."


def last_state_warning(state: HoldemState, most: int) -> str:
    """For a move that can cost so many states."""
    if len(state.surviving) > most:
        return ""
    return "If the last state falls the game ends at once, and only Communists win."


def verdict(reason: str, winners: Sequence[str]) -> str:
    """How the game ended, who won, and why they did."""
    side = _SIDES[reason]
    if not winners:
        return f"{reason} Nobody wins, since no player is {side}."
    return f"{reason} {listing(winners)} {'win, each' if winners[1:] else 'wins,'} as {side}."


def lose_states(state: HoldemState, dealer: Dealer, names: Iterable[str]) -> None:
    for name in names:
        state.surviving.remove(name)
        for seat in (seat for seat in dealer.seats if state.homes[seat] == name):
            dealer.tell(f"Your home, {name}, is lost.", to=seat, weight="loss")
    if not state.surviving:
        communists = _with_roles(dealer, dealer.seats, COMMUNIST)
        _end(state, dealer, communists, DEFEATED)


def _end(state: HoldemState, dealer: Dealer, on_winning_side: Sequence[str], reason: str) -> None:
    winners = [seat for seat in dealer.contenders if seat in on_winning_side]
    state.ending = Ending(reason, winners, narrators=list(winners or dealer.contenders))
    dealer.tell(verdict(reason, winners), to=EVERYONE, urgent=True, weight="resolution")
    for seat in dealer.seats:
        won = seat in winners
        news = f"You {'win' if won else 'lose'} the game, as a {role(dealer, seat)}."
        dealer.tell(news, to=seat, weight="gain" if won else "loss")
    for seat in dealer.seats:
        dealer.tell(f"{seat} was a {role(dealer, seat)} from {state.homes[seat]}.", to=EVERYONE)


def epilogue(state: HoldemState, dealer: Dealer) -> Play[None]:
    """The result is settled. It is recorded after the narration, as a closed table takes none."""
    ending = state.ending
    assert ending
    yield from poll(
        lambda: ending.narrators,
        partial(_ask_to_narrate, ending),
        partial(_narrate, ending, dealer),
        together=True,
    )
    dealer.finish(ending.winners, ending.reason)


def _ask_to_narrate(ending: Ending, seat: str) -> Ask:
    narrate = Command(
        "narrate",
        "Tell everyone how it ends.",
        [Text("narration", example="At dawn the bunker door swings open.", runs_on=True)],
        public=True,
    )
    warning = "You would give up your last word."
    silence = Command("pass", "Let it end in silence.", warning=warning, public=True)
    question = "You have won. What happens next?" if ending.winners else "How do you meet your end?"
    return Ask(seat, "narrate", f"{ending.reason} {question}", [narrate, silence], default="pass")


def _narrate(ending: Ending, dealer: Dealer, move: Move) -> None:
    ending.narrators.remove(move.seat)
    if move.verb == "narrate":
        relay(dealer, move, "narration")
