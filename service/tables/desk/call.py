"""One use of a desk command, and what such commands have in common."""

from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass

from sqlmodel import select

from service.audit.chain import DESK
from service.engine import EVERYONE, Choice, Line, Move, Text, Vocabulary
from service.store.bulk import insert_if_new
from service.store.models import Inbox, Player, Seat, Table
from service.tables.loading import IN_PLAY
from service.tables.sitting import Sitting
from service.tables.submit import fingerprint

# The sender of a request that came through a link, and that waits for the player's "yes".
BY_LINK = "link"
HERE = Choice(
    "here",
    ["here"],
    Vocabulary({"here": ["this table", "for this table", "only here"]}),
    optional=True,
)


@dataclass(frozen=True)
class AddressSlot(Text):
    """It stays out of the log. Text with no address in it is chat."""

    _: KW_ONLY
    private: bool = True
    most: int = 400

    def spans(self, line: Line, at: int) -> Iterator[tuple[int, str]]:
        return (span for span in super().spans(line, at) if "@" in span[1])


@dataclass(frozen=True)
class Call:
    sitting: Sitting
    seat: Seat
    row: Inbox
    move: Move

    def tell(self, text: str, *, urgent: bool = False) -> None:
        """To everyone if the command is public, else to its sender."""
        audience = EVERYONE if self.move.command.public else self.seat.name
        self.sitting.match.dealer.tell(text, to=audience, urgent=urgent)

    def log(self, **detail: object) -> None:
        self.sitting.log.append(
            self.move.text,
            {"by": self.row.via, **detail},
            actor=self.seat.name,
            via=DESK,
            readers=[EVERYONE if self.move.command.public else self.seat.name],
        )
        self.sitting.settle(spare=self.seat.name)

    def spread(self) -> Player | None:
        """Unless it said "here", pass the command on to the player's other tables.

        Returns the player if the whole account may be changed. A link acts for its seat alone,
        so through a link the rest waits for a confirmation at the player's address.
        """
        if self.move["here"]:
            return None
        session, seat = self.sitting.session, self.seat
        player = session.get_one(Player, seat.player_id)
        live = (
            select(Seat)
            .join(Table)
            .where(Seat.player_id == player.id, Seat.standing == "seated", IN_PLAY)
        )
        others = session.exec(live.where(Seat.id != seat.id)).all()
        if self.row.via == "mail":
            for other in others:
                self._pass_on(other, f"{self.move.text} here", player.email, relayed=True)
            return player
        if others:
            self._pass_on(seat, self.move.text, BY_LINK, relayed=False)
        return None

    def _pass_on(self, seat: Seat, text: str, sender: str, *, relayed: bool) -> None:
        row = Inbox(
            table_id=seat.table_id,
            seat_id=seat.id,
            fingerprint=fingerprint("passed on", self.row.id, text),
            received_at=self.row.received_at,
            via="mail",
            text=text,
            sender=sender,
            relayed=relayed,
        )
        insert_if_new(self.sitting.session, row)
        self.sitting.passed_on = True
