"""Deadlines and standing orders, which must not give away who holds the second joker."""

from datetime import timedelta

import pytest

from service.engine import DECK
from service.games.holdem.cards import CARDS
from service.games.holdem.game import Holdem
from service.notify.summaries import summary_of
from tests.support.bunkers import FOUR, at_the_showdown, position
from tests.support.positions import heard, play

HOLDER = {"roles": "joker QS JS QH", "hands": "joker AH / 7H 2C / 8D 3C / 9S 4D"}


def miss_the_deadline(match):
    move = match.default_move(match.questions[0])
    match.apply(move)
    return move


def test_a_late_holder_seems_to_keep_their_cards_like_anyone_else():
    holder, other = position(**HOLDER), position()
    moves = [miss_the_deadline(match) for match in (holder, other)]
    assert not any(move.command.public for move in moves)
    assert heard(holder, "east") == "north missed the deadline.\nnorth discards nothing."
    assert holder.view(None) == other.view(None)
    assert holder.awaited() == ["east"]
    assert "joker" not in holder.view("north").hand
    assert holder.dealer.count(DECK, CARDS) == other.dealer.count(DECK, CARDS)


def test_a_late_holder_reveals_like_anyone_else_with_a_card_that_is_no_help():
    holder, other = at_the_showdown("KH JH 10H 5S 9D", **HOLDER), position("showdown")
    moves = [miss_the_deadline(match) for match in (holder, other)]
    assert not any(move.command.public for move in moves)
    north = holder.view(None).players["north"]
    assert (north.revealed[0], north.made, north.folded) == ("AH", "a high card", False)
    assert holder.dealer.count(DECK, CARDS) == other.dealer.count(DECK, CARDS)


@pytest.mark.parametrize(
    ("phase", "news"),
    [("discards", "north discards a card, and Alabama goes dark."), ("showdown", "north folds.")],
)
def test_a_joker_buried_in_time_costs_what_the_book_says(phase, news):
    match = position(phase, **HOLDER)
    match.take_effects()
    play(match, "north", "bury joker")
    assert heard(match, "east") == news


@pytest.fixture
def holders_table(room, monkeypatch):
    """North is a Communist with the second joker, and has no discard left."""
    arranged = type(position(**HOLDER).game).setup

    def setup(game, dealer):
        state = arranged(game, dealer)
        state.round.stood.append("north")
        return state

    monkeypatch.setattr(Holdem, "setup", setup)
    room.start("holdem", FOUR)
    return room


def test_orders_answer_at_once_for_holders_and_others_alike(holders_table):
    room = holders_table
    for seat, order in [("north", "always"), ("east", "always"), ("south", "never")]:
        assert room.post(seat, f"{order} reveal").status_code == 200
    for seat in FOUR[1:]:
        room.move(seat, "keep")
    view = room.match.view(None)
    assert [seat for seat in FOUR if view.players[seat].folded] == ["north", "south"]
    assert view.players["east"].revealed == ["7H", "2C"]
    assert room.match.awaited() == ["west"]


def test_a_buried_joker_shows_in_no_mail_or_log_of_another_seat(time, holders_table):
    room = holders_table
    for seat in FOUR[1:]:
        room.move(seat, "keep")
    time.tick(timedelta(days=2))
    room.sweep()
    assert room.moves()[-1] == ("north", "clock", "bury joker")
    assert "north reveals" in room.latest("east").text
    mail = room.latest("east").text.replace(summary_of(Holdem()), "")
    assert "joker" not in mail + str(room.export(sealed_for="east"))
