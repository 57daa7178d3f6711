"""Time starts on Friday 1 January 2027 at 12:00 UTC, and a move has two days."""

from datetime import timedelta

import pytest

from tests.support.room import run
from tests.support.substitutes import accept, pass_on

DAY = timedelta(days=1)

pytestmark = pytest.mark.usefixtures("time")


def due(room, name):
    return room.look(name)["asks"][0]["due"][:16]


def verifies(room):
    return "every move" in run("verify", "-", input=run("export", room.table).stdout).stdout


@pytest.mark.parametrize(
    ("typed", "understood"),
    [
        ("away until 3 Jan", "away until 3 Jan 2027"),
        ("Away till January 3rd, 2027.", "away until 3 Jan 2027"),
        ("away until 2027-01-03", "away until 3 Jan 2027"),
        ("away until Sunday", "away until 3 Jan 2027"),
        ("away until 25/1", "away until 25 Jan 2027"),
        ("away until 1/25/27", "away until 25 Jan 2027"),
        ("away 10 days", "away 10 days"),
        ("away for a week here", "away 7 days here"),
    ],
)
@pytest.mark.slow
def test_an_absence_is_read_as_typed(room, turn, typed, understood):
    assert room.post("north", typed).json["move"] == understood


@pytest.mark.parametrize(
    ("typed", "reason"),
    [
        ("away until 3/4", "Do you mean 4 Mar 2027 or 3 Apr 2027?"),
        ("away until 31 Feb", "can't find that day"),
        ("away until Monday 3 Jan", "can't find that day"),
        ("away until 2026-12-01", "has passed"),
        ("away 10", "how long"),
        ("away", "leaves out"),
    ],
)
@pytest.mark.slow
def test_a_doubtful_date_is_asked_about(room, turn, typed, reason):
    assert reason in room.post("north", typed).json["reason"]


def test_the_clock_stops_while_a_player_is_away_and_runs_when_they_are_back(room, time, turn):
    mover = room.mover
    room.reply(turn, "away 10 days")
    assert due(room, mover) == "2027-01-13T12:00"
    time.tick(4 * DAY)
    room.sweep()
    room.reply(turn, "I'm back")
    assert (due(room, mover), room.moves()) == ("2027-01-07T12:00", [])


def test_a_turn_that_comes_during_an_absence_starts_after_it(room, turn):
    follower = room.bystander
    room.post(follower, "away until 5 Jan")
    room.move(room.mover)
    assert due(room, follower) == "2027-01-08T00:00"


def test_an_absence_covers_every_table_within_each_ones_allowance(any_room):
    room = any_room
    strict = room.start(names=["north"], bots=1, timing={"away_seconds": 3 * 86400})
    room.start(names=["north"], bots=1)
    turn = room.latest("north")
    sent = room.deliver(turn.answer("away 10 days"), turn.reply_to)
    assert due(room, "north") == "2027-01-13T12:00"
    assert ["uses up your time away" in mail.text for mail in sent] == [False, True]
    room.table = strict
    assert due(room, "north") == "2027-01-06T12:00"
    room.start(names=["north"], bots=1)
    assert due(room, "north") == "2027-01-13T12:00"


def test_through_a_link_the_other_tables_wait_for_a_confirmation(room):
    other = room.start(names=["north"], bots=1)
    room.start(names=["north"], bots=1)
    room.post("north", "away 10 days")
    assert due(room, "north") == "2027-01-13T12:00"
    room.table = other
    assert due(room, "north") == "2027-01-03T12:00"
    question = room.latest("north")
    assert ("at this table alone" in question.text, "Not done" in question.text) == (True, False)
    room.browser.post(question.link_to("held"))
    assert due(room, "north") == "2027-01-13T12:00"


@pytest.mark.slow
def test_the_confirmations_of_one_player_use_up_nobody_elses(room):
    names = ["north", "east", "south"]
    room.start(names=names)
    room.start(names=names)
    for name in names * 8:
        room.post(name, "notify turn")
    assert sum(mail.kind == "held" for mail in room.mails) == 24


@pytest.mark.slow
def test_a_pause_takes_everyone_and_gives_back_its_time(room, time, turn):
    mover = room.mover
    room.reply("north", "pause")
    assert "north agrees to pause" in room.latest("south").text
    room.post("east", "pause")
    assert room.look("north")["status"] == "playing"
    time.tick(DAY)
    room.post("south", "pause")
    assert room.look("north")["status"] == "paused"
    assert "is paused" in room.move(mover).json["reason"]

    time.tick(30 * DAY)
    room.sweep()
    for name in ("north", "east", "south"):
        room.post(name, "resume")
    assert (due(room, mover), room.latest(mover).kind) == ("2027-02-02T12:00", "turn")
    room.play_to_the_end()
    assert verifies(room)


def test_a_draw_takes_everyone_within_a_week_and_no_objection(room, time):
    room.start(timing={"deadline": "none"})
    room.post("north", "I offer a draw")
    room.post("east", "object")
    room.post("east", "draw")
    time.tick(8 * DAY)
    room.post("north", "draw")
    room.post("south", "accept draw")
    assert not room.match.result
    room.post("east", "draw")
    assert room.look("north")["winners"] == ["north", "east", "south"]
    assert verifies(room)


def test_nobody_draws_with_bots_or_by_drawing_a_card(room):
    room.start(names=["north"], bots=1)
    assert "only bots" in room.post("north", "draw").json["reason"]
    assert "Nobody may draw by choice" in room.move("north", "draw a card").json["reason"]


@pytest.fixture
def dropped(room, time):
    """North has missed two deadlines in a row, at a table that allows one."""
    room.start(timing={"misses": 2}, options={"hand": "10"}, moderators=["referee@example.org"])
    room.post("east", "tell north our secret")
    while "north" not in room.look("north")["minded"]:
        if room.mover == "north":
            time.tick(2 * DAY)
            room.sweep()
        else:
            room.move(room.mover)


@pytest.mark.slow
def test_a_bot_minds_a_quiet_seat_until_its_player_is_back(room, dropped):
    told = room.latest("north")
    assert 'Reply "back"' in told.text
    for _ in range(3):
        room.move(room.mover)
    assert room.latest("north") is told
    assert ("north", "bot") in [move[:2] for move in room.moves()]
    room.reply(told, "back")
    assert room.look("north")["minded"] == []
    room.play_to_the_end()
    assert verifies(room)


@pytest.mark.parametrize("way", ["player", "moderator", "operator"])
@pytest.mark.slow
def test_a_substitute_gets_the_history_but_not_the_record_and_old_links_die(room, dropped, way):
    old = room.latest("north")
    assert "north has met 0 of 2" in room.post("east", "record").json["answer"]
    if way == "player":
        room.deliver(old.answer("substitute New <new@example.org>"), old.reply_to)
        accept(room, "new")
    elif way == "moderator":
        room.reply("referee", "replace north new@example.org because they have gone quiet")
    else:
        assert (
            run(
                "moderate", room.table, "replace", "north", "new@example.org", "--reason=gone quiet"
            ).exit_code
            == 0
        )
        room.sweep()

    (welcome,) = [mail for mail in room.mails_to("new") if mail.kind != "invitation"]
    assert "You are dealt" in welcome.text
    assert "our secret" in welcome.text
    assert "north has met 0 of 0" in room.post("east", "record").json["answer"]
    assert "has passed on" in room.browser.get(old.link_to("s")).text
    assert "links to it no longer work" in room.latest("north").text
    assert 'Reply "back"' not in welcome.text
    assert ("new@example.org" in room.latest("north").text) == (way == "player")
    assert "/s/" not in room.latest("north").text
    room.deliver(old.answer("resign"), old.reply_to)
    assert room.latest("north").kind == "links"
    assert "example.org" not in str(room.export())
    room.play_to_the_end()
    assert verifies(room)
    room.start()
    assert "you have met 0 of 2" in room.reply("north", "record").text


def test_a_substitute_for_a_resigned_seat_can_win_and_a_rival_cannot_be_one(room, turn):
    room.post("north", "resign")
    assert "already has one" in room.post("north", "substitute east@example.org").json["reason"]
    pass_on(room, "north", "new")
    room.post("east", "resign")
    room.post("south", "resign")
    assert room.match.result.winners == ["north"]


def test_a_seat_that_has_left_pooker_takes_no_substitute(room):
    room.start("pooker")
    room.post("north", "resign")
    assert "out of the game" in room.post("north", "substitute new@example.org").json["reason"]


@pytest.mark.parametrize("game", ["mad", "pooker"])
def test_a_table_where_nobody_answers_sleeps_until_someone_does(room, time, game):
    room.start(game, names=["north"], bots=2)
    for _ in range(6):
        time.tick(2 * DAY)
        room.sweep()
    assert room.look("north")["pause"] == "dormant"
    assert "asleep" in room.latest("north").text
    mails, entries = len(room.mails), len(room.export())
    time.tick(100 * DAY)
    room.sweep()
    assert (len(room.mails), len(room.export())) == (mails, entries)
    answer = room.reply("north", "status")
    assert answer.kind == "turn"
    assert "waiting for bot" not in answer.text
    assert room.look("north")["status"] == "playing"


def test_nothing_after_a_substitution_acts_for_the_newcomer(room, turn):
    mail = room.latest("north")
    room.post("north", "substitute new@example.org")
    invitation, room.workers_are_up = room.latest("new"), False
    room.deliver(invitation.answer("accept"), invitation.reply_to)
    room.deliver(mail.answer("notify off\n\nresign"), mail.reply_to)
    room.workers_are_up = True
    room.sweep()
    assert '"turn"' in room.post("north", "status").json["answer"]
    assert room.moves() == []


def test_a_substitute_brings_their_absence_and_has_an_allowance_of_their_own(room):
    room.start(names=["new"], bots=1)
    room.reply("new", "away 10 days")
    room.start(names=["north"], bots=1, timing={"away_seconds": 8 * 86400})
    room.post("north", "away 5 days")
    pass_on(room, "north", "new")
    assert due(room, "north") == "2027-01-11T12:00"


def test_short_absences_at_a_fixed_hour_are_charged_for_the_time_they_win(room, time):
    room.start(names=["north"], bots=1, timing={"deadline": "mon 18:00 UTC", "away_seconds": 86400})
    for _ in range(3):
        room.post("north", "away 1 second")
        time.tick(2)
    assert due(room, "north") == "2027-01-11T18:00"


def test_a_timer_waits_only_for_players_and_all_hear_when_it_comes_forward(room):
    room.start("pooker")
    room.post("south", "resign")
    room.post("south", "away 30 days")
    room.post("north", "away 20 days")
    assert room.look("east")["timers"][0]["due"] == "2027-01-23T12:00:00Z"
    room.post("north", "back")
    assert "Round 1 ends by Sun 3 Jan" in room.latest("east").text
