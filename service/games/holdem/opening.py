"""Starting the game: homes, roles, the first deal, introductions and the year."""

import re
from functools import partial

from service.engine import (
    EVERYONE,
    Ask,
    Command,
    Dealer,
    Move,
    Play,
    Worded,
    ask,
    ask_each,
    listing,
)
from service.games.holdem.asking import answered, poll
from service.games.holdem.dealing import begin_round, deal_roles
from service.games.holdem.slots import Home, Year, relay, saying, why_not_public
from service.games.holdem.state import HoldemState
from service.games.holdem.states import HOME_NAMES, RANDOM

FIRST_YEAR, LAST_YEAR = 1947, 1991
STATEHOOD = 1959
# House rule: the year when nobody names one.
USUAL_YEAR = 1962

_HOME_IS = (
    *("home is", "home state", "home state is", "my home is", "my home state is"),
    *("im from", "i am from"),
)
_YEAR = re.compile(r"\b19\d\d\b")


def choose_homes(state: HoldemState, dealer: Dealer) -> Play[None]:
    def build(seat: str) -> Ask:
        prompt = "Which state do you call home? It stays secret. Your role comes next."
        return Ask(seat, "home", prompt, [_home_command(state)], default=f"home {RANDOM}")

    yield from poll(
        lambda: [seat for seat in dealer.seats if seat not in state.homes],
        build,
        partial(_settle, state, dealer),
        together=True,
        offers=lambda: answered(state.homes, build),
    )
    deal_roles(dealer)
    state.button = dealer.dice("button").choice(dealer.seats)
    begin_round(state, dealer)
    state.phase = "introductions"


def _home_command(state: HoldemState, barred: str | None = None) -> Command:
    return Command(
        "home",
        "Choose your home state, in secret.",
        [Home("state", [*state.surviving, RANDOM], HOME_NAMES, "{} is not a state yet.")],
        aliases=_HOME_IS,
        cues=("from", "live", "born", "pick", "choose", "take"),
        barred=barred,
        examples=("home Texas", "home New York", f"home {RANDOM}"),
    )


def _settle(state: HoldemState, dealer: Dealer, move: Move) -> None:
    home = move["state"]
    if home == RANDOM:
        home = dealer.dice(f"home:{move.seat}").choice(state.surviving)
    state.homes[move.seat] = home
    dealer.tell(f"Your home is {home}.", to=move.seat)


def introduce(state: HoldemState, dealer: Dealer) -> Play[None]:
    for seat in dealer.seats_from(state.button):
        move = yield from ask(partial(_ask_to_introduce, state, dealer, seat))
        dealer.tell(f"{seat} reports for duty.", to=EVERYONE)
        relay(dealer, move, "introduction")
        if move["year"] and not state.year:
            yield from _set_year(state, dealer, seat, move["year"])
    if not state.year:
        state.year = USUAL_YEAR
        dealer.tell(f"Nobody named a year, so it is {USUAL_YEAR}.", to=EVERYONE)
    if state.not_admitted:
        yield from _offer_new_homes(state, dealer)
    state.phase = "discards"


def _ask_to_introduce(state: HoldemState, dealer: Dealer, seat: str) -> Ask:
    def check(year: int | None, introduction: str | None) -> str | None:
        if state.year and year not in (None, state.year):
            return Worded(f"The year is already {state.year}.", field="year")
        mentioned = map(int, _YEAR.findall(introduction or ""))
        years = [number for number in mentioned if FIRST_YEAR <= number <= LAST_YEAR]
        if years and not (year or state.year):
            return Worded(
                f'Is the year {years[0]}? If so, start with "introduce {years[0]} saying". '
                "If not, name another year there, or leave this one out.",
                tapped=f"Your words mention {years[0]}. Give the game's year here, or leave it out"
                " of your words.",
                field="year",
            )
        return why_not_public(dealer, seat, introduction)

    words = "Major Stone, Silo 9. I have my orders."
    command = Command(
        "introduce",
        "Tell the others who you are, in character.",
        [
            Year("year", FIRST_YEAR, LAST_YEAR, optional=True),
            saying("introduction", words, usual=True),
        ],
        aliases=("introduce myself", "introduce year", "year", "year is", "the year is"),
        check=check,
        public=True,
        examples=[f"introduce {'' if state.year else '1983 '}saying {words}", "introduce"],
    )
    if state.year:
        prompt = f"It is {state.year}, and your turn to introduce yourself."
    else:
        prompt = (
            "It is your turn to introduce yourself. "
            f"The first to name a year from {FIRST_YEAR} to {LAST_YEAR} sets the date."
        )
    return Ask(seat, "introduce", prompt, [command], default="introduce")


def _set_year(state: HoldemState, dealer: Dealer, seat: str, year: int) -> Play[None]:
    state.year = year
    dealer.tell(f"{seat} sets the year: it is {year}.", to=EVERYONE)
    if year < STATEHOOD:
        state.not_admitted = ["Alaska", "Hawaii"]
    elif year == STATEHOOD:
        move = yield from ask(partial(_ask_about_hawaii, seat))
        if move.verb == "exclude":
            state.not_admitted = ["Hawaii"]
        else:
            dealer.tell("Hawaii has just become a state.", to=EVERYONE)
    for name in state.not_admitted:
        state.surviving.remove(name)
        dealer.tell(f"{name} is not a state yet, and is crossed off.", to=EVERYONE)


def _ask_about_hawaii(seat: str) -> Ask:
    admit = Command(
        "admit", "Hawaii stays on the board.", aliases=("admit hawaii", "keep hawaii"), public=True
    )
    exclude = Command(
        "exclude",
        "Hawaii is crossed off.",
        aliases=("exclude hawaii", "cross off hawaii"),
        public=True,
    )
    prompt = f"Hawaii joined the Union during {STATEHOOD}. Is it a state yet?"
    return Ask(seat, "hawaii", prompt, [admit, exclude], default="admit")


def _offer_new_homes(state: HoldemState, dealer: Dealer) -> Play[None]:
    """Everyone is asked, so that being asked shows nothing."""
    moves = yield from ask_each(dealer.seats, partial(_ask_to_move, state))
    for seat, move in moves.items():
        if move.verb == "home":
            old = state.homes[seat]
            dealer.tell(f"{seat} reveals a home in {old}, and picks a new one.", to=EVERYONE)
            _settle(state, dealer, move)


def _ask_to_move(state: HoldemState, seat: str) -> Ask:
    home, barred = state.homes[seat], None
    if home in state.not_admitted:
        prompt = f"{home} is not a state yet. You may reveal that home, and pick another in secret."
    else:
        barred = f"Your home, {home}, is a state, so you keep it."
        prompt = (
            f"Anyone from {listing(state.not_admitted, 'or')} may pick a new home. "
            "You can't, but everyone answers so that nobody stands out."
        )
    stay = Command("stay", "Keep your home, and keep it secret.", aliases=("keep", "pass"))
    return Ask(seat, "move", prompt, [stay, _home_command(state, barred)], default="stay")
