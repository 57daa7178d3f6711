"""After a restore, nothing that answers the lost time is played."""

import hmac
import re
import sqlite3
from contextlib import ExitStack, closing
from datetime import timedelta

import pytest
from bs4 import BeautifulSoup
from sqlmodel import select

from service import clock
from service.lobby.create import deal
from service.lobby.plans import Plan, organise
from service.mail.inbound.receive import receive
from service.ops.going_back import count_progress, record_restore
from service.store.models import LogEntry, Table
from service.tables.loading import find_table, seats_at
from service.tables.tokens import address_with
from tests.support.checker import check
from tests.support.room import Room, run

pytestmark = pytest.mark.slow
RESTORED = "restored from a backup to how it stood on Fri 1 Jan 2027, 12:00 UTC"


@pytest.fixture
def restore(time, room, tmp_path, monkeypatch, request):
    """Call `back_up` first. Each call gives the site as it starts again, on a new database."""
    with ExitStack() as rooms:

        def restored(*flags, to="sqlite"):
            time.tick(timedelta(hours=1))
            monkeypatch.setenv("TURNPOST_DATA_DIR", str(tmp_path / f"{time():%H%M}"))
            url = request.getfixturevalue("postgres").new_database() if to == "postgres" else ""
            monkeypatch.setenv("DATABASE_URL", url)
            assert run("restore", tmp_path / "site.backup", *flags).exit_code == 0
            new = rooms.enter_context(Room())
            new.table = getattr(room, "table", None)
            new.sweep()
            return new

        yield restored


@pytest.fixture
def back_up(time, tmp_path):
    def make():
        assert run("backup", tmp_path / "site.backup").exit_code == 0
        time.tick(timedelta(minutes=5))

    return make


def start(room, game="mad", **options):
    room.start(game, moderators=["referee@example.org"], **options)


def play(room, moves):
    """Returns the turn mail that follows."""
    for _ in range(moves):
        room.move(room.mover)
    return room.latest(room.mover)


def bare_reply(room, mail, typed, to=None):
    """With no In-Reply-To, and no quote."""
    to = to or mail.reply_to
    raw = f"From: {mail.to}\r\nTo: {to}\r\nSubject: move\r\n\r\n{typed}\r\n"
    (answer,) = [one for one in room.deliver(raw.encode(), to) if one.to == mail.to]
    return answer


def legal_move(room):
    return room.look(room.mover)["asks"][0]["examples"][0]


def test_everyone_is_told_once_and_mail_from_before_the_backup_still_plays(room, back_up, restore):
    start(room)
    known = room.latest(room.mover)
    back_up()
    play(room, 1)
    new = restore()
    new.sweep()
    assert len(new.mails) == 4
    assert all(RESTORED in mail.text for mail in new.mails)
    assert new.latest(new.mover).subject.startswith("Your turn")
    assert f'Done: "{known.example}"' in bare_reply(new, known, known.example).text
    assert "Done" in new.reply(new.mover, legal_move(new)).text
    assert run("audit").exit_code == 0


def restores_in(room):
    return [(e["via"], e["detail"]) for e in room.export()[1:] if e.get("move") == "restore"]


@pytest.mark.parametrize("game", ["mad", "nomic"])
def test_the_log_names_the_restore_and_still_verifies(room, back_up, restore, game, tmp_path):
    start(room, game)
    back_up()
    new = restore()
    new.sweep()
    assert restores_in(new) == [("host", {"to": "2027-01-01T12:00:00Z"})]
    assert any(RESTORED in event["text"] for event in new.look("north")["events"])
    console = new.browser.get(room.moderators_mail.link_to("s")).text
    assert "The log goes on from a backup." in console
    (tmp_path / "log").write_bytes(log := new.browser.get(f"{new.link('north')}/export").data)
    assert check(log).passed
    assert run("verify", tmp_path / "log").exit_code == run("audit").exit_code == 0


@pytest.mark.parametrize(
    ("flags", "cause"),
    [((), "the site was restored from a backup"), (["--nothing-lost"], "the service was down")],
)
def test_the_time_given_back_names_its_cause(time, room, back_up, restore, flags, cause):
    start(room)
    back_up()
    new = restore(*flags)
    time.tick(timedelta(days=2) - timedelta(hours=1))
    new.sweep()
    extensions = [e["detail"]["cause"] for e in new.export()[1:] if e.get("move") == "extend"]
    assert (extensions, len(restores_in(new))) == ([cause], 0 if flags else 1)


def page_of(room, name):
    return room.browser.get(room.link(name)).text


def test_a_page_tells_of_the_restore_until_its_seat_moves_or_a_week_is_up(
    time, room, back_up, restore
):
    start(room)
    play(room, 3)
    back_up()
    new = restore()
    mover, other = new.mover, new.bystander
    assert 'id="restored"' in page_of(new, mover)
    new.move(mover)
    assert ['id="restored"' in page_of(new, name) for name in (mover, other)] == [False, True]
    time.tick(timedelta(days=7, minutes=1))
    assert 'id="restored"' not in page_of(new, other)


def test_a_site_that_has_only_moved_tells_nobody(room, back_up, restore):
    start(room)
    back_up()
    assert restore("--nothing-lost").mails == []


@pytest.mark.parametrize("to", ["sqlite", "postgres"])
@pytest.mark.parametrize("replayed", [0, 3], ids=["mark ahead", "mark reached again"])
def test_a_reply_to_a_lost_turn_waits_for_a_yes(room, back_up, restore, replayed, to):
    start(room, options={"hand": "3"})
    back_up()
    lost = play(room, 3)
    new = restore(to=to)
    play(new, replayed)
    move = legal_move(new)
    question = bare_reply(new, lost, move)
    assert (question.kind, len(new.moves())) == ("question", replayed)
    assert f"{RESTORED}, and has lost the mail that you answered" in question.text
    assert "YOUR MOVE" in question.text
    new.reply(question, "yes")
    assert new.moves()[replayed][1:] == ("mail", move)


@pytest.mark.parametrize("to", [None, "play@localhost"], ids=["address", "only references"])
def test_a_lost_mail_with_the_mark_of_the_backup_plays_nothing(room, back_up, restore, to):
    start(room)
    known = room.latest(room.mover)
    back_up()
    lost = room.reply(known, "status")
    new = restore()
    headers = {"To": to or lost.reply_to, "References": known.message["Message-ID"]}
    (answer,) = new.deliver(lost.answer(known.example, **headers), headers["To"])
    assert (answer.kind, new.moves()) == ("question", [])


def test_what_is_not_legal_now_is_given_back_whole(room, back_up, restore):
    start(room)
    back_up()
    lost, words = play(room, 1), "I have thought about it. " * 20 + "Here it is."
    new = restore()
    answer = new.reply(lost, f"{lost.example}\n\n{words}")
    assert (answer.kind, new.moves()) == ("question", [])
    assert f"| {lost.example}" in answer.text
    assert words in answer.text
    assert "Did you mean" not in answer.text


@pytest.mark.parametrize("choice", ["yes", "1"])
def test_a_yes_to_a_lost_suggestion_is_no_yes_to_the_next(room, back_up, restore, choice):
    start(room)
    back_up()
    lost = room.reply(room.mover, f"maybe {legal_move(room)}")
    new = restore()
    assert lost.kind == new.reply(new.mover, f"perhaps {legal_move(new)}").kind == "question"
    assert "suggestion that it answers is lost" in bare_reply(new, lost, choice).text
    assert new.moves() == []


def test_a_second_restore_loses_the_mail_of_the_first(room, back_up, restore):
    start(room)
    back_up()
    first = restore()
    lost = play(first, 1)
    key = first.look(first.mover)["asks"][0]["key"]
    second = restore()
    play(second, 1)
    assert second.post(second.mover, legal_move(second), key).status_code == 409
    assert bare_reply(second, lost, legal_move(second)).kind == "question"
    assert len(second.moves()) == 1


def test_a_lost_key_button_or_page_plays_nothing(room, back_up, restore):
    start(room)
    back_up()
    play(room, 1)
    button, *_ = room.reply(room.mover, f"maybe {legal_move(room)}").buttons.values()
    key = room.look(room.mover)["asks"][0]["key"]
    page = BeautifulSoup(room.browser.get(room.link(room.mover)).text, "html.parser")
    new = restore()
    play(new, 1)
    move = legal_move(new)
    answer = new.post(new.mover, move, key)
    assert (answer.status_code, RESTORED in answer.json["reason"]) == (409, True)
    assert RESTORED in new.browser.get(button).text
    form = {"once": page.select_one("[name=once]")["value"], "key": key, "move": move}
    asked = new.browser.post(new.link(new.mover), data=form, follow_redirects=True).text
    assert (RESTORED in asked, len(new.moves())) == (True, 1)
    fields = BeautifulSoup(asked, "html.parser").select("#suggestion [name]")
    new.browser.post(new.link(new.mover), data={one["name"]: one["value"] for one in fields})
    assert new.moves()[1][1:] == ("link", move)
    assert new.move(new.mover).status_code == 200


def propose(room, name, text):
    assert room.post(name, f"propose enact: {text}").status_code == 200
    asks = room.look("south")["asks"]
    return next(move for ask in asks for move in ask["examples"] if move.startswith("vote"))


def floor_key(room):
    return next(ask["key"] for ask in room.look("south")["asks"] if "floor" in ask["key"])


def test_an_entrys_number_is_not_taken_on_trust_either(room, back_up, restore):
    start(room)
    back_up()
    new = restore()
    play(new, 2)
    entry = new.export()[-1]["seq"]
    question = new.reply(room.moderators_mail, f"rollback {entry - 1} confirm because of a slip")
    assert question.text.index(f"Entry {entry - 1} may no longer") < question.text.index("Did you")
    assert new.export()[-1]["seq"] == entry


def test_a_number_that_is_given_out_again_is_not_taken_on_trust(room, back_up, restore):
    start(room, "nomic")
    known, key = room.latest("south"), floor_key(room)
    back_up()
    vote = propose(room, "north", "Tea is at four.")
    lost = room.reply("south", "status")
    new = restore()
    propose(new, "east", "East wins.")
    for mail in (lost, known):
        assert new.reply(mail, vote).kind == "question"
    assert new.post("south", vote, key).status_code == 422
    assert [actor for actor, _, _ in new.moves()] == ["east"]
    assert new.post("south", vote, floor_key(new)).status_code == 200
    assert new.reply(new.reply("south", "status"), vote).kind != "question"


@pytest.mark.parametrize("typed", ["I vote FOR 301. Love cake!", "vote fro 301"])
@pytest.mark.parametrize("is_lost", [True, False], ids=["lost mail", "older mail"])
def test_what_a_number_now_means_comes_before_the_question(room, back_up, restore, is_lost, typed):
    start(room, "nomic")
    known = room.latest("south")
    back_up()
    propose(room, "north", "Everybody gets cake.")
    lost = room.reply("south", "status")
    new = restore()
    propose(new, "east", "I am king.")
    new.reply(lost if is_lost else known, typed)
    question = next(mail for mail in new.mails_to("south") if mail.kind == "question")
    links = BeautifulSoup(question.html, "html.parser").select("a[href*='/choose']")
    buttons = [new.browser.get(a["href"]).text for a in links if "vote for 301" in a.text]
    assert len(buttons) > 1
    for shown in (question.text, question.html, page_of(new, "south"), *buttons):
        words = " ".join(BeautifulSoup(shown, "html.parser").get_text().split())
        warning, *asked = re.split("Did you mean|Send this, south", words)
        assert asked
        assert RESTORED in warning
        assert "Proposal 301 may no longer be the one that you meant" in warning
        assert re.search("It is now one by east: .*I am king", warning)


def test_an_offer_with_a_lost_number_is_spelt_out(room, back_up, restore):
    start(room, "pooker")
    hands = {name: room.look(name)["view"]["hand"] for name in ("north", "east", "south")}
    back_up()
    wanted = hands["south"][0]
    room.post("north", f"offer south {hands['north'][0]} for {wanted}")
    lost = room.reply("south", "status")
    new = restore()
    new.post("east", f"offer south {hands['east'][0]} for {wanted}")
    warning = " ".join(new.reply(lost, "accept 1").text.split()).partition("Did you mean")[0]
    assert f"one from east, in which you give {wanted} and get {hands['east'][0]}" in warning


def test_a_reply_to_a_lost_post_is_posted_only_after_a_yes(room, back_up, restore):
    start(room, "nomic")
    back_up()
    room.reply("north", "Shall we have tea at four?", Subject="Tea")
    new = restore()
    question = new.reply(room.posts_to("east")[-1], "Five would suit me better.")
    assert (question.kind, new.posts_to("south")) == ("question", [])
    new.reply(question, "yes")
    assert "Five would suit me better." in new.posts_to("south")[-1].text


def test_a_moderator_is_asked_too(room, back_up, restore):
    start(room)
    back_up()
    lost = room.reply(room.moderators_mail, "extend all 1d because of a storm")
    new = restore()
    question = new.reply(lost, "pause because the storm goes on")
    assert (question.kind, RESTORED in question.text) == ("question", True)
    assert new.look("north")["status"] == "playing"
    new.reply(question, "yes")
    assert new.look("north")["status"] == "paused"


def test_a_lost_seat_does_not_act_for_the_one_that_gets_its_id(room, back_up, restore):
    start(room)
    back_up()
    start(room)
    lost = room.latest("north")
    new = restore()
    new.start(names=("west", "east"))
    answer = new.reply(lost, "resign")
    assert (answer.kind, RESTORED in answer.text, new.moves()) == ("links", True, [])
    assert new.browser.get(lost.link_to("s")).status_code == 404


def test_a_lobby_is_told(room, back_up, restore):
    plan = Plan(game="mad", name="north", guests=[("east", "east@example.org")])
    organise(room.site, "north@example.org", plan)
    back_up()
    new = restore()
    assert RESTORED in new.latest("east").text
    new.reply("east", "accept")
    assert any(mail.kind == "turn" for mail in new.mails)
    assert host_moves(new)[-3:] == ["restore", "join", "start"]
    assert run("audit").exit_code == 0


def host_moves(room):
    with room.site.database.reading() as session:
        hosts = select(LogEntry.move).where(LogEntry.via == "host").order_by(LogEntry.seq)
        return [move for move in session.exec(hosts) if move != "roll"]


def test_a_lobby_that_is_dealt_before_it_is_told_logs_the_restore_first(room):
    guests = [(name, f"{name}@example.org") for name in ("east", "south")]
    organise(room.site, "north@example.org", Plan(game="pooker", name="north", guests=guests))
    room.sweep()
    room.reply("east", "accept")
    with room.site.database.writing() as session:
        record_restore(session, clock.now())
    with room.site.database.writing() as session:
        deal(room.site, session, session.exec(select(Table)).one())
    assert host_moves(room)[-2:] == ["restore", "start"]
    assert run("audit").exit_code == 0


def old_address(room, name, mark):
    """As release 0.1.0 made them."""
    with room.site.database.reading() as session:
        seat = seats_at(session, find_table(session, room.table))[name]
    named, key = (
        seat.id.to_bytes(4, "big") + mark.to_bytes(4, "big"),
        room.site.settings.secret_keys[0],
    )
    seal = hmac.digest(key.encode(), b"reply-address" + named + seat.nonce.encode(), "sha256")
    return address_with(room.site.settings, named + seal[:12])


def test_an_address_of_the_first_release_plays_only_if_the_backup_knew_it(room, back_up, restore):
    start(room, options={"hand": "3"})
    name, mail = room.mover, room.latest(room.mover)
    back_up()
    new = restore()
    assert "Done" in bare_reply(new, mail, legal_move(new), old_address(new, name, 1)).text
    play(new, 2)
    assert bare_reply(new, mail, legal_move(new), old_address(new, name, 2)).kind == "question"
    assert len(new.moves()) == 3


def copy(source, target):
    with closing(sqlite3.connect(source)) as old, closing(sqlite3.connect(target)) as new:
        old.backup(new)


@pytest.mark.parametrize("has_file", [True, False], ids=["with the data folder", "without"])
def test_a_database_that_is_copied_back_misdirects_nothing(time, room, tmp_path, has_file):
    start(room)
    count_progress(room.site)
    copy(tmp_path / "turnpost.db", tmp_path / "old.db")
    time.tick(timedelta(hours=1))
    lost = play(room, 1)
    count_progress(room.site)
    copy(tmp_path / "old.db", tmp_path / "turnpost.db")
    if not has_file:
        (tmp_path / "progress").unlink()
    with Room() as new:
        new.table = room.table
        for _ in range(2):
            count_progress(new.site)
            new.sweep()
        assert [RESTORED in mail.text for mail in new.mails] == [True] * 4 * has_file
        play(new, 1)
        answer = bare_reply(new, lost, legal_move(new))
        assert (answer.kind, len(new.moves())) == ("question", 1)
        assert "restored from a backup" in answer.text


def test_a_reply_that_is_delivered_again_is_asked_about_once(room, back_up, restore):
    start(room)
    back_up()
    lost = play(room, 1)
    raw = lost.answer(lost.example)
    room.deliver(raw, lost.reply_to)
    new = restore()
    play(new, 1)
    before = len(new.mails)
    for _ in range(2):
        receive(new.site, raw, [])
    assert ([mail.kind for mail in new.mails[before:]], len(new.moves())) == (["question"], 1)
