"""What the clock does: remind, play defaults, and hand silent seats to bots."""

from datetime import datetime

from service import clock
from service.engine import CLOCK, EVERYONE
from service.engine.commands import Question
from service.store.models import OpenQuestion, Seat
from service.tables.agreements import carry_on
from service.tables.fairness import make_amends
from service.tables.orders import default_move
from service.tables.pauses import start_clock, stop_clock
from service.tables.sitting import Sitting
from service.tables.vacancies import announce_vacancy

_ASLEEP = "Nobody is answering, so the table sleeps until someone does."


def keep_time(sitting: Sitting, until: datetime, *, stirred: bool) -> bool:
    """Play the default of each question whose time was up by then, earliest first.

    `stirred` says that something has happened which may call for an extension.
    Returns False if the sitting has run out of time with some still to play.
    """
    if sitting.table.status != "playing":
        return True
    deadlines, played = sitting.deadlines, False
    if stirred or any(_needs_a_look(sitting, row, due) for row, due in deadlines.running()):
        make_amends(sitting)
    while sitting.table.status == "playing" and (late := _late(sitting, until)):
        due, question = min(late, key=lambda pair: pair[0])
        if (played and sitting.is_out_of_time) or _may_yet_be_answered(sitting, due, until):
            return False
        move = default_move(sitting.match, sitting.seats.get(question.ask.seat), question)
        sitting.play(move, "clock", {"due": clock.stamp(due)})
        _count_the_miss(sitting, question.ask.seat)
        carry_on(sitting)
        played = True
    return True


def _may_yet_be_answered(sitting: Sitting, due: datetime, until: datetime) -> bool:
    """On SQLite, a move that came in time may still be waiting for the lock that we hold."""
    return sitting.site.intake.complete_until(until) < sitting.deadlines.expiry(due)


def _needs_a_look(sitting: Sitting, row: OpenQuestion, due: datetime) -> bool:
    """A hold puts off `wake_at` but is not stored, so a sitting before then must find it again."""
    times = (row.wake_at, sitting.deadlines.reminder_time(row), sitting.deadlines.expiry(due))
    return any(time and time <= sitting.now for time in times)


def _late(sitting: Sitting, until: datetime) -> list[tuple[datetime, Question]]:
    deadlines, late = sitting.deadlines, []
    for question in sitting.match.questions:
        place = (question.ask.seat, question.key)
        due = deadlines.rows[place].due
        if due and deadlines.expiry(due) <= until and place not in deadlines.held:
            late.append((due, question))
    return late


def remind(sitting: Sitting) -> None:
    deadlines = sitting.deadlines
    for row, due in deadlines.running() if sitting.table.status == "playing" else ():
        time = deadlines.reminder_time(row)
        if time and time <= sitting.now and (row.seat, row.key) not in deadlines.held:
            row.reminded = True
            if sitting.now < deadlines.expiry(due):
                (question,) = [q for q in sitting.match.questions_for(row.seat) if q.key == row.key]
                present = [s for s in question.ask.reminds if deadlines.back_at(s) == sitting.now]
                sitting.reminded.update([row.seat, *present])


def _count_the_miss(sitting: Sitting, name: str) -> None:
    table, limit = sitting.table, sitting.deadlines.pace.misses
    seat = sitting.seats.get(name)
    if seat:
        seat.late += 1
        seat.misses += 1
    people = sitting.people()
    # A timer passes for everyone at once.
    table.unanswered += len(people) if name == CLOCK else 1
    if not limit or not people or sitting.match.result or sitting.match.is_forum:
        return
    gone = seat if seat in people and seat and seat.misses >= limit else None
    if table.unanswered >= limit * len(people) or (gone and people == [gone]):
        stop_clock(sitting, "dormant", _ASLEEP)
    elif gone:
        _hand_to_a_bot(sitting, gone)


def _hand_to_a_bot(sitting: Sitting, seat: Seat) -> None:
    sitting.match.mind(seat.name)
    tell = sitting.match.dealer.tell
    tell(
        f"A bot minds the seat of {seat.name}, who has missed {seat.misses} in a row.", to=EVERYONE
    )
    tell('Reply "back" to take it again, or "substitute ADDRESS" to pass it on.', to=seat.name)
    sitting.host("mind", {"seat": seat.name})
    sitting.last_words.add(seat.name)
    announce_vacancy(sitting, seat)


def note_sign_of_life(sitting: Sitting) -> None:
    """A player has sent a command. That wakes a sleeping table, if a person is left to play."""
    table, people = sitting.table, sitting.people()
    table.unanswered = 0
    if table.status == "dormant" and people:
        for seat in people:
            seat.misses = 0
        start_clock(sitting, "The table is awake again.")
    elif table.status == "playing" and not people and sitting.match.dealer.books.minded:
        stop_clock(sitting, "dormant", _ASLEEP)
