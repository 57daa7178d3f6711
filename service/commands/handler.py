"""Handle a row from a seated player."""

from service.commands import forum_mail, game_mail
from service.commands.executor import CommandExecutor
from service.deadlines.timeouts import note_activity
from service.inbox.channel import channel_of
from service.inbox.pipeline import Handler
from service.notify.vacancies import announce_vacancy
from service.store.models import Inbox, Seat
from service.tables.locked_table import LockedTable
from service.tables.outcome import Outcome


class PlayerHandler(Handler):
    holds_unknown_senders = True

    def __init__(self, locked: LockedTable, seat: Seat, row: Inbox) -> None:
        self._locked, self._seat, self._row, self._nonce = locked, seat, row, seat.nonce
        self.sees_quotes = locked.match.game.capabilities.reads_prose
        self._reader = forum_mail.READER if self.sees_quotes else game_mail.READER
        self.max_sentences = self._reader.max_sentences

    def execute(self) -> Outcome:
        locked, seat, row = self._locked, self._seat, self._row
        executor = CommandExecutor(locked, seat, row)
        was_playing = seat.name in locked.match.dealer.contenders
        read = self._reader.message if channel_of(row).free_text else self._reader.command
        locked.log.inbox_id = row.id
        outcome = read(executor)
        locked.log.inbox_id, outcome.moved = None, executor.moved
        if was_playing and seat.name not in locked.match.dealer.contenders:
            announce_vacancy(locked, seat)
        if outcome.moved:
            seat.misses = 0
        if outcome.understood and not row.errand:
            note_activity(locked)
        return outcome

    def answer(self, outcome: Outcome) -> None:
        """It goes out with the new position, unless the seat has just changed hands."""
        answered_elsewhere = self._row.relayed and outcome.result == "applied"
        if self._seat.nonce == self._nonce and not answered_elsewhere:
            self._locked.answering = self._row
