"""Check public rolls. Each reveals a secret that the log committed to before it was asked for."""

import hashlib

from service.audit.logfile import Hex, Strict
from service.engine.dice import faces_of
from service.inputs.validation import validate

# The key, in the detail of the entry "start", of the commitment to the first roll.
FIRST = "roll_commitment"
# The host's entry for rolls that no public move has made. It follows the entry that made them.
ENTRY = "roll"
_MOST_DICE = 1000


class _Roll(Strict):
    sides: int
    faces: list[int]
    secret: Hex
    next_commitment: Hex


class _Rolled(Strict):
    rolls: list[_Roll]


def check_rolls(detail: dict[str, object], commitment: str) -> str:
    """Returns the commitment that stands after this entry. Raises ValueError.

    Release 0.1.0 committed to a first roll only in a forum, so elsewhere there may be none yet.
    """
    for roll in validate(_Rolled, {"rolls": detail.get("rolls", [])}).rolls:
        secret = bytes.fromhex(roll.secret)
        if commitment and hashlib.sha256(secret).hexdigest() != commitment:
            raise ValueError("its roll's secret is not the one that was committed to.")
        count = min(len(roll.faces), _MOST_DICE)
        if faces_of(secret, count, roll.sides) != roll.faces:
            raise ValueError("its dice are not those that its roll's secret gives.")
        commitment = roll.next_commitment
    return commitment
