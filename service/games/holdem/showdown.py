"""The community cards, reveal or fold, and who wins the round."""

from functools import partial

from service.engine import DECK, EVERYONE, Ask, Command, Dealer, Move, Play, listing
from service.games.holdem.asking import poll
from service.games.holdem.burial import BURY, bury, bury_command, bury_prompt
from service.games.holdem.cards import BOARD, CARDS, DISCARDS, JOKER
from service.games.holdem.dealing import hand, holds_joker, left_of_button
from service.games.holdem.describing import describe
from service.games.holdem.ranking import best_five, place
from service.games.holdem.standings import announce
from service.games.holdem.state import HoldemState

_STREETS = {"Flop": 3, "Turn": 1, "River": 1}
_MUST_FOLD = "You hold the second joker and have no discard left, so you must fold."
_NO_BETS = Command(
    "bet", "", aliases=("call", "raise", "check"), barred="There is no betting: reveal or fold."
)


def show_down(state: HoldemState, dealer: Dealer) -> Play[None]:
    def pending() -> list[str]:
        decided = [*state.round.revealed, *state.round.folded]
        return [seat for seat in left_of_button(state, dealer) if seat not in decided]

    _deal_board(state, dealer)
    yield from poll(
        pending,
        partial(_ask_to_reveal, state, dealer),
        partial(_resolve, state, dealer),
        together=dealer.options["simultaneous"],
    )
    _name_winners(state, dealer)
    state.phase = "actions"


def _deal_board(state: HoldemState, dealer: Dealer) -> None:
    news = []
    for street, count in _STREETS.items():
        dealer.draw(DECK, DISCARDS, CARDS, "burn")
        cards = [dealer.draw(DECK, BOARD, CARDS) for _ in range(count)]
        state.round.board += cards
        news.append(f"{street}: {' '.join(cards)}.")
    if JOKER in state.round.board:
        news.append("A joker counts in no hand.")
    dealer.tell(" ".join(news), to=EVERYONE)


def _ask_to_reveal(state: HoldemState, dealer: Dealer, seat: str) -> Ask:
    barred = _MUST_FOLD if holds_joker(dealer, seat) else None
    board, shown = state.round.board, state.round.revealed.values()
    five = [] if barred else best_five(hand(dealer, seat), board)
    rivals = [best_five(cards, board) for cards in shown]
    may_win = not barred and all(place(five) <= place(rival) for rival in rivals)
    reveal = Command(
        "reveal",
        "Show your hand. The best one shown wins an action.",
        aliases=("reveal hand", "reveal my hand", "show", "show hand", "show my hand"),
        barred=barred,
    )
    fold = Command(
        "fold",
        "Concede the round, and keep your cards hidden.",
        aliases=("fold hand", "fold my hand", "muck"),
        warning="No hand shown so far beats yours, and a folded hand can't win." if may_win else "",
    )
    if barred:
        duty = f"{barred} Nobody can tell."
        prompt = bury_prompt(duty, "changed unseen for a poor card, and you reveal")
        return Ask(seat, "reveal", prompt, [reveal, fold, bury_command("folds"), _NO_BETS], BURY)
    beaten = "" if may_win else " A better hand has been shown."
    prompt = f"You have {describe(five, rivals)}.{beaten} Reveal or fold?"
    return Ask(seat, "reveal", prompt, [reveal, fold, _NO_BETS], "reveal")


def _resolve(state: HoldemState, dealer: Dealer, move: Move) -> None:
    seat = move.seat
    if move.verb == BURY and move.defaulted:
        bury(dealer, seat, state.round.board)
    elif move.verb != "reveal":
        state.round.folded.append(seat)
        dealer.tell(f"{seat} folds.", to=EVERYONE)
        return
    cards = state.round.revealed[seat] = hand(dealer, seat)
    made = describe(best_five(cards, state.round.board))
    dealer.tell(f"{seat} reveals {listing(cards)}: {made}.", to=EVERYONE)


def _name_winners(state: HoldemState, dealer: Dealer) -> None:
    current = state.round
    places = {seat: place([*cards, *current.board]) for seat, cards in current.revealed.items()}
    best = min(places.values(), default=None)
    seats = [seat for seat in dealer.seats_from(state.button) if seat in places]
    current.winners = [seat for seat in seats if places[seat] == best]
    announce(current, sorted(seats, key=places.__getitem__), dealer)
