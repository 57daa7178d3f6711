from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from freezegun import freeze_time
from sqlmodel import update

from service.engine import Refusal
from service.games.mad import game as rules
from service.games.pooker import market
from service.lobby.create import Entrant, start_table
from service.play.advance import process_inbox, process_table
from service.store.models import Table
from service.tables import locked_table
from tests.support.room import run


def test_workers_racing_for_one_table_play_each_move_once(any_room):
    room = any_room
    room.start()
    turn = room.latest(room.mover)
    room.workers_are_up = False
    copies = [turn.answer(turn.example) for _ in range(4)] * 2
    with ThreadPoolExecutor(8) as threads:
        list(threads.map(lambda raw: room.deliver(raw, turn.reply_to), copies))
        list(threads.map(lambda _: process_table(room.site, room.table), range(8)))
    room.sweep()
    assert len(room.moves()) == 1
    answers = [mail.kind for mail in room.mails if mail.to == turn.to][1:]
    assert answers == ["update", "refusal", "refusal", "refusal"]


def test_a_lost_checkpoint_is_rebuilt_from_the_log(room):
    room.start(names=["north"], bots=2, options={"hand": "12"})
    for _ in range(3):
        room.move("north")
    before = room.look("north")
    with room.site.database.writing() as session:
        session.exec(update(Table).values(checkpoint=None))
    assert room.look("north") | {"at": None} == before | {"at": None}
    assert room.move("north").status_code == 200


def test_the_sweep_lets_bots_go_on_where_one_transaction_stopped(room, monkeypatch):
    monkeypatch.setattr(locked_table, "MAX_AUTOMATIC_MOVES", 3)
    room.start(names=[], bots=2)
    assert len(room.moves()) == 3
    room.sweep()
    assert len(room.moves()) == 6


def test_a_flood_at_one_table_delays_a_move_at_another_by_one_row(any_room, no_waiting):
    room = any_room
    flooded = room.start()
    room.workers_are_up = False
    for number in range(30):
        room.post("north", f"say {number}")
    room.start()
    room.move(room.mover)
    process_inbox(room.site)
    assert len(room.moves()) == 1
    room.table = flooded
    assert len(room.moves()) == 1


def test_a_fault_in_a_batch_undoes_nothing_at_the_other_tables(any_room, no_waiting, monkeypatch):
    room, tables = any_room, []
    room.workers_are_up = False
    for game in ("mad", "pooker", "mad"):
        tables.append(room.start(game))
        room.move("north", "ready") if game == "pooker" else room.move(room.mover)
    monkeypatch.setattr(market, "play", lambda *_: 1 / 0)
    process_inbox(room.site)
    seen = []
    for room.table in tables:
        seen.append((room.look("north")["status"], len(room.moves())))
    assert seen == [("playing", 1), ("paused", 0), ("playing", 1)]


def test_a_retry_at_a_table_that_still_cannot_be_loaded_is_refused_once(room, monkeypatch):
    room.start()
    turn = room.latest(room.mover)
    monkeypatch.setattr(rules, "_ask_to_place", lambda *_: 1 / 0)
    room.deliver(turn.answer(turn.example), turn.reply_to)
    assert "raised ZeroDivisionError, so nothing was done" in run("retry", room.table).output
    assert not process_inbox(room.site)


def test_talk_leaves_nothing_to_replay(room):
    room.start("pooker")
    room.post("north", "say Hello")
    with room.site.database.reading() as session:
        table = session.get_one(Table, room.table)
    assert table.checkpoint_seq == table.last_seq


def test_a_table_whose_rules_raise_halts_alone_and_loses_nothing(any_room, monkeypatch):
    room = any_room
    with freeze_time("2027-01-01") as time:
        broken = room.start(moderators=["referee@example.org"])
        turn = room.latest(room.mover)
        with monkeypatch.context() as fault:
            fault.setattr(rules.Dealer, "transfer", lambda *_: 1 / 0)
            notice, *_ = room.deliver(turn.answer(turn.example), turn.reply_to)
        assert notice.to == "referee@example.org"
        assert f"turnpost retry {broken}" in notice.text
        assert room.look("north")["status"] == "paused"

        room.start()
        assert room.move(room.mover).status_code == 200

        time.tick(timedelta(days=9))
        room.sweep()
        room.table = broken
        assert room.moves() == []
        assert run("retry", broken).exit_code == 0
        assert [(via, move) for _, via, move in room.moves()] == [("mail", turn.example)]


@pytest.mark.parametrize(
    ("name", "address", "reason"),
    [
        ("Bank", "a@example.org", "kept for the house"),
        ("NORTH", "a@example.org", "typed alike"),
        ("two words", "a@example.org", "can't name a seat"),
        ("<b>", "a@example.org", "can't name a seat"),
        ("east", "nowhere", "not a mail address"),
        ("east", "a@example.org\nBcc: b@example.org", "not a mail address"),
    ],
)
def test_a_bad_entrant_starts_no_table(room, name, address, reason):
    with pytest.raises(Refusal, match=reason):
        start_table(room.site, "mad", [Entrant("north", "n@example.org"), Entrant(name, address)])
    assert room.mails == []


def test_an_address_is_taken_as_people_paste_it(room):
    entrants = [Entrant("Zoë", " Z <Zoe@Example.ORG>"), Entrant("bot1")]
    room.table = start_table(room.site, "MAD", entrants)
    assert room.reply("zoe", room.latest("zoe").example).kind == "turn"
