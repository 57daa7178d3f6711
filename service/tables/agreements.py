"""Carry out a pause, its end or a draw, once every person at the table has agreed to it."""

from datetime import timedelta

from service.tables.pauses import start_clock, stop_clock
from service.tables.sitting import Sitting

# Consent given in one position must not end the game in quite another, months later.
LASTS = timedelta(days=7)


def agreed(sitting: Sitting, wish: str) -> list[str]:
    current = [s for s in sitting.people() if s.consent_at and sitting.now - s.consent_at < LASTS]
    return [seat.name for seat in current if seat.consent == wish]


def forget_consent(sitting: Sitting) -> None:
    for seat in sitting.seats.values():
        seat.consent = seat.consent_at = None


def carry_on(sitting: Sitting) -> None:
    """All that follows by itself from any change: an agreement, then bots and standing orders.

    Whoever held out may have left, been removed, or timed out to a bot.
    """
    _act_on_consent(sitting)
    sitting.run_automatic_moves()


def _act_on_consent(sitting: Sitting) -> None:
    people, status = sitting.people(), sitting.table.status
    wish = people[0].consent if people and status not in ("finished", "halted") else None
    if not wish or len(agreed(sitting, wish)) < len(people):
        return
    forget_consent(sitting)
    if wish == "draw":
        sitting.match.agree_draw()
        sitting.host("draw", {})
    elif wish == "pause" and status != "paused":
        stop_clock(sitting, "paused", 'The table is paused, until everyone has sent "resume".')
    elif wish == "resume" and status == "paused":
        start_clock(sitting, "The pause is over.")
