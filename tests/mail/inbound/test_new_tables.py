"""A table that is asked for by mail gets its game's clock, and is made exactly once."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import timedelta

import pytest
from sqlalchemy.exc import OperationalError
from sqlmodel import select

from service.clock import Rate
from service.engine import Refusal
from service.games import all_games
from service.lobby import plans
from service.lobby.requests import find_request, read_plan
from service.mail.inbound.new_tables import confirm, read_request
from service.store.models import Table


def ask(room, text):
    raw = f"From: north@example.org\r\nTo: play@localhost\r\n\r\n{text}\r\n".encode()
    (question,) = room.deliver(raw, "play@localhost")
    return question


def agree(room, question):
    return room.deliver(question.answer("yes", To="play@localhost"), "play@localhost")[-1].text


def tables(room):
    with room.site.database.reading() as session:
        return session.exec(select(Table.id)).all()


@pytest.mark.parametrize("game", all_games(), ids=lambda game: game.name)
def test_it_has_its_games_usual_deadline(room, game):
    guests = ", ".join(f"guest{n}@example.org" for n in range(1, game.min_players))
    agree(room, ask(room, f"new {game.name} with {guests}"))
    (room.table,) = tables(room)
    assert room.export()[1]["detail"]["timing"]["deadline"] == game.usual_deadline


def test_a_confirmation_that_met_the_daily_cap_works_the_next_day(room, time, monkeypatch):
    monkeypatch.setattr(plans, "TABLES_A_DAY", Rate(1, timedelta(days=1)))
    agree(room, ask(room, "new mad with 1 bot"))
    question = ask(room, "new mad with 2 bots")
    assert "Try again tomorrow" in agree(room, question)
    time.tick(timedelta(hours=25))
    assert "is set up" in agree(room, question)
    assert "confirmed already" in agree(room, question)
    assert len(tables(room)) == 2


def test_a_confirmation_that_met_a_database_fault_can_be_sent_again(room, monkeypatch):
    def fail(*arguments):
        raise OperationalError("INSERT", None, OSError("The disk is full"))

    question = ask(room, "new mad with 1 bot")
    with monkeypatch.context() as patch:
        patch.setattr(plans, "deal", fail)
        with pytest.raises(OperationalError):
            agree(room, question)
    assert "is set up" in agree(room, question)


def test_confirmations_that_race_make_one_table(any_room):
    room = any_room
    token = ask(room, "new mad with 1 bot").link_to("confirm").rpartition("/")[2]
    request, room.workers_are_up = read_request(room.site, token), False

    def attempt(_):
        with suppress(Refusal):
            confirm(room.site, request)

    with ThreadPoolExecutor(4) as threads:
        list(threads.map(attempt, range(4)))
    assert len(tables(room)) == 1


@pytest.mark.parametrize(
    "text",
    [
        "new mad with east@example.org and 1 bot, deadline 3d, title Fun with cards",
        "new mad, deadline 3 days, with a bot and east@example.org, called Fun with cards.",
        "New MAD game called Fun with cards with east@example.org and one bot and a 3-day deadline",
        'new mad titled "Fun with cards" with 3 days per move with 1 bot, east@example.org',
        "new mad\nTitle: Fun with cards\nDeadline: 3d\nWith: Grace Hu <east@example.org>, 1 bot",
        "new mad with east@example.org 1 bot title Fun with cards deadline 3d",
    ],
)
def test_its_parts_come_in_any_order(text):
    plan = read_plan("north@example.org", *find_request(text))
    assert (plan.title, plan.timing.deadline, plan.bots) == ("Fun with cards", "3d", 1)
    assert [address for _, address in plan.guests] == ["east@example.org"]


def test_it_takes_a_fixed_hour_a_moderator_and_the_games_options():
    text = (
        "new pooker with public@example.org, deadline mon,thu 18:00 Europe/Berlin, grace 2h,\n"
        "target=100, sealed, public and moderated by ref@example.org"
    )
    plan = read_plan("north@example.org", *find_request(text))
    assert (plan.timing.deadline, plan.timing.grace_seconds) == (
        "mon,thu 18:00 Europe/Berlin",
        7200,
    )
    assert (plan.options, plan.public) == ({"target": "100", "sealed": "on"}, True)
    assert (plan.moderators, plan.guests) == (["ref@example.org"], [("", "public@example.org")])


def test_the_question_repeats_the_options_and_the_table_has_them(room):
    question = ask(room, "new mad with east@example.org, deadline 3d, title Friday")
    assert 'Its title is "Friday". The clock: 3 days for a move.' in question.text
    agree(room, question)
    (room.table,) = tables(room)
    assert room.export()[1]["detail"]["timing"]["deadline"] == "3d"
    assert room.look("north")["table_title"] == "Friday"


def test_an_option_that_is_wrong_is_named(room):
    answer = ask(room, "new mad, deadline soon, with Ann <ann@example.org>")
    assert 'Deadline: "soon" is not a length of time' in answer.text


@pytest.mark.slow
@pytest.mark.parametrize("gap", [" ", "\xa0"])
def test_a_long_gap_in_a_request_changes_nothing(gap):
    words = f"with east@example.org, grace 1h,{gap * 50_000}title{gap * 50_000}Tea"
    plan = read_plan("north@example.org", "mad", words)
    assert (plan.title, plan.timing.grace_seconds) == ("Tea", 3600)


@pytest.mark.slow
def test_a_long_run_of_brackets_is_no_guest():
    with pytest.raises(ValueError, match="not a mail address"):
        read_plan("north@example.org", "freeform", "with east@example.org " + "(" * 50_000)
