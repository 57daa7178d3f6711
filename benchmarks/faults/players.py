"""Players who answer each turn mail at once: by reply, or through the link in it."""

import base64
import itertools
import random
import re
import threading
import time
from collections import deque
from functools import partial

from benchmarks.faults.record import Sent, Turn

# Each seat's name says how it plays.
SEATS = {"north": "mail", "east": "link", "south": "mail", "west": "link"}
_LATE_COPY = 1.5


class Players:
    def __init__(self, record, ways_in, seed):
        self._record, self._ways_in, self._seed = record, ways_in, seed
        self._answered, self._numbers = set(), itertools.count()
        self._busy = set()
        # What befalls the next moves on their way: "double" or "reorder".
        self.upcoming = deque()

    def read(self, mail):
        """A reply address names the questions that were open, so each is answered once."""
        asks = mail.seat in SEATS and re.search("YOUR MOVE|IF YOU WISH", mail.text)
        # Its first eight bytes are the seat and the mark. The rest differs from mail to mail.
        questions = asks and base64.b32decode(mail.reply_to.partition("+")[2][:32].upper())[:8]
        if not asks or questions in self._answered:
            return
        self._answered.add(questions)
        turn = Turn(mail.table, mail.seat, time.time(), "YOUR MOVE" in mail.text)
        self._record.turns.append(turn)
        if turn.at < self._record.stopped_at:
            dice = random.Random(f"{self._seed} {len(self._answered)}")
            play = self._by_mail if SEATS[mail.seat] == "mail" else self._by_link
            self._meanwhile(partial(play, turn, mail, dice))

    def are_idle(self):
        return not self._busy

    def _by_mail(self, turn, mail, dice):
        owed, _, market = mail.text.partition("IF YOU WISH")
        # Pooker's market may come before or after a question that is owed.
        market, _, more = market.partition("YOUR MOVE")
        deliver = partial(self._ways_in.reply, mail=mail)
        if turn.owed:
            self._answer(turn, _offered(owed + more), dice, deliver)
        for move in _trades(_offered(market), dice):
            self._send(turn, move, deliver)

    def _by_link(self, turn, mail, dice):
        path = mail.find(r"http\S+(/s/\S+)")
        for ask in self._ways_in.look(turn, path):
            deliver = partial(self._ways_in.post, path=path, key=ask["key"])
            if ask["default"]:
                self._answer(turn, ask["examples"], dice, deliver)
            else:
                for move in _trades(ask["examples"], dice):
                    self._send(turn, move, deliver)

    def _answer(self, turn, moves, dice, deliver):
        try:
            mishap = self.upcoming.popleft()
        except IndexError:
            self._send(turn, dice.choice(moves), deliver)
            return
        self._record.count(f"moves_{mishap}")
        first = self._write(turn, dice.choice(moves))
        if mishap == "double":
            # One copy races the original, and one comes when the game has moved on.
            self._meanwhile(partial(deliver, first))
            self._meanwhile(partial(deliver, first), after=_LATE_COPY)
            deliver(first)
        else:
            # The player writes again, and the second answer overtakes the first.
            first.rival = self._send(turn, dice.choice(moves), deliver).id
            self._meanwhile(partial(deliver, first), after=dice.uniform(0, _LATE_COPY))

    def _write(self, turn, move):
        sent = Sent(f"<{next(self._numbers)}@example.org>", SEATS[turn.seat], turn, move)
        self._record.sent.append(sent)
        return sent

    def _send(self, turn, move, deliver):
        sent = self._write(turn, move)
        deliver(sent)
        return sent

    def _meanwhile(self, job, after=0):
        """A thread each, so that a player who is kept waiting makes no other player late."""

        def run():
            try:
                time.sleep(after)
                job()
            except Exception as error:
                self._record.troubles.append(f"A player could not go on: {error!r}")
            finally:
                self._busy.discard(thread)

        thread = threading.Thread(target=run, daemon=True)
        self._busy.add(thread)
        thread.start()


def _offered(text):
    """A mail gives examples, except of commands that are plain words."""
    return re.findall(r"For example: (.+)", text) + re.findall(r'Reply "([a-z ]+)":', text)


def _trades(moves, dice):
    """In Pooker's market: perhaps one piece of business, and then let the round end."""
    business = [move for move in moves if move != "ready"]
    chosen = [dice.choice(business)] if business and dice.random() < 0.5 else []
    return chosen + ["ready"] * ("ready" in moves)
