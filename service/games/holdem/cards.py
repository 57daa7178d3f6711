"""The pack with its two jokers, the roles that its face cards stand for, and where cards lie."""

from service.engine import PACK, PACK_SPELLINGS, Vocabulary

JOKER = "joker"
COPIES = {JOKER: 2} | dict.fromkeys(PACK, 1)
CARDS = list(COPIES)
CARD_NAMES = Vocabulary({JOKER: ["jokers"], **PACK_SPELLINGS})

HAWK, DOVE, MODERATE, COMMUNIST = "Hawk", "Dove", "Moderate", "Communist"
_FACES = {"K": HAWK, "Q": DOVE, "J": MODERATE}
ROLES = {JOKER: COMMUNIST} | {card: _FACES[card[0]] for card in PACK if card[0] in _FACES}

BOARD = "table:board"
DISCARDS = "table:discards"


def role_account(seat: str) -> str:
    return f"{seat}:role"
