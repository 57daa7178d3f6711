"""Deal hands and roles, swap in jokers, and gather the cards for the next round."""

from service.engine import DECK, EVERYONE, Dealer, listing
from service.games.holdem.cards import BOARD, CARDS, DISCARDS, JOKER, ROLES, role_account
from service.games.holdem.state import HoldemState, Round

HAND_SIZE = 2


def hand(dealer: Dealer, seat: str) -> list[str]:
    return dealer.cards(seat, CARDS)


def role_card(dealer: Dealer, seat: str) -> str:
    return dealer.cards(role_account(seat), ROLES)[0]


def role(dealer: Dealer, seat: str) -> str:
    return ROLES[role_card(dealer, seat)]


def holds_joker(dealer: Dealer, seat: str) -> bool:
    return dealer.balance(seat, JOKER) > 0


def deal_roles(dealer: Dealer) -> None:
    for seat in dealer.seats:
        card = dealer.draw(DECK, role_account(seat), ROLES, "role")
        news = f"Your role card is {card}: you are a {ROLES[card]}."
        dealer.tell(news, to=seat, weight="resolution")


def begin_round(state: HoldemState, dealer: Dealer) -> None:
    state.round = Round(state.round.number + 1)
    dealer.tell(f"Round {state.round.number}: {state.button} deals.", to=EVERYONE)
    for seat in left_of_button(state, dealer):
        draw(dealer, seat, HAND_SIZE)


def left_of_button(state: HoldemState, dealer: Dealer) -> list[str]:
    return dealer.seats_from(dealer.left_of(state.button))


def draw(dealer: Dealer, seat: str, count: int) -> None:
    cards = [dealer.draw(DECK, seat, CARDS) for _ in range(count)]
    dealer.tell(f"You are dealt {listing(cards)}.", to=seat)
    take_up_joker(dealer, seat)


def swap_joker_for_role(dealer: Dealer, seat: str) -> str | None:
    """The old role card, if a joker in the hand has now taken its place."""
    if not holds_joker(dealer, seat) or (old := role_card(dealer, seat)) == JOKER:
        return None
    dealer.transfer(role_account(seat), seat, old, 1, "role")
    dealer.transfer(seat, role_account(seat), JOKER, 1, "role")
    return old


def take_up_joker(dealer: Dealer, seat: str) -> None:
    if old := swap_joker_for_role(dealer, seat):
        news = f"The joker becomes your role card: you are a Communist. {old} joins your hand."
        dealer.tell(news, to=seat, weight="resolution")


def end_round(state: HoldemState, dealer: Dealer) -> None:
    unseen = [*state.round.folded, *state.round.changed]
    state.face_down = {seat: hand(dealer, seat) for seat in dealer.seats if seat in unseen}
    for account in (*dealer.seats, BOARD, DISCARDS):
        for card in dealer.cards(account, CARDS):
            dealer.transfer(account, DECK, card, 1, "shuffle")
    state.button = dealer.left_of(state.button)
