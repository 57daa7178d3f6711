"""The game interface. A game imports from here, and from nowhere else in Turnpost."""

from service.engine.commands import CLOCK, Ask, Command, Move, Note, Play, ask, ask_each
from service.engine.dealer import BANK, DECK, EVERYONE, Dealer
from service.engine.dice import Dice
from service.engine.game import Game, Option, whole_number
from service.engine.refusals import Refusal
from service.engine.slots import NUMBER_WORDS, Choice, Many, Number, Text
from service.engine.words import Vocabulary, counted, listing

__all__ = [
    "BANK",
    "CLOCK",
    "DECK",
    "EVERYONE",
    "NUMBER_WORDS",
    "Ask",
    "Choice",
    "Command",
    "Dealer",
    "Dice",
    "Game",
    "Many",
    "Move",
    "Note",
    "Number",
    "Option",
    "Play",
    "Refusal",
    "Text",
    "Vocabulary",
    "ask",
    "ask_each",
    "counted",
    "listing",
    "whole_number",
]
