"""One queue across all of a person's tables."""

import re
from datetime import timedelta

import pytest
from sqlalchemy import event

from service.mail.stopped_addresses import resume
from service.moderation.queue import queue_of
from service.tables.seats import owner_of
from tests.support.acting import (
    act,
    bounce,
    halt_table,
    name_staff,
    notices,
    organised,
    queue,
    queue_tiles,
)
from tests.support.pages import words

pytestmark = pytest.mark.slow


def moderated(room, game="mad", by="referee", **options):
    room.start(game, moderators=[f"{by}@example.org"], **options)
    return room.moderators_mail.link_to("s")


def take_up(room):
    return room.submit("/me/queue", matter=queue_tiles(room)[0]["value"])


def test_it_lists_every_kind_oldest_first_and_each_leaves_once_it_is_mended(any_room, time):
    room = any_room
    disputed = moderated(room)
    room.post("east", "dispute entry 5: odd")
    time.tick(timedelta(hours=5))
    halted = moderated(room)
    halt_table(room)
    time.tick(timedelta(hours=1))
    vacant = moderated(room, names=("north", "east", "west"))
    room.post("east", "resign")
    time.tick(timedelta(hours=1))
    bounce(room, "west")
    room.sign_in("referee")
    assert queue(room) == [
        "east disputes entry 5.",
        "The table is halted by an error.",
        "east has resigned, and a substitute may take the seat.",
        "No mail reaches west.",
    ]
    first = queue_tiles(room)[0]
    assert (first["href"], "For 7 hours" in words(first)) == (f"{disputed}/disputes/6", True)
    assert "My queue: 4 matters" in room.browser.get("/me").text

    act(room, disputed, "rule 6")
    act(room, halted, "retry")
    act(room, vacant, "replace east friend@example.org")
    resume(room.site, "west@example.org")
    assert queue(room) == []


@pytest.mark.parametrize("by", ["referee", "north"])
def test_a_missed_deadline_is_listed_until_the_next_move_but_not_for_a_rival(room, time, by):
    moderated(room, by=by)
    late = room.mover
    time.tick(timedelta(days=3))
    room.sweep()
    room.sign_in(by)
    assert queue(room) == [f"{late} has missed their latest deadline."] * (by == "referee")
    while room.mover != late:
        room.move(room.mover)
    room.move(late)
    assert queue(room) == []


def test_a_bounce_at_an_anonymous_table_is_for_the_staff_and_not_a_moderator_who_plays(any_room):
    room = any_room
    name_staff(room, "staff")
    moderated(room, by="north", anonymous=True)
    bounce(room, "east")
    assert not notices(room, "north")
    room.sign_in("north")
    assert queue(room) == []
    room.sign_in("staff")
    (line,) = queue(room)
    assert re.fullmatch(r"No mail reaches (\S+)\.", line)[1] in room.match.dealer.seats


def test_staff_named_later_sign_in_and_open_only_a_table_that_needs_them(any_room):
    room = any_room
    moderated(room)
    room.post("east", "dispute entry 5: for the moderator")
    in_hand = room.table
    organised(room)
    room.post("south", "resign")
    room.post("east", "dispute entry 4: for the staff")
    name_staff(room, "staff")
    room.sign_in("staff")
    assert queue(room) == ["east disputes entry 4."]
    turned_away = room.submit("/me/queue", matter=f"{in_hand} dispute 6")
    assert "no longer waits for you" in turned_away.text
    console = take_up(room).request.path.partition("/disputes/")[0]
    assert "Hands are sealed" in room.browser.get(console).text
    act(room, console, "rule")
    assert queue(room) == []


def test_an_organiser_has_no_part_where_a_moderator_can_act_and_steps_in_when_they_bounce(room):
    organised(room, moderator="referee@example.org")
    room.post("east", "resign")
    assert (queue(room), notices(room, "north")) == ([], [])
    bounce(room, "referee")
    assert "Moderating table" in take_up(room).text


def test_an_act_is_in_the_queue_of_whoever_can_allow_it(room):
    room.start(moderators=["referee@example.org", "north@example.org"])
    act(room, room.moderators_mail.link_to("s"), "pause")
    room.sign_in("north")
    assert queue(room) == []
    room.sign_in("referee")
    assert queue(room) == ["The moderator asks to pause the game for 14 days."]


def test_a_consoles_link_leads_to_the_queue_only_through_signing_in(room):
    other = moderated(room)
    room.post("east", "dispute entry 5: odd")
    page = room.browser.get(moderated(room)).text
    assert 'href="/me/queue"' in page
    assert other not in page
    assert room.browser.get("/me/queue").location.startswith("/signin")


def test_no_query_of_the_queue_reads_through_the_sites_tables_seats_or_disputes(room):
    name_staff(room, "staff")
    moderated(room, by="staff")
    room.post("east", "dispute entry 5: odd")
    plans = []

    def explain(connection, cursor, statement, values, *_):
        if statement.startswith("SELECT"):
            found = cursor.connection.execute(f"EXPLAIN QUERY PLAN {statement}", values)
            plans.extend(row[3] for row in found)

    event.listen(room.site.database.engine, "before_cursor_execute", explain)
    with room.site.database.reading() as session:
        assert queue_of(room.site.settings, session, owner_of(session, "staff@example.org"))
    partial = r"ix_dispute_opened_at|ix_seat_silent_since|ix_game_table_waiting_until"
    assert len(plans) > 10
    assert [p for p in plans if p.startswith("SCAN") and not re.search(partial, p)] == []
