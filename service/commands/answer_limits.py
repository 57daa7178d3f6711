"""How much one mail or post may ask for. A few words can call up a whole ruleset."""

from datetime import timedelta

from service.clock import Rate
from service.engine import Move, Refusal
from service.store.models import Seat
from service.tables.locked_table import LockedTable

MAX_ANSWERS = 20
# In all its answers. The largest ruleset that can be moved in fits.
MAX_CHARACTERS = 1_200_000
LARGE = 100_000
_LARGE_ANSWERS = Rate(20, timedelta(days=1))
_CUT = f"\n\n(The answer is cut short here, at {MAX_CHARACTERS:,} characters. Your page has more.)"


class Answers:
    """Those given to one mail or post."""

    def __init__(self, locked: LockedTable, seat: Seat) -> None:
        self._locked, self._seat = locked, seat
        # Each inquiry, and the log's last entry when it was answered.
        self._given: set[tuple[str, int]] = set()
        self._room = MAX_CHARACTERS

    def answer(self, move: Move) -> str:
        assert move.command.answer
        locked, is_first = self._locked, not self._given
        if (asked := (move.text, locked.table.last_seq)) in self._given:
            raise Refusal("You have asked that above.")
        if len(self._given) == MAX_ANSWERS:
            raise Refusal(f"A mail gets {MAX_ANSWERS} answers at most. Ask in another.")
        self._given.add(asked)
        text = move.command.answer(**move.values)
        if len(text) > self._room and not is_first:
            raise Refusal("Its answer does not fit in this mail. Ask in another.")
        cap = {f"large answer:{self._seat.id}": _LARGE_ANSWERS}
        if len(text) > LARGE and not locked.site.allows(locked.session, cap):
            raise Refusal(
                f"You have had {_LARGE_ANSWERS.most} answers of this length in a day. "
                "Ask for less, or use your page."
            )
        self._room -= len(text)
        return text if self._room >= 0 else text[:MAX_CHARACTERS] + _CUT
