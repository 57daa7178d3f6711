"""The machine's clock jumps ahead, and is set back. Time starts on 1 January 2027 at 12:00."""

from datetime import timedelta

import pytest
from sqlmodel import func, select, update

from service import clock
from service.deadlines import outages
from service.mail.outbound.send import send_due
from service.notify.channel import Unreachable
from service.store.models import Outbox, Table
from tests.support.stored import sql

SECOND, DAY = timedelta(seconds=1), timedelta(days=1)
pytestmark = pytest.mark.usefixtures("time")


def beat(room):
    for source in ("worker", "web", "smtp"):
        outages.beat(room.site, source)


def step(room, time, by):
    time.move_to(clock.now() + by)
    room.sweep()
    beat(room)
    room.sweep()


def due(room):
    return room.look(room.mover)["asks"][0]["due"]


def run_until(room, time, stamp):
    """With every process up all the while."""
    time.move_to(stamp)
    sql(room, "DELETE FROM pulse")
    room.sweep()


def test_a_table_made_after_the_clock_is_set_back_keeps_its_own_deadline(any_room, time):
    room = any_room
    beat(room)
    step(room, time, 3 * DAY)
    step(room, time, SECOND - 3 * DAY)
    room.start()
    run_until(room, time, "2027-01-03 12:00:01")
    assert [via for _, via, _ in room.moves()] == ["clock"]


@pytest.mark.parametrize("jump", [3 * DAY, 4000 * DAY])
def test_a_jump_times_nobody_out(room, time, turn, jump):
    beat(room)
    step(room, time, jump)
    step(room, time, -jump)
    assert room.moves() == []


def test_an_outage_soon_after_the_clock_is_set_back_is_still_noticed(room, time):
    beat(room)
    step(room, time, 3 * DAY)
    step(room, time, -3 * DAY)
    room.start(timing={"deadline": "1h"})
    step(room, time, timedelta(hours=2))
    assert (room.moves(), due(room)) == ([], "2027-01-01T15:00:00Z")


def test_what_was_left_undone_while_the_clock_was_ahead_is_done_at_once(room, time, no_waiting):
    room.configure(TURNPOST_SEND_RATE="3/hour")
    beat(room)
    step(room, time, 3 * DAY)
    room.start()
    mover, room.workers_are_up = room.mover, False
    room.move(mover)
    room.sweep()
    room.post(mover, "say hello")
    step(room, time, -3 * DAY)
    assert [via for _, via, _ in room.moves()] == ["link", "link"]
    assert [mail.kind for mail in room.mails_to(room.mover)[1:]] == ["turn", "update"]


def test_a_move_that_is_stamped_far_ahead_times_nobody_out(room, time, turn, no_waiting):
    room.workers_are_up = False
    time.tick(3 * DAY)
    room.post(room.bystander, "say hello")
    time.move_to("2027-01-01 12:00:01")
    room.sweep()
    assert [via for _, via, _ in room.moves()] == ["link"]


@pytest.mark.slow
def test_a_mail_from_an_unnoticed_jump_does_not_stand_for_a_later_one_that_is_stuck(any_room, time):
    room = any_room
    room.start()
    sql(room, "UPDATE outbox SET queued_at = '2027-01-31 12:00:00.000000'")
    with room.site.database.reading() as session:
        sent = session.exec(select(func.max(Outbox.id))).one()

    def relay_is_down(recipient, message):
        raise Unreachable("The relay is down")

    room.send = relay_is_down
    time.tick(SECOND)
    room.move(room.mover)
    run_until(room, time, "2027-01-04 12:00:00")
    with room.site.database.reading() as session:
        assert set(session.exec(select(Outbox.sent_at).where(Outbox.id > sent))) == {None}
    assert [via for _, via, _ in room.moves()] == ["link"]


@pytest.mark.slow
def test_a_mail_that_is_marked_just_as_the_clock_is_set_back_earns_no_time(room, time, monkeypatch):
    room.workers_are_up = False
    room.start()
    before, writing = due(room), room.site.database.writing

    def set_back_during_the_wait(**options):
        if room.mails and clock.now().day > 1:
            time.move_to("2027-01-01 12:00:01")
        return writing(**options)

    monkeypatch.setattr(room.site.database, "writing", set_back_during_the_wait)
    time.tick(3 * DAY)
    send_due(room.site, room)
    room.sweep()
    assert (len(room.mails), clock.now().day, due(room)) == (3, 1, before)


@pytest.mark.slow
@pytest.mark.parametrize("jump", [timedelta(minutes=2), DAY, 30 * DAY])
def test_a_mark_of_sending_that_lands_after_the_mending_earns_no_time(any_room, time, jump):
    room = any_room
    room.start()
    with room.site.database.writing() as session:
        session.exec(update(Outbox).values(sent_at=clock.now() + jump))
        session.exec(update(Table).values(resume_at=clock.now()))
    time.tick(SECOND)
    room.sweep()
    run_until(room, time, "2027-01-03 12:00:00")
    assert [via for _, via, _ in room.moves()] == ["clock"]
