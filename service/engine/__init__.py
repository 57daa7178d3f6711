"""The game interface. A game imports from here, and from nowhere else in Turnpost."""

from service.engine.cards import ACE, PACK, PACK_NAMES, PACK_SPELLINGS
from service.engine.commands import CLOCK, Ask, Command, Move, Note, Play, ask, ask_each
from service.engine.dealer import BANK, DEALER, DECK, EVERYONE, Dealer
from service.engine.dice import Dice
from service.engine.game import Game, Option, Routine, switch, whole_number
from service.engine.refusals import Refusal
from service.engine.slots import FILLERS, NUMBER_WORDS, Choice, Groups, Many, Number, Numbered, Text
from service.engine.words import Line, Vocabulary, counted, listing

__all__ = [
    "ACE",
    "BANK",
    "CLOCK",
    "DEALER",
    "DECK",
    "EVERYONE",
    "FILLERS",
    "NUMBER_WORDS",
    "PACK",
    "PACK_NAMES",
    "PACK_SPELLINGS",
    "Ask",
    "Choice",
    "Command",
    "Dealer",
    "Dice",
    "Game",
    "Groups",
    "Line",
    "Many",
    "Move",
    "Note",
    "Number",
    "Numbered",
    "Option",
    "Play",
    "Refusal",
    "Routine",
    "Text",
    "Vocabulary",
    "ask",
    "ask_each",
    "counted",
    "listing",
    "switch",
    "whole_number",
]
