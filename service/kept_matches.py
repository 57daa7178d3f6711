"""Games that a process has just played or shown, kept in memory to save loading them again."""

import threading

from service.engine.match import Match

# In characters of their checkpoints. A game in memory takes some tens of times as much.
_ROOM = 300_000


def _size_of(match: Match) -> int:
    """One huge game is kept too, beside some small ones. It is mostly text, and dearest to load."""
    return min(len(match.checkpoint), _ROOM * 2 // 3)


class KeptMatches:
    """A game is kept under the hash of its last entry, and so is never taken for another.

    Whoever takes one has it alone, and may change it. Any other thread meanwhile loads its own.
    """

    def __init__(self) -> None:
        self._kept: dict[str, tuple[str, Match]] = {}
        self._size = 0
        self._lock = threading.RLock()

    def take(self, table_id: str, last_hash: str) -> Match | None:
        kept_at, match = self.take_any(table_id)
        return match if kept_at == last_hash else None

    def take_any(self, table_id: str) -> tuple[str, Match | None]:
        """With the hash of its last entry, which the table's log may have passed, or lost."""
        with self._lock:
            kept_at, match = self._kept.pop(table_id, ("", None))
            self._size -= _size_of(match) if match else 0
        return kept_at, match

    def give_back(self, borrowed: dict[str, tuple[str, Match]]) -> None:
        """Except where a move has meanwhile kept a later one."""
        with self._lock:
            self.keep({table: one for table, one in borrowed.items() if table not in self._kept})

    def keep(self, matches: dict[str, tuple[str, Match]]) -> None:
        """By table. Call it only once their entries are committed."""
        with self._lock:
            for table_id, (last_hash, match) in matches.items():
                self.take_any(table_id)
                self._kept[table_id] = last_hash, match
                self._size += _size_of(match)
            while self._size > _ROOM:
                self.take_any(next(iter(self._kept)))
