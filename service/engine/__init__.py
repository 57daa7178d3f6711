"""The game interface. A game imports from here, and from nowhere else in Turnpost."""

from service.engine.cards import ACE, PACK, PACK_NAMES, PACK_SPELLINGS
from service.engine.commands import CLOCK, Ask, Command, Move, Note, Play, ask, ask_each
from service.engine.dealer import BANK, DEALER, DECK, EVERYONE, ROLLS, Dealer, Paper
from service.engine.dice import Dice
from service.engine.forum import Archive, Forum, Lookup, Said
from service.engine.game import Game, Option, Routine, Upload, switch, whole_number
from service.engine.refusals import Refusal
from service.engine.slots import (
    FILLERS,
    NUMBER_WORDS,
    Choice,
    Groups,
    Many,
    Number,
    Numbered,
    Passage,
    Text,
)
from service.engine.words import Line, Vocabulary, barred_lines, counted, excerpt, listing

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
    "ROLLS",
    "Archive",
    "Ask",
    "Choice",
    "Command",
    "Dealer",
    "Dice",
    "Forum",
    "Game",
    "Groups",
    "Line",
    "Lookup",
    "Many",
    "Move",
    "Note",
    "Number",
    "Numbered",
    "Option",
    "Paper",
    "Passage",
    "Play",
    "Refusal",
    "Routine",
    "Said",
    "Text",
    "Upload",
    "Vocabulary",
    "ask",
    "ask_each",
    "barred_lines",
    "counted",
    "excerpt",
    "listing",
    "switch",
    "whole_number",
]
