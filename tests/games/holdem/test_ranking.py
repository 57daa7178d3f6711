"""Hold'em's hands, against the rule book's order and against a second evaluator."""

from itertools import pairwise

from treys import Card, Evaluator

from service.engine import PACK, Dice
from service.games.holdem.ranking import category, place

FROM_THE_TOP = [
    ("AS KS QS JS 10S", "a royal flush"),
    ("KS QS JS 10S 9S", "a straight flush"),
    ("5S 4S 3S 2S AS", "a straight flush"),
    ("AS AH AD AC KS", "four of a kind"),
    ("2S 2H 2D 2C 3S", "four of a kind"),
    ("AS AH AD KC KS", "a full house"),
    ("2S 2H 2D 3C 3S", "a full house"),
    ("AS KS QS JS 9S", "a flush"),
    ("7S 5S 4S 3S 2S", "a flush"),
    ("AS KH QS JS 10S", "a straight"),
    ("5S 4H 3S 2S AS", "a straight"),
    ("AS AH AD KC QS", "three of a kind"),
    ("AS AH AD KC JS", "three of a kind"),
    ("2S 2H 2D 4C 3S", "three of a kind"),
    ("AS AH KD KC QS", "two pair"),
    ("3S 3H 2D 2C 4S", "two pair"),
    ("AS AH KD QC JS", "a pair"),
    ("2S 2H 5D 4C 3S", "a pair"),
    ("AS KH QD JC 9S", "a high card"),
    ("QS KH AD 2C 3S", "a high card"),
    ("7S 5H 4D 3C 2S", "a high card"),
]


def test_the_best_and_worst_of_each_kind_are_named_and_in_order():
    assert [(hand, category(hand.split())) for hand, _ in FROM_THE_TOP] == FROM_THE_TOP
    places = [place(hand.split()) for hand, _ in FROM_THE_TOP]
    assert all(better < worse for better, worse in pairwise(places))


def test_suits_break_no_tie():
    assert place(["AS", "KS", "9S", "5S", "2S"]) == place(["AH", "KH", "9H", "5H", "2H"])


def test_a_second_evaluator_agrees_on_hands_of_five_six_and_seven_cards():
    evaluator, dice = Evaluator(), Dice(b"hands", "deal")
    for number in range(6000):
        cards = dice.sample(list(PACK), 5 + number % 3)
        theirs = [Card.new(card[:-1].replace("10", "T") + card[-1].lower()) for card in cards]
        jokers = ["joker"] * (7 - len(cards))
        assert place(cards + jokers) == evaluator.evaluate(theirs[:2], theirs[2:]), cards
