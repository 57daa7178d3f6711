"""Positions of Cold War, Hot Nukes, set up by hand."""

from service.engine import BANK
from service.games.cold_war.board import POINT_DECK, POOL, ColdWarState, Side
from service.games.cold_war.cards import WORKER
from service.games.cold_war.game import ColdWar
from tests.support.positions import arranged, play


def side(hand="", board="", points="11", deck="summit " * 8, discards=""):
    """`board` reads like "summit:2 missile-silo:3:up". `points` has a digit for each card."""
    return {"hand": hand, "board": board, "points": points, "deck": deck, "discards": discards}


def arrangement(north=None, east=None, pool=30, point_deck="2" * 12, **facts):
    """A `setup` after which north is to move."""

    def arrange(dealer):
        state = ColdWarState("north", **facts)
        dealer.transfer(BANK, POOL, WORKER, pool, "stock")
        _stock(dealer, POINT_DECK, [f"points_{value}" for value in point_deck])
        for seat, holdings in (("north", north), ("east", east)):
            _lay_out(Side(state, dealer, seat), **(holdings or side()))
        return state

    return arrange


def _stock(dealer, account, cards):
    for card in cards:
        dealer.transfer(BANK, account, card, 1, "stock")


def _lay_out(owner, hand, board, points, deck, discards):
    dealer = owner.dealer
    _stock(dealer, owner.seat, [*hand.split(), *(f"points_{value}" for value in points)])
    _stock(dealer, owner.draw_pile, deck.split())
    _stock(dealer, owner.discard_pile, discards.split())
    for number, project in enumerate(board.split(), start=1):
        card, workers, *face_up = project.split(":")
        _stock(dealer, owner.account(number), [card, *[WORKER] * int(workers)])
        if face_up:
            owner.state.face_up.append(owner.account(number))


def position(north=None, east=None, **facts):
    return arranged(ColdWar(), arrangement(north, east, **facts))


def seat_at(room, monkeypatch, north=None, east=None, **facts):
    """Start the room's table in this position."""
    arrange = arrangement(north, east, **facts)
    monkeypatch.setattr(ColdWar, "setup", lambda game, dealer: arrange(dealer))
    room.start("cold-war", ["north", "east"])


def plays(match, seat, *moves):
    for move in moves:
        play(match, seat, move)


def miss_deadline(match):
    match.apply(match.default_move(match.questions[0]))


def own(match, seat):
    return match.view(seat).sides[seat]


def board(match, seat, viewer=None):
    """Each project's card and workers by number, as its owner or the viewer sees them."""
    projects = match.view(viewer or seat).sides[seat].projects
    return {project.number: (project.card, project.workers) for project in projects}
