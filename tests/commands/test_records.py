"""No figure that others see is the same for one person at two tables."""

import re

import pytest
from sqlmodel import update

from service.store.models import Seat
from tests.support.room import run

pytestmark = pytest.mark.slow


def finished_game(room, **options):
    room.start(**options)
    with room.site.database.writing() as session:
        session.exec(update(Seat).where(Seat.table_id == room.table).values(on_time=137, late=3))
    assert run("moderate", room.table, "end", "--reason", "time is up").exit_code == 0


def record(room):
    return room.post(room.mover if room.match.awaited() else "north", "record").json["answer"]


def test_others_get_words_for_past_games_and_only_its_owner_the_figure(room):
    finished_game(room)
    room.start()
    assert "north has met 0 of 0, and in past games was usually on time" in record(room)
    assert "137" not in record(room)
    assert "at all your tables you have met 137 of 140" in room.reply("north", "record").text


def test_a_move_at_one_table_changes_nothing_at_another(room):
    first = room.start()
    before = record(room)
    room.start()
    room.move(room.mover)
    room.table = first
    assert record(room) == before


@pytest.mark.parametrize("is_over", [False, True])
def test_an_anonymous_table_shows_nothing_of_other_tables(room, is_over):
    finished_game(room)
    room.start(anonymous=True)
    if is_over:
        run("moderate", room.table, "end", "--reason", "time is up")
        room.sweep()
    text = room.reply("north", "record").text
    assert re.findall(r"met (\d.*)", text) == ["0 of 0"] * 3


def test_the_end_of_an_anonymous_game_changes_no_record_elsewhere(room):
    named = room.start()
    before = record(room)
    finished_game(room, anonymous=True)
    room.table = named
    assert record(room) == before


def test_a_moderator_who_plays_is_not_shown_whose_mail_is_stopped(room):
    room.start(anonymous=True, moderators=["north@example.org"])
    page = room.browser.get(room.moderators_mail.link_to("s") + "/post")
    assert page.status_code == 200
    assert f"turn to {room.mover}" not in page.text
