"""One transaction at a locked table. Every change to a game is made through a Sitting."""

from collections.abc import Iterable, Mapping
from datetime import datetime, timedelta
from typing import Any

from service import clock
from service.audit.replay import Closing
from service.engine import EVERYONE, Move
from service.engine.bots import bot_moves
from service.engine.commands import Question
from service.engine.match import Match
from service.store.models import OpenQuestion
from service.tables.loading import open_questions
from service.tables.log import Log

# Bots move in the transaction that woke them. This bounds how long they hold the lock.
MAX_BOT_MOVES = 200


class Sitting:
    def __init__(self, log: Log, match: Match) -> None:
        self.log = log
        self.session, self.table, self.seats, self.now = log.session, log.table, log.seats, log.now
        self.match = match
        self._rows = open_questions(self.session, self.table)
        self.dues = {place: row.due for place, row in self._rows.items()}
        # The seats that must hear at once of something that happened in this sitting.
        self.alerted: set[str] = set()

    def play(self, move: Move, via: str, detail: Mapping[str, Any] | None = None) -> None:
        self.match.apply(move)
        self.log.append(
            move.text,
            detail or {},
            actor=move.seat,
            via=via,
            key=move.key,
            readers=_readers(move),
            note=move.note,
        )
        # Nobody needs a mail to learn what they have just done themselves.
        self.settle(spare=move.seat if via == "link" and not move.question else None)

    def settle(self, spare: str | None = None) -> None:
        """Store all that follows from the latest entry."""
        effects = self.match.take_effects()
        self.log.record(effects)
        for event in (event for event in effects.events if event.urgent):
            audience = self.seats if EVERYONE in event.audience else event.audience
            self.alerted.update(name for name in audience if name != spare)
        if self.match.since == 0:
            self.table.checkpoint = self.match.checkpoint
            self.table.checkpoint_seq = self.table.last_seq
        self.dues = {(q.ask.seat, q.key): self._due(q) for q in self.match.questions}
        if self.match.result:
            self.table.status = "finished"
            closing = Closing(secret=self.table.secret, winners=self.match.result.winners)
            self.log.append("close", closing.model_dump())
            self.alerted.update(self.seats)

    def _due(self, question: Question) -> datetime | None:
        if not question.ask.default:
            return None
        allowed = question.ask.wait or timedelta(seconds=self.table.move_seconds)
        return self.dues.get((question.ask.seat, question.key)) or self.now + allowed

    def run_bots(self) -> None:
        self.table.resume_at = None
        for count, move in enumerate(bot_moves(self.match, self.table.last_seq)):
            if count == MAX_BOT_MOVES:
                # The next sweep goes on, so that bots with no end in sight leave room for others.
                self.table.resume_at = self.now
                return
            self.play(move, "bot")

    def expire(self, until: datetime) -> None:
        """Play the default of each question whose deadline had passed by then, earliest first."""
        while late := self._late(until):
            due, question = min(late, key=lambda pair: pair[0])
            self.play(self.match.default_move(question), "clock", {"due": clock.stamp(due)})
            self.run_bots()

    def _late(self, until: datetime) -> list[tuple[datetime, Question]]:
        dues = ((self.dues[q.ask.seat, q.key], q) for q in self.match.questions)
        return [(due, question) for due, question in dues if due and due <= until]

    def newly_asked(self) -> Iterable[str]:
        """The seats with a question that was not open, or not owed, before this sitting."""
        for place, due in self.dues.items():
            if place not in self._rows or (due and not self._rows[place].due):
                yield place[0]

    def save_questions(self) -> None:
        for place, row in self._rows.items():
            if place in self.dues:
                row.due = self.dues[place]
            else:
                self.session.delete(row)
        self.session.add_all(
            OpenQuestion(table_id=self.table.id, seat=seat, key=key, due=due)
            for (seat, key), due in self.dues.items()
            if (seat, key) not in self._rows
        )


def _readers(move: Move) -> list[str]:
    if move.command.public:
        return [EVERYONE]
    return [move.seat, move["name"]] if move.verb == "tell" else [move.seat]
