"""One use of a table command, and what such commands have in common."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime

from service.audit.chain import DESK
from service.engine import EVERYONE, Choice, Move, Refusal, Vocabulary
from service.inbox.channel import speaks_for_account
from service.inbox.fan_out import fan_out, live_seats
from service.store.models import Inbox, Player, Seat
from service.tables.locked_table import LockedTable
from service.tables.unconfirmed import Change, note_unconfirmed, what_waits

HERE = Choice(
    "here",
    ["here"],
    Vocabulary({"here": ["this table", "for this table", "only here"]}),
    optional=True,
)


def reach(*, whole_account: bool) -> str:
    """For the help of a command that goes on to the player's other tables."""
    if whole_account:
        return "at all your tables"
    return "at this table, and at any others once you confirm it by mail"


class Unsure(Refusal):
    """An action raises it to put other wordings of its command to the sender."""

    def __init__(self, reason: str, readings: Sequence[str]) -> None:
        super().__init__(reason)
        self.readings = list(readings)


@dataclass
class CommandContext:
    locked: LockedTable
    seat: Seat
    row: Inbox
    move: Move
    typed: str
    # Sentences for the sender's answer: what has happened, and what has yet to.
    done: list[str] = field(default_factory=list)
    waiting: list[str] = field(default_factory=list)
    # The player's other seats, if the command has been passed on to them.
    passed_on_to: Sequence[Seat] = ()

    def tell(self, text: str, *, urgent: bool = False) -> None:
        """To everyone if the command is public, else to its sender."""
        audience = EVERYONE if self.move.command.public else self.seat.name
        self.locked.match.dealer.tell(text, to=audience, urgent=urgent)

    def log(self, **detail: object) -> None:
        self.locked.log.append(
            self.move.text,
            {"by": self.row.via, **detail},
            actor=self.seat.name,
            via=DESK,
            readers=[EVERYONE if self.move.command.public else self.seat.name],
        )
        self.locked.store_effects(spare=self.seat.name)

    @property
    def is_from_the_player(self) -> bool:
        """Whether it is known to be, and not merely from someone who has the seat's link."""
        return speaks_for_account(self.row) or self.row.signed_in

    def apply_to_all_tables(self, name: str, lapses_at: datetime | None = None) -> Player | None:
        """Unless it said "here", pass the command on to the player's other tables.

        Returns the player if the whole account may be changed. A link acts for its seat alone,
        so through a link the rest waits for a confirmation at the player's address. The page
        meanwhile calls it by `name`.
        """
        locked, row, text = self.locked, self.row, self.move.text
        topic = self.move.command.topic or self.move.verb
        if row.relayed:
            note_unconfirmed(self.seat, topic, None)
        # What everyone sees at two tables at once would tie an alias to a name.
        if self.move["here"] or (locked.table.anonymous and self.move.command.public):
            return None
        session = locked.session
        player = session.get_one(Player, self.seat.player_id)
        others = [seat for seat in live_seats(session, player) if seat.id != self.seat.id]
        note_unconfirmed(self.seat, topic, None)
        if self.is_from_the_player:
            fan_out(session, others, f"{text} here", row.via, "relayed", row.received_at)
            self.passed_on_to = others
            return player
        if others:
            fan_out(session, [self.seat], text, row.via, "unconfirmed", row.received_at)
            change = Change(command=text, name=name, lapses_at=lapses_at)
            note_unconfirmed(self.seat, topic, change)
            self.waiting.append(what_waits([change]))
        return None

    def say_if_passed_on(self) -> None:
        if self.passed_on_to:
            self.done.append("It has been passed on to your other tables.")
