"""Turn away a link that is posted to without end, before anything more of it is stored.

Each process counts for itself, since a count in the database would cost every move a write.
"""

import threading
from collections import Counter

from werkzeug.exceptions import TooManyRequests

from service import clock

# Moves in the game are not counted: the game itself bounds how many there can be.
MOST_A_MINUTE = 300

# A seat's id and nonce. Posts to a link that has been replaced must not shut out the new one.
Link = tuple[int, str]


class Floodgate:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._minute = 0
        self._posts: Counter[Link] = Counter()

    def admit(self, link: Link) -> None:
        minute, second = divmod(int(clock.now().timestamp()), 60)
        with self._lock:
            if minute != self._minute:
                self._minute, self._posts = minute, Counter()
            if self._posts[link] < MOST_A_MINUTE:
                self._posts[link] += 1
                return
        raise TooManyRequests(
            f"This link has had {MOST_A_MINUTE} posts in a minute that made no move. "
            "This one was not stored. Send it again in a minute.",
            retry_after=60 - second,
        )

    def pardon(self, link: Link) -> None:
        """The post has turned out to be a move."""
        with self._lock:
            self._posts[link] = max(self._posts[link] - 1, 0)
