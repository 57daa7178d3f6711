"""Where a lobby stands: who has a seat, who is awaited, and what keeps it from being dealt."""

import json
from dataclasses import dataclass

from sqlmodel import Session

from service.engine import Refusal, counted
from service.engine.game import AnyGame
from service.games import find_game
from service.lobby.plans import rematch_of
from service.notify.invitations import roles_at
from service.store.models import Seat, Standing, Table, TableStatus
from service.tables.loading import seats_at
from service.tables.seat_names import spoken


@dataclass(frozen=True)
class Gathering:
    table: Table
    game: AnyGame
    # Whatever their standing.
    seats: list[Seat]
    # For a rematch that is called off: the one set up since, which keeps it from coming back.
    replaced_by: str | None

    @classmethod
    def at(cls, session: Session, table: Table) -> "Gathering":
        seats = list(seats_at(session, table, seated_only=False).values())
        is_off = table.status == TableStatus.CANCELLED
        other = rematch_of(session, table.rematch_of) if is_off and table.rematch_of else None
        return cls(table, find_game(table.game, table.version), seats, other.id if other else None)

    def standing(self, *standings: Standing) -> list[Seat]:
        return [seat for seat in self.seats if seat.standing in standings]

    @property
    def listed(self) -> list[Seat]:
        """Those who have a seat, are invited, or have said no."""
        return [seat for seat in self.seats if (seat.expected or seat.has_left) and seat.holds_name]

    @property
    def applicants(self) -> list[str]:
        """The names asked for through the join link, each once, that nobody has taken since."""
        asked = {spoken(seat.own_name): seat.own_name for seat in self.standing(Standing.APPLIED)}
        taken = {spoken(seat.name) for seat in self.listed}
        return [name for key, name in asked.items() if key not in taken]

    @property
    def places(self) -> int:
        """How many will play, if all accept and the free seats are taken."""
        return sum(seat.expected for seat in self.seats) + self.table.open_seats

    @property
    def vacant_roles(self) -> dict[str, str]:
        """Each name that an option such as "referee" needs and nobody is invited under."""
        expected = {seat.name for seat in self.seats if seat.expected}
        return {name: role for name, role in roles_at(self.table).items() if name not in expected}

    @property
    def awaits_nobody(self) -> bool:
        return not (self.table.open_seats or self.standing(Standing.INVITED))

    def why_not_now(self) -> str | None:
        """Why it can't be dealt to those who have a seat."""
        seated = self.standing(Standing.SEATED)
        try:
            self.game.settle_options([seat.name for seat in seated], json.loads(self.table.options))
        except Refusal as refusal:
            return str(refusal)
        return None if any(seat.player_id for seat in seated) else "Only bots have a seat."

    def why_stuck(self) -> str | None:
        """What no guest's answer will mend."""
        for role in self.vacant_roles.values():
            return f"It can't start without a {role}."
        if (short := self.game.min_players - self.places) > 0:
            return f"It is {counted(short, 'player')} short."
        return self.why_not_now() if self.awaits_nobody else None

    def is_dealt_if_declined(self, seat: Seat) -> bool:
        awaited = [other.id for other in self.standing(Standing.INVITED)]
        is_last = awaited == [seat.id] and not self.table.open_seats
        return is_last and not self.table.has_started and not self.why_not_now()

    def outlook(self) -> str:
        """For the organiser, after something has changed."""
        if stuck := self.why_stuck():
            return f"{stuck} You can invite someone, or call it off."
        if self.awaits_nobody:
            return "Nobody else is awaited, so the game starts when you deal."
        invited, free = len(self.standing(Standing.INVITED)), self.table.open_seats
        waits = [counted(invited, "answer")] * bool(invited)
        waits += [f"{counted(free, 'free seat')} to be taken through its join link"] * bool(free)
        return f"The table waits for {', and for '.join(waits)}."
