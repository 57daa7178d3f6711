"""Positions of Hold'em at a table of four, where west deals and so north is first."""

from service.engine import BANK, DECK
from service.games.holdem.cards import BOARD, COPIES, DISCARDS, role_account
from service.games.holdem.game import Holdem
from service.games.holdem.state import HoldemState, Round
from service.games.holdem.states import STATES
from tests.support.positions import SEATS, arranged, play

FOUR = SEATS[:4]
HOMES = ("Texas", "Ohio", "Utah", "Maine", "Iowa", "Idaho")
HANDS = "AS AH / 7H 2C / 8D 3C / 9S 4D / 6D 2D / 6H 2H"


def position(
    phase="discards",
    roles="KS QS JS QH",
    hands=HANDS,
    deck=None,
    board="",
    winners="",
    homes=HOMES,
    surviving=STATES,
    names=SEATS,
    **options,
):
    """With `deck`, only those cards can be drawn. There is a seat for each role."""
    seats = names[: len(roles.split())]

    def arrange(dealer):
        piles = dict(zip(seats, hands.split("/"), strict=False))
        piles |= dict(zip(map(role_account, seats), roles.split(), strict=True))
        piles |= {BOARD: board, DECK: deck or ""}
        left = dict(COPIES)
        for account, cards in piles.items():
            for card in cards.split():
                dealer.transfer(BANK, account, card, 1, "stock")
                left[card] -= 1
        for card, copies in left.items():
            dealer.transfer(BANK, DISCARDS if deck else DECK, card, copies, "stock")
        current = Round(1, board=board.split(), winners=winners.split())
        where = dict(zip(seats, homes, strict=False))
        return HoldemState(phase, seats[-1], homes=where, surviving=list(surviving), round=current)

    return arranged(Holdem(), arrange, seats, **options)


def to_act(winners="north", board="KH QD JC 5S 10H", **rest):
    return position("actions", board=board, winners=winners, **rest)


def at_the_showdown(board, **rest):
    """The board that was dealt is changed for this one."""
    match = position("showdown", **rest)
    dealer = match.dealer
    for card in match.state.round.board:
        dealer.transfer(BOARD, DECK, card, 1, "test")
    for card in board.split():
        dealer.transfer(DECK if dealer.balance(DECK, card) else DISCARDS, BOARD, card, 1, "test")
    match.state.round.board = board.split()
    match.ask_afresh()
    return match


def in_turn(match, *moves):
    """Each move is made by the first seat that is awaited."""
    for move in moves:
        play(match, match.awaited()[0], move)


def role_of(match, seat):
    return match.view(seat).me.role
