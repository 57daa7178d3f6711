"""Remind a paused table that its pause is to end, and end it."""

from service import clock
from service.notify.queue import Notice, tell_moderators
from service.tables.locked_table import LockedTable
from service.tables.pauses import reminder_time, start_clock
from service.tables.position import zone_of

_GOES_ON = "Deadlines then go on from where they stopped."


def end_pause_if_due(locked: LockedTable) -> None:
    if (end := locked.table.pause_until) and end <= locked.now:
        start_clock(locked, "The pause is over: it has reached its end.")


def remind_of_pause_end(locked: LockedTable) -> None:
    table, now = locked.table, locked.now
    end, wake_at = table.pause_until, table.pause_wake_at
    if not (end and wake_at and wake_at <= now):
        return
    # The upgrade has the players of an endless pause told at once, long before the reminder.
    table.pause_wake_at = reminder_time(now, end) if (end - wake_at).days > 1 else end
    prolong = 'To prolong it, everyone must send "pause" and a length, such as "pause 1 week".'
    if locked.match.game.capabilities.governs_itself:
        prolong = "A moderator can prolong it."
    for seat in (seat for seat in locked.people() if seat.notify != "off"):
        ends = f"The pause ends by itself on {clock.in_words(end, zone_of(table, seat))}."
        locked.prefaces[seat.name] = f"{ends} {_GOES_ON} {prolong}"
        locked.reminded.add(seat.name)
    text = (
        f"The pause ends by itself on {clock.in_words(end, zone_of(table, None))}. {_GOES_ON} "
        'To prolong it, reply "pause 1 week because" and a reason.'
    )
    notice = Notice(subject=f"Table {table.id}: the pause is to end", text=text)
    tell_moderators(locked.site, locked.session, table.id, notice)
