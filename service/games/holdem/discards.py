"""Each seat may change two cards, and every card costs a state."""

from collections.abc import Iterator, Sequence
from functools import partial

from service.engine import EVERYONE, Ask, Command, Dealer, Move, Play, Worded, counted, listing
from service.games.holdem.asking import poll
from service.games.holdem.burial import BURY, bury, bury_command, bury_prompt
from service.games.holdem.cards import CARD_NAMES, DISCARDS, JOKER
from service.games.holdem.dealing import draw, hand, holds_joker, left_of_button
from service.games.holdem.endings import last_state_warning, lose_states, states_left
from service.games.holdem.slots import FALLEN, SomeOf, States, relay, saying, why_not_public
from service.games.holdem.state import HoldemState
from service.games.holdem.states import STATE_NAMES

MAX_DISCARDS = 2

_MUST_DISCARD = "You are a Communist already, so you must discard the second joker."
_KEEP = (
    *("keep both", "keep hand", "keep my hand", "keep the rest", "stand", "stand pat", "pass"),
    *("discard nothing", "discard none", "no discard", "no discards"),
)


def take_discards(state: HoldemState, dealer: Dealer) -> Play[None]:
    def pending() -> list[str]:
        seats = [] if state.ending else left_of_button(state, dealer)
        return [seat for seat in seats if seat not in state.round.stood]

    lit = list(state.surviving)
    yield from poll(
        pending,
        partial(_ask_to_discard, state, dealer),
        partial(_resolve, state, dealer),
        together=dealer.options["simultaneous"],
        offers=partial(_offers_to_show, state),
    )
    if state.surviving and (lost := [name for name in lit if name not in state.surviving]):
        news = f"Lost to discards: {listing(lost)}. {states_left(len(state.surviving))}"
        dealer.tell(news, to=EVERYONE, weight="resolution")
    state.face_down = {}
    state.phase = "epilogue" if state.ending else "showdown"


def _ask_to_discard(state: HoldemState, dealer: Dealer, seat: str) -> Ask:
    default = "keep"
    if holds_joker(dealer, seat):
        duty = f"{_MUST_DISCARD} Nobody can tell."
        prompt = bury_prompt(duty, "changed unseen, while you seem to keep your cards")
        default = BURY
    elif seat in state.round.discards:
        prompt = "You may discard once more, at the cost of another state, or keep what you hold."
    else:
        prompt = "You may change up to two cards. Each costs a state of your choice."
    return Ask(seat, "discard", prompt, _commands(state, dealer, seat), default=default)


def _far_from_home(state: HoldemState, seat: str) -> list[str]:
    return [name for name in state.surviving if name != state.homes[seat]] or state.surviving


def _commands(state: HoldemState, dealer: Dealer, seat: str) -> Iterator[Command]:
    held = hand(dealer, seat)
    left = MAX_DISCARDS - state.round.discards.get(seat, 0)

    def check(cards: Sequence[str], states: Sequence[str], narration: str | None) -> str | None:
        if JOKER in held and JOKER not in cards:
            return _MUST_DISCARD
        if len(cards) != len(states):
            named = f"{counted(len(cards), 'card')} and {counted(len(states), 'state')}"
            reason = "Each card costs one state, and you"
            return Worded(
                f"{reason} name {named}.", tapped=f"{reason} chose {named}.", field="states"
            )
        return why_not_public(dealer, seat, narration)

    words = "Its light just went out."
    example = f"discard {JOKER if JOKER in held else held[-1]} {_far_from_home(state, seat)[0]}"
    yield Command(
        "discard",
        "Replace cards, face down, and name a state for each.",
        [
            SomeOf("cards", held, CARD_NAMES, "You don't hold {}.", most=left),
            States("states", state.surviving, STATE_NAMES, FALLEN, most=left),
            saying("narration", words),
        ],
        check=check,
        warning=last_state_warning(state, left),
        # The first discard leaves the question open, so that one mail can hold both answers.
        final=left == 1,
        examples=[f"{example} saying {words}", example],
    )
    yield Command(
        "keep",
        "Play the cards that you hold.",
        aliases=_KEEP,
        barred=_MUST_DISCARD if JOKER in held else None,
    )
    if JOKER in held:
        yield bury_command(f"discards it for {_far_from_home(state, seat)[0]}", final=left == 1)


def _resolve(state: HoldemState, dealer: Dealer, move: Move) -> None:
    seat = move.seat
    if move.verb == "show":
        cards = listing(state.face_down.pop(seat))
        dealer.tell(f"{seat} shows last round's hand: {cards}.", to=EVERYONE)
    elif move.verb == "hide":
        del state.face_down[seat]
    elif move.verb == "keep":
        _keep(state, dealer, seat)
    elif move.verb == BURY and move.defaulted:
        bury(dealer, seat)
        _keep(state, dealer, seat)
    elif move.verb == BURY:
        name = _far_from_home(state, seat)[0]
        _discard(state, dealer, seat, JOKER, name)
        lose_states(state, dealer, [name])
    else:
        cards_in_order = sorted(move["cards"], key=lambda card: card != JOKER)
        for card, name in zip(cards_in_order, move["states"], strict=True):
            _discard(state, dealer, seat, card, name)
        relay(dealer, move, "narration")
        lose_states(state, dealer, move["states"])


def _keep(state: HoldemState, dealer: Dealer, seat: str) -> None:
    state.round.stood.append(seat)
    more = "no more" if seat in state.round.discards else "nothing"
    dealer.tell(f"{seat} discards {more}.", to=EVERYONE)


def _discard(state: HoldemState, dealer: Dealer, seat: str, card: str, name: str) -> None:
    if card != JOKER and holds_joker(dealer, seat):
        # The first of two discards drew it. To ask again would show the table as much.
        dealer.tell(f"{_MUST_DISCARD} It goes in place of {card}.", to=seat, weight="resolution")
        card = JOKER
    dealer.transfer(seat, DISCARDS, card, 1, "discard")
    dealer.tell(f"{seat} discards a card, and {name} goes dark.", to=EVERYONE)
    draw(dealer, seat, 1)
    state.round.discards[seat] = state.round.discards.get(seat, 0) + 1
    if state.round.discards[seat] == MAX_DISCARDS:
        state.round.stood.append(seat)


def _offers_to_show(state: HoldemState) -> Iterator[Ask]:
    """The choice to discard face up stays open into the next round, so that nobody waits for it."""
    for seat, cards in state.face_down.items():
        barred = "A second joker is discarded unseen." if JOKER in cards else None
        show = Command("show", "Turn that hand face up.", barred=barred, public=True)
        hide = Command("hide", "Leave it face down, as silence does.")
        prompt = f"You ended the last round with {listing(cards)}, which the table did not see."
        yield Ask(seat, "show", prompt, [show, hide])
