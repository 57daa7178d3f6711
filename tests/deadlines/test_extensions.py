"""Time starts on Friday 1 January 2027 at 12:00 UTC, and a move has two days."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from sqlalchemy import event
from sqlmodel import select, update

from service import clock
from service.deadlines import outages
from service.mail.outbound.transports import Rejected
from service.play.advance import process_deadlines, process_inbox, process_table
from service.store.models import OpenQuestion, Outbox, Pulse
from tests.support.reports import bounce
from tests.support.room import run
from workers.heartbeat import Heartbeat

SECOND, HOUR, DAY = timedelta(seconds=1), timedelta(hours=1), timedelta(days=1)


def due(room):
    return room.look(room.mover)["asks"][0]["due"]


def reminders(room):
    return [mail for mail in room.mails if mail.kind == "reminder"]


def test_one_reminder_goes_out_and_names_the_default(any_room, time):
    room = any_room
    room.start()
    for _ in range(7):
        time.tick(6 * HOUR)
        room.sweep()
    (reminder,) = reminders(room)
    assert reminder.to == f"{room.mover}@example.org"
    assert (
        f'(12 hours left). If you miss it, "{room.match.questions[0].ask.default}"' in reminder.text
    )
    assert room.reply(reminder, reminder.example).kind == "update"


def test_a_nudge_reminds_at_most_once_a_day(room, time, turn):
    assert 'Done: "nudge"' in room.reply(room.bystander, "nudge").text
    assert "last day already" in room.post(room.bystander, "nudge").json["reason"]
    assert "nobody to nudge" in room.post(room.mover, "nudge").json["reason"]
    time.tick(DAY)
    room.post(room.bystander, "nudge")
    assert len(reminders(room)) == 2


def test_a_move_within_the_grace_period_counts(room, time):
    room.start(timing={"grace_seconds": 3600})
    assert "then 1 hour of grace" in room.latest(room.mover).text
    time.tick(2 * DAY + HOUR / 2)
    room.sweep()
    assert room.move(room.mover).status_code == 200
    time.tick(2 * DAY + HOUR)
    room.sweep()
    assert [via for _, via, _ in room.moves()] == ["link", "clock"]


def test_with_no_clock_nobody_is_reminded_or_timed_out(room, time):
    room.start(timing={"deadline": "none"})
    time.tick(365 * DAY)
    room.sweep()
    turn = room.latest(room.mover)
    assert (due(room), turn.kind, room.moves()) == (None, "turn", [])
    assert "Your turn" in turn.text
    assert "Deadline" not in turn.text


def test_each_player_sees_deadlines_in_their_own_zone(room, time, turn):
    assert (
        "Deadline: Sun 3 Jan 2027, 21:00 JST (2 days left)" in room.reply(turn, "zone Tokyo").text
    )
    assert "until Sun 3 Jan 2027, 12:00 UTC" in room.reply(room.bystander, "status").text


def test_a_turn_mail_that_leaves_late_holds_and_then_extends_the_deadline(any_room, time):
    room = any_room
    room.workers_are_up = False
    room.start()
    time.tick(3 * DAY)
    process_deadlines(room.site)
    assert room.moves() == []
    room.sweep()
    room.sweep()
    assert due(room) == "2027-01-06T12:00:00Z"
    assert "Deadline: Wed 6 Jan 2027, 12:00 UTC (2 days left)" in room.latest(room.mover).text
    extension = room.export()[-1]
    assert (extension["move"], extension["detail"]["deadlines"][0]["seconds"]) == ("extend", 259200)


def test_a_late_mail_extends_a_pooker_round_too(room, time):
    room.workers_are_up = False
    room.start("pooker")
    time.tick(DAY)
    room.sweep()
    room.sweep()
    assert room.look("north")["timers"][0]["due"] == "2027-01-04T12:00:00Z"


@pytest.mark.parametrize("source", ["worker", "smtp", "web"])
def test_an_outage_holds_the_deadline_and_gives_back_the_time_lost(any_room, time, source):
    room = any_room
    room.start()
    time.tick(DAY)
    outages.beat(room.site, source)
    time.tick(5 * DAY)
    room.sweep()
    assert room.moves() == []
    outages.beat(room.site, source)
    room.sweep()
    room.sweep()
    assert due(room) == "2027-01-08T12:00:00Z"
    assert "moves back 5 days: the service was down" in room.look("east")["events"][-1]["text"]


@pytest.mark.parametrize("trouble", ["outage", "unsent mail"])
def test_a_hold_lasts_however_often_a_worker_looks_at_the_table(room, time, trouble):
    room.workers_are_up = trouble == "outage"
    room.start()
    if trouble == "outage":
        outages.beat(room.site, "smtp")
    time.tick(3 * DAY)
    for _ in range(3):
        process_table(room.site, room.table)
    assert room.moves() == []


def test_an_outage_that_begins_just_before_the_deadline_holds_it_too(room, time, turn):
    time.tick(2 * DAY - 4 * SECOND)
    outages.beat(room.site, "smtp")
    for wait in (4 * SECOND, HOUR):
        time.tick(wait)
        room.sweep()
    outages.beat(room.site, "smtp")
    room.sweep()
    assert (due(room), room.moves()) == ("2027-01-03T13:00:04Z", [])


def test_a_beat_that_is_only_late_puts_a_default_off_for_a_moment(room, time, turn):
    time.tick(2 * DAY - 4 * SECOND)
    outages.beat(room.site, "smtp")
    time.tick(4 * SECOND)
    room.sweep()
    time.tick(SECOND)
    outages.beat(room.site, "smtp")
    room.sweep()
    assert [via for _, via, _ in room.moves()] == ["clock"]


def test_overlapping_outages_count_once_and_the_operator_can_declare_one(room, time, turn):
    time.tick(10 * HOUR)
    assert run("outage", "3h").exit_code == run("outage", "2h").exit_code == 0
    room.sweep()
    assert due(room) == "2027-01-03T15:00:00Z"


def test_a_hard_bounce_gives_one_extension(room, time, turn):
    late = room.mover
    for _ in range(2):
        room.deliver(bounce(turn.to, turn), "play@localhost")
        time.tick(HOUR)
        room.sweep()
    assert due(room) == "2027-01-05T12:00:00Z"
    time.tick(4 * DAY)
    room.sweep()
    assert [(actor, via) for actor, via, _ in room.moves()] == [(late, "clock")]


def test_nobody_is_late_of_whom_no_answer_is_owed(room, time):
    room.start("pooker")
    time.tick(2 * DAY)
    room.sweep()
    assert room.look("north")["view"]["round"] == 2
    assert room.post("north", "record").json["answer"].count("met 0 of 0") == 3
    assert reminders(room) == []


def test_workers_sweeping_at_once_play_each_default_exactly_once(any_room, time):
    room = any_room
    tables = [room.start() for _ in range(6)]
    room.workers_are_up = False
    time.tick(2 * DAY)
    with ThreadPoolExecutor(4) as workers:
        list(workers.map(process_deadlines, [room.site] * 4))
    for room.table in tables:
        assert [via for _, via, _ in room.moves()] == ["clock"]


def test_a_turn_mail_that_is_given_up_earns_one_more_turns_time(room, time, monkeypatch):
    def refuse(recipient, message):
        raise Rejected("554 5.6.0 Content refused")

    monkeypatch.setattr(room, "send", refuse)
    room.start(timing={"deadline": "4d"})
    for _ in range(6):
        time.tick(DAY)
        room.sweep()
    assert (due(room), room.moves()) == ("2027-01-09T12:00:00Z", [])


def test_mail_that_a_substitution_drops_is_no_longer_on_its_way(room, no_waiting):
    room.start("pooker")
    room.post("north", "substitute new@example.org")
    invitation, room.workers_are_up = room.latest("new"), False
    room.post("east", "tell north hello")
    process_inbox(room.site)
    room.deliver(invitation.answer("accept"), invitation.reply_to)
    process_inbox(room.site)
    with room.site.database.reading() as session:
        theirs = select(Outbox).where(Outbox.recipient == "north@example.org")
        assert [mail.status for mail in session.exec(theirs.order_by("id"))] == [
            "sent",
            "void",
            "queued",
        ]


def test_a_bounce_leaves_the_deadlines_to_the_tables_next_sitting(any_room, time):
    room = any_room
    room.start()
    turn, mover = room.latest(room.mover), room.mover
    time.tick(timedelta(hours=1))
    room.deliver(bounce(turn.to, turn), "play@localhost")
    with room.site.database.reading() as session:
        assert session.exec(select(OpenQuestion.wake_at)).one() > clock.now()
    room.post(room.bystander, "status")
    assert room.look(mover)["asks"][0]["due"] == "2027-01-05T12:00:00Z"


def test_the_short_gaps_of_a_crash_loop_add_up(room, time, turn):
    outages.beat(room.site, "web")
    for _ in range(12):
        time.tick(5 * SECOND)
        Heartbeat(room.site, "web")()
    room.sweep()
    time.tick(2 * DAY - 30 * SECOND)
    with room.site.database.writing() as session:
        session.get_one(Pulse, "web").at = clock.now()
    room.sweep()
    assert due(room) == "2027-01-03T12:01:00Z"


def test_a_restart_beside_a_process_that_stays_up_is_no_outage(room, time):
    steady = Heartbeat(room.site, "web")
    for gap, process in ((0, steady), (5, steady), (1, Heartbeat(room.site, "web"))):
        time.tick(gap * SECOND)
        process()
    with room.site.database.reading() as session:
        assert outages.ended_since(session, clock.now() - DAY) == []


def test_a_stuck_mail_that_leaves_while_its_deadline_is_looked_at_still_counts(postgres_room, time):
    room = postgres_room
    room.workers_are_up = False
    room.start()
    time.tick(3 * DAY)
    pending = [True]

    @event.listens_for(room.site.database.engine, "after_cursor_execute")
    def send_meanwhile(_connection, _cursor, statement, *_):
        if "GROUP BY outbox" in statement and pending and pending.pop():
            with room.site.database.writing() as session:
                session.exec(update(Outbox).values(status="sent", due=None, sent_at=clock.now()))

    process_deadlines(room.site)
    assert pending == []
    time.tick(HOUR)
    room.sweep()
    assert (due(room), room.moves()) == ("2027-01-06T12:00:00Z", [])


@pytest.mark.parametrize(("replies_by", "watched"), [("", []), ("smtp", ["smtp"])])
def test_a_site_that_takes_only_events_by_webhook_can_have_its_listener_watched(
    room, time, replies_by, watched
):
    room.configure(TURNPOST_WEBHOOK_PASSWORD="x" * 20, TURNPOST_REPLIES_BY=replies_by)
    outages.beat(room.site, "smtp")
    time.tick(HOUR)
    with room.site.database.reading() as session:
        silent = outages.silent_sources(room.site.settings, session, clock.now())
    assert [pulse.source for pulse in silent] == watched
