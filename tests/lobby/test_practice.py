import io
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from sqlalchemy.exc import DBAPIError
from sqlmodel import func, select

from service import clock
from service.engine import CLOCK, Ask, Capabilities, Command, ask
from service.games import find_game
from service.inbox import practice_limits
from service.lobby.practice import NoRoom, TooMany, delete_old_practice, start_practice
from service.notify.examples import hints_for
from service.store.models import Inbox, Outbox, Player, Table
from service.tables import practice
from tests.support.plugins import Relay, register
from tests.support.practice import Visitor, fields_of
from tests.support.room import run


def count(room, rows=Table):
    with room.site.database.reading() as session:
        return session.exec(select(func.count()).select_from(rows)).one()


@pytest.fixture
def later(monkeypatch):
    def go_on(**span):
        moment = clock.now() + timedelta(**span)
        monkeypatch.setattr(clock, "now", lambda: moment)

    return go_on


@pytest.fixture
def visitor(room):
    visitor = Visitor(room)
    assert visitor.practise().status_code == 303
    return visitor


def test_one_post_deals_a_visitor_in_with_a_move_to_make(room, visitor):
    seen = visitor.look()
    assert (seen["status"], len(seen["seats"]), seen["resigned"]) == ("playing", 3, [])
    assert [(ask["owed"], ask["due"]) for ask in seen["asks"]] == [(True, None)]
    assert "This is a practice game" in visitor.page().text
    assert "deleted in 2 days" in visitor.page().text
    assert count(room, Player) == 0


@pytest.mark.slow
@pytest.mark.parametrize("game", ["mad", "pooker", "nuclear-war", "holdem", "cold-war"])
def test_hints_alone_play_a_game_to_a_sound_end_with_no_mail(room, game):
    visitor = Visitor(room)
    visitor.practise(game)
    room.table = visitor.look()["table"]
    room.sweep()
    while hints := hints_for(room.match, "guest"):
        assert visitor.post(hints[0].text, hints[0].move.key).json["result"] == "applied"
        room.sweep()
    assert "Practise again" in visitor.page().text
    assert count(room, Outbox) == 0
    assert "1 of 1 tables are sound" in run("audit").output


@pytest.mark.slow
def test_the_end_offers_another_game_and_a_real_table_and_no_rematch(room, visitor):
    visitor.post("resign")
    page = visitor.page()
    assert "Rematch" not in page.text
    assert page.find("a", string="Play with people")["href"] == "/new/mad"
    form = page.find("button", string="Practise again").find_parent("form")
    answers = [visitor.browser.post(form["action"], data=fields_of(form)) for _ in range(2)]
    assert answers[0].location == answers[1].location != visitor.link
    assert count(room) == 2


def test_a_double_tap_makes_one_table(room):
    visitor = Visitor(room)
    fields = visitor.form()
    assert visitor.practise(fields=fields).location == visitor.practise(fields=fields).location
    assert count(room) == 1


def test_a_post_from_another_site_deals_nothing(room):
    assert room.browser.post("/practice/mad").status_code == 400
    assert count(room) == 0


def test_the_home_page_leads_back_to_a_game_until_it_is_over(room, visitor):
    assert visitor.page("/").select(f'a[href="{visitor.link}"]')
    assert not Visitor(room).page("/").select('a[href^="/s/"]')
    visitor.post("resign")
    assert not visitor.page("/").select('a[href^="/s/"]')


def test_nobody_is_timed_out_while_they_think(room, visitor, later):
    before = visitor.look()["receipt"]
    later(hours=47)
    room.sweep()
    assert visitor.look()["receipt"] == before


@pytest.mark.parametrize(
    "command",
    ["away 3d", "notify off", "substitute east@example.org", "pause", "dispute", "calendar"],
)
def test_what_needs_an_address_or_people_is_not_offered_and_is_refused(room, visitor, command):
    verb = command.split()[0]
    assert not visitor.page().select(f'[name=move][value="{verb}"]')
    assert "That is for a real table." in visitor.post(command).json["reason"]
    assert count(room, Outbox) == count(room, Player) == 0


def test_a_move_can_still_be_queued(visitor):
    assert visitor.post("next play 7pu c3").json["result"] == "applied"


class Timed(Relay):
    """After each go there is a wait, in which a seat may wave."""

    may_wave = False

    def turn(self, state, dealer):
        ring = Ask(CLOCK, "bell", "", [Command("ring", "")], "ring", wait=timedelta(minutes=1))
        wave = Ask(dealer.seats[0], "wave", "You may wave.", [Command("wave", "Wave.")])
        yield [ring, *([wave] if self.may_wave else [])]
        yield from super().turn(state, dealer)


class TimedWithAChoice(Timed):
    may_wave = True


def test_a_timer_that_nobody_can_use_runs_out_at_once(room, monkeypatch):
    register(monkeypatch, Timed)
    visitor = Visitor(room)
    visitor.practise("relay")
    assert [visitor.take_hint() for _ in range(4)] == [True, True, True, False]
    assert visitor.look()["status"] == "finished"
    assert "1 of 1 tables are sound" in run("audit").output


def test_a_timer_that_the_player_could_use_waits_until_it_is_skipped(room, monkeypatch, later):
    register(monkeypatch, TimedWithAChoice)
    visitor = Visitor(room)
    visitor.practise("relay")
    later(hours=1)
    room.sweep()
    assert visitor.look()["asks"][0]["prompt"] == "You may wave."
    assert visitor.page().select('#move [name=move][value="skip ahead"]')
    visitor.post("skip ahead")
    assert visitor.look()["asks"][0]["prompt"] == "It is your go."
    assert "not waiting for a timer" in visitor.post("skip ahead").json["reason"]


class Party(Relay):
    capabilities = Capabilities(needs_people=True)


class Fussy(Relay):
    def check(self, seats, options):
        return "An organiser must choose."


@pytest.mark.parametrize(
    ("name", "game"), [("nomic", Relay), ("freeform", Relay), ("relay", Party), ("relay", Fussy)]
)
def test_a_game_that_bots_cannot_play_has_no_practice(room, monkeypatch, name, game):
    register(monkeypatch, game)
    visitor = Visitor(room)
    assert not visitor.page("/").select(f'form[action="/practice/{name}"]')
    assert visitor.practise(name, visitor.form()).status_code == 403
    assert count(room) == 0


def test_a_setting_of_0_takes_the_buttons_away(room):
    visitor = Visitor(room)
    fields = visitor.form()
    room.configure(TURNPOST_PRACTICE_TABLES="0")
    assert "ractise" not in visitor.page("/").text + visitor.page("/rules/mad").text
    assert "no practice games" in visitor.practise(fields=fields).text
    assert count(room) == 0


def test_a_full_site_says_when_there_will_be_room(room, visitor, later):
    room.configure(TURNPOST_PRACTICE_TABLES="1")
    later(days=1)
    other = Visitor(room, "192.0.2.2")
    refusal = other.practise()
    assert (refusal.status_code, count(room)) == (503, 1)
    assert "comes free in 1 day" in refusal.text
    later(days=1)
    assert other.practise().status_code == 303


@pytest.mark.slow
def test_one_network_may_start_ten_in_an_hour_and_thirty_in_a_day(room, later):
    for _ in range(3):
        for number in range(10):
            start_practice(room.site, find_game("mad"), f"2001:db8::{number}")
        refusal = Visitor(room, "2001:db8::ff").practise()
        assert (refusal.status_code, "10 practice games in an hour" in refusal.text) == (429, True)
        later(minutes=61)
    assert "30 practice games in a day" in Visitor(room, "2001:db8::ff").practise().text
    assert Visitor(room, "2001:db8:1::1").practise().status_code == 303


@pytest.mark.slow
@pytest.mark.parametrize(("site_wide", "dealt"), [("3", 3), ("500", 10)])
def test_the_caps_hold_under_simultaneous_taps(any_room, site_wide, dealt):
    any_room.configure(TURNPOST_PRACTICE_TABLES=site_wide)
    together = threading.Barrier(14)

    def tap(_):
        together.wait(20)
        try:
            return bool(start_practice(any_room.site, find_game("mad"), "192.0.2.1"))
        except (NoRoom, TooMany):
            return False

    with ThreadPoolExecutor(14) as pool:
        assert sum(pool.map(tap, range(14))) == count(any_room) == dealt


def test_long_text_and_files_are_refused_and_not_stored(room, visitor):
    upload = {"move": "say look", "files": (io.BytesIO(b"x"), "x.txt")}
    for refusal in (visitor.post("x" * 501), visitor.browser.post(visitor.link, data=upload)):
        assert (refusal.status_code, "takes no files" in refusal.text) == (422, True)
    assert count(room, Inbox) == 0


@pytest.mark.parametrize(("limit", "value"), [("MAX_POSTS", 2), ("MAX_CHARACTERS", 3000)])
def test_a_practice_table_stores_only_so_much(any_room, monkeypatch, limit, value):
    monkeypatch.setattr(practice_limits, limit, value)
    visitor = Visitor(any_room)
    visitor.practise()
    answers = [visitor.post(move) for move in ("status", "rules", "rules", "rules")]
    assert "as long as one may" in answers[-1].json["reason"]
    assert count(any_room, Inbox) == sum(answer.status_code == 200 for answer in answers) < 4


def test_only_five_posts_may_wait_for_a_worker(room, visitor, monkeypatch):
    monkeypatch.setattr("service.web.seats.PATIENCE", 0)
    room.workers_are_up = False
    assert [visitor.post("status").status_code for _ in range(6)] == [202] * 5 + [422]


class Endless(Relay):
    def turn(self, state, dealer):
        yield from ask(lambda: Ask(dealer.seats[1], "go", "Go.", [Command("go", "Go.")], "go"))


def test_bots_that_never_stop_are_stopped(room, monkeypatch):
    register(monkeypatch, Endless)
    monkeypatch.setattr(practice, "MAX_ENTRIES", 50)
    visitor = Visitor(room)
    visitor.practise("relay")
    room.sweep()
    with room.site.database.reading() as session:
        assert session.exec(select(Table)).one().resume_at is None
    assert "as long as one may" in visitor.post("status").json["reason"]


def test_an_old_game_is_deleted_whole_and_no_other_table_is_touched(any_room, later):
    room = any_room
    room.start()
    of_tables = [rows for rows in Table.metadata.sorted_tables if "table_id" in rows.c]
    before = [count(room, rows) for rows in of_tables]
    visitor = Visitor(room)
    visitor.practise()
    assert visitor.take_hint()
    later(hours=47)
    assert not delete_old_practice(room.site)
    later(hours=1)
    assert "has had its time" in visitor.post("status").json["reason"]
    assert [delete_old_practice(room.site) for _ in range(2)] == [True, False]
    assert [count(room, rows) for rows in of_tables] == before
    assert visitor.browser.get(visitor.link).status_code == 404
    assert not visitor.page("/").select('a[href^="/s/"]')
    assert "1 of 1 tables are sound" in run("audit").output


@pytest.mark.parametrize(
    "change",
    [
        "UPDATE game_table SET practice_until = created_at WHERE practice_until IS NULL",
        "DELETE FROM entry",
        "UPDATE entry SET move = 'x' WHERE actor = 'host'",
    ],
)
def test_practice_opens_no_way_to_change_a_real_history(any_room, change):
    any_room.start()
    Visitor(any_room).practise()
    with (
        pytest.raises(DBAPIError, match="append-only"),
        any_room.site.database.writing() as session,
    ):
        session.connection().exec_driver_sql(change)
