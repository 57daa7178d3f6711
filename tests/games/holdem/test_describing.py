"""Hands in words. The cases are written from the rules of poker."""

import pytest
from treys import Card, Evaluator

from service.engine import PACK, Dice
from service.games.holdem.describing import describe
from service.games.holdem.ranking import best_five
from tests.support.bunkers import at_the_showdown, in_turn
from tests.support.positions import heard


@pytest.mark.parametrize(
    ("hand", "board", "words", "five"),
    [
        ("AS KS", "QS JS 10S 9S 2D", "a royal flush", "AS KS QS JS 10S"),
        ("AH 2H", "3H 4H 5H 6C KH", "a straight flush, five high", "5H 4H 3H 2H AH"),
        ("6S 6H", "6D 6C 2S 2H 9D", "four of a kind, sixes", "6D 6C 6S 6H 9D"),
        ("4S 4H", "4D KS KH AS 2C", "a full house, fours over kings", "4D 4S 4H KS KH"),
        ("9S 9H", "9D JS JH JD 2C", "a full house, jacks over nines", "JS JH JD 9D 9S"),
        ("2C QC", "9C 7C 4C 3C AD", "a flush, queen high", "QC 9C 7C 4C 3C"),
        ("JD 10C", "9S 8H 7D 6C 2S", "a straight, jack high", "JD 10C 9S 8H 7D"),
        ("AD 2C", "3S 4H 5D KC KS", "a straight, five high", "5D 4H 3S 2C AD"),
        ("AD 6C", "2S 3H 4D 5C KS", "a straight, six high", "6C 5C 4D 3H 2S"),
        ("7S 7H", "7D AC 2S 9H 4D", "three of a kind, sevens", "7D 7S 7H AC 9H"),
        ("3S 3H", "8D 8C KS KH 2D", "two pair, kings and eights", "KS KH 8D 8C 3S"),
        ("AS 2H", "2D joker joker 9C 5H", "a pair of twos", "2D 2H AS 9C 5H"),
        ("QS KH", "AD 2C 3S joker 8H", "ace high", "AD KH QS 8H 3S"),
        ("9H 2C", "9S 8H 7D 6C 5S", "a straight, nine high", "9S 8H 7D 6C 5S"),
    ],
)
def test_a_hand_is_named_by_its_five_best_cards(hand, board, words, five):
    best = best_five(hand.split(), board.split())
    assert (describe(best), best) == (words, five.split())


def test_a_second_evaluator_agrees_on_the_five_cards_and_their_kind():
    evaluator, dice = Evaluator(), Dice(b"hands", "words")
    openings = {"Pair": "a pair of", "Two Pair": "two pair,", "Royal Flush": "a royal flush"}
    openings |= {kind: f"a {kind.lower()}," for kind in ("Straight", "Flush", "Full House")}
    openings |= {"Three of a Kind": "three of a kind,", "Four of a Kind": "four of a kind,"}
    openings |= {"Straight Flush": "a straight flush,"}

    def score(cards):
        theirs = [Card.new(card[:-1].replace("10", "T") + card[-1].lower()) for card in cards]
        return evaluator.evaluate(theirs, [])

    for _ in range(200):
        cards = dice.sample(list(PACK), 7)
        five = best_five(cards[:2], cards[2:])
        assert score(five) == score(cards)
        kind, words = (
            evaluator.class_to_string(evaluator.get_rank_class(score(five))),
            describe(five),
        )
        assert len(words.split()) == 2 if kind == "High Card" else words.startswith(openings[kind])


@pytest.mark.parametrize(
    ("hands", "board", "verdict", "loss"),
    [
        (
            "JD 10C / 10D 2H",
            "9S 8H 7D 6C 2S",
            "north wins round 1 with a straight, jack high (JD 10C 9S 8H 7D)."
            " Next best: east, a straight, ten high.",
            "a straight, ten high",
        ),
        (
            "AD 2C / 6D 2H",
            "3S 4H 5D 10C 10S",
            "east wins round 1 with a straight, six high (6D 5D 4H 3S 2H)."
            " Next best: north, a straight, five high.",
            "a straight, five high",
        ),
        (
            "AD 2C / 10D 2H",
            "9S 9H 4D 4C 7S",
            "north wins round 1 with two pair, nines and fours, with an ace kicker"
            " (9S 9H 4D 4C AD). The kicker decides: ace beats ten.",
            "two pair, nines and fours, with a ten kicker",
        ),
        (
            "AD 9C / AH 8H",
            "AS 10H 6D 4C 2S",
            "north wins round 1 with a pair of aces, with ten and nine kickers"
            " (AS AD 10H 9C 6D). The second kicker decides: nine beats eight.",
            "a pair of aces, with ten and eight kickers",
        ),
        (
            "4C 2D / 3C 2H",
            "AC JC 9C 6C 8S",
            "north wins round 1 with a flush, ace high, then jack, nine, six and four"
            " (AC JC 9C 6C 4C). The fifth card decides: four beats three.",
            "a flush, ace high, then jack, nine, six and three",
        ),
        (
            "3D 2C / 4D 2H",
            "AS AH 10D 9C 7S",
            "north and east tie in round 1 with a pair of aces (AS AH 10D 9C 7S)."
            " They play the same five community cards, so each acts.",
            None,
        ),
        (
            "AD 2C / AH 3H",
            "AS 10H 9D 7C 6S",
            "north and east tie in round 1 with a pair of aces (AS AD 10H 9D 7C)."
            " Suits break no tie, so each acts.",
            None,
        ),
    ],
)
def test_a_showdown_says_what_settled_it(hands, board, verdict, loss):
    match = at_the_showdown(board, hands=f"{hands} / KD KC / QD QC")
    in_turn(match, "reveal", "reveal", "fold", "fold")
    assert verdict in heard(match, "west")
    losses = [event.text for event in match.dealer.effects.events if event.weight == "loss"]
    assert losses == ([f"Your hand loses: {loss}."] if loss else [])
    assert all("You win an action." in heard(match, seat) for seat in match.state.round.winners)
