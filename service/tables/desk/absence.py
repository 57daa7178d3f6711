"""`away` and `back`. A player's clock does not run while they are away."""

from datetime import datetime, timedelta

from service import clock
from service.engine import CLOCK, EVERYONE, Command, Refusal
from service.engine.durations import describe_duration
from service.store.models import Player, Seat
from service.tables.desk.call import HERE, Call
from service.tables.desk.dates import Absence, Until
from service.tables.desk.membership import take_in
from service.tables.sitting import Sitting

# So that leaving and returning at once can't win time at a table with a fixed hour.
_LEAST_CHARGE = timedelta(days=1)


def commands(zone: str, now: datetime) -> list[Command]:
    when = Until("when", now, zone)
    return [
        Command(
            "away",
            'Stop your clock at all your tables: "until 3 Jan" or "10 days".',
            [when, HERE],
            public=True,
            action=_leave,
        ),
        Command(
            "back",
            "End an absence, or take your seat back from a bot.",
            [HERE],
            aliases=("im back", "am back"),
            public=True,
            action=_return,
        ),
    ]


def set_absence(sitting: Sitting, seat: Seat, end: datetime) -> datetime:
    """Returns when the absence ends here, which is sooner if the table's allowance is short."""
    deadlines, now = sitting.deadlines, sitting.now
    before = {name: deadlines.back_at(name) for name in (seat.name, CLOCK)}
    booked = before[seat.name] - now
    used = timedelta(seconds=seat.away_used_seconds) - booked
    length = max(min(end - now, deadlines.pace.away_allowance - used), timedelta())
    # An absence that is cut short gives back all but a day of what is left of it.
    used += min(max(booked - length, timedelta()), _LEAST_CHARGE)
    seat.away_until = now + length if length else None
    seat.away_used_seconds = round((used + length).total_seconds())
    for row, due in deadlines.running():
        if row.seat in before and (change := deadlines.back_at(row.seat) - before[row.seat]):
            deadlines.move(row, change)
            # Rounding up to a fixed hour is time away too.
            seat.away_used_seconds += round(((row.due or due) - due - change).total_seconds())
            if row.seat == CLOCK and change < timedelta():
                _warn_everyone(sitting)
    return now + length


def _warn_everyone(sitting: Sitting) -> None:
    """A timer has come forward, so all who may act are asked afresh."""
    sitting.deadlines.fresh.update(sitting.deadlines.rows)


def bring_absence(sitting: Sitting, seat: Seat) -> None:
    """For a player who takes a seat while they are away."""
    player = sitting.session.get(Player, seat.player_id or 0)
    if (
        player
        and player.away_until
        and (end := set_absence(sitting, seat, player.away_until)) > sitting.now
    ):
        length = describe_duration(end - sitting.now)
        sitting.match.dealer.tell(f"{seat.name} is away for {length}.", to=EVERYONE)
        sitting.host("away", {"seat": seat.name, "until": clock.stamp(end)})


def _leave(call: Call, when: Absence, here: str | None) -> None:
    sitting, seat = call.sitting, call.seat
    if player := call.spread():
        player.away_until = when.end
    if seat not in sitting.people():
        # No clock runs for a seat that a bot minds.
        return
    end = set_absence(sitting, seat, when.end)
    if end <= sitting.now:
        raise Refusal("You have no time away left at this table, so its clock still runs.")
    call.tell(f"{seat.name} is away for {describe_duration(end - sitting.now)}.")
    if end < when.end:
        short = "That uses up your time away at this table, and its clock runs again after it."
        sitting.match.dealer.tell(short, to=seat.name)
        sitting.alerted.add(seat.name)
    call.log()


def _return(call: Call, here: str | None) -> None:
    sitting, seat = call.sitting, call.seat
    if player := call.spread():
        player.away_until = None
    dealer = sitting.match.dealer
    # Someone who is back from a holiday, and says so at another table, has not asked to rejoin.
    if sitting.match.is_forum and seat.name not in dealer.contenders and not here:
        if seat.muted:
            raise Refusal("The moderator has removed or muted you, so you can't join again.")
        take_in(sitting, seat)
    minded = seat.name in dealer.books.minded and seat.name in dealer.contenders
    if not minded and sitting.deadlines.back_at(seat.name) == sitting.now:
        # Nothing needs doing here, though it may at the player's other tables.
        return
    set_absence(sitting, seat, sitting.now)
    call.tell(f"{seat.name} is back.")
    call.log()
    if minded:
        seat.misses = 0
        sitting.match.reseat(seat.name)
        sitting.host("reseat", {"seat": seat.name})
