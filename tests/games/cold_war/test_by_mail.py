"""A whole turn in one mail, played whole or not at all up to what reveals something."""

import pytest

from service.engine import Dice
from tests.support.cold_war import board, own, seat_at, side
from tests.support.exports import saved
from tests.support.room import run

HAND = "victory-monument united-nations overtime"


@pytest.fixture
def sit(room, monkeypatch):
    def start(north=None, east=None, **facts):
        seat_at(room, monkeypatch, north or side(HAND), east, **facts)

    return start


def played(room):
    return [move for _, via, move in room.moves() if via == "mail"]


def test_a_whole_turn_fits_in_one_mail_with_its_discard(room, sit):
    sit(side(f"{HAND} sabotage sabotage sabotage moon-landing"))
    room.reply(
        "north",
        "Hi! Work is mad this week, so here it is at last.\n\n"
        "1. Start Overtime with one worker\n2. complete overtime\n3. start the UN\n"
        "4. put 2 workers on United Nations\n5. deploy 1 on 1\n6. complete 1\n"
        "7. discard sabotage\n8. end\n\nPlay well!",
    )
    assert (room.match.state.peace, own(room.match, "north").hand_size) == (2, 6)
    assert room.mover == "east"


@pytest.mark.parametrize("typed", ["end\ndiscard summit", "discard summit\nend"])
def test_the_discard_may_come_before_or_after_the_end(room, sit, typed):
    sit(side(f"{HAND} sabotage sabotage"))
    assert "Not done" not in room.reply("north", typed).text
    assert room.mover == "east"


def test_a_line_may_be_repeated(room, sit):
    sit()
    room.reply("north", "start un\ndeploy 1 on 1\ndeploy 1 on 1\nend")
    assert board(room.match, "north") == {1: ("united-nations", 2)}


@pytest.mark.parametrize(
    ("typed", "reason"),
    [
        ("start un\ndeploy 3 on un\nend", "2 workers left"),
        ("start monument\ncomplete monument\nend", "costs 1 worker, and has 0"),
        ("start un\nstart monumnet\nend", 'then "start victory-monument", then "end"'),
        ("start statue\nend", 'can\'t read "statue"'),
        ("start un\ndepoly 2 on un\nend", "depoly"),
        ("start un\nput workers on it\nend", "put workers on it"),
        ("start un\nsabotage the big one\nend", "sabotage the big one"),
        ("start un\nend\nOh, scratch that.", "take it back"),
        ("start un with 2\nScratch that.", "take it back"),
        ("start un\nOops, I meant start monument\nend", "take it back"),
        ("I have decided not to\nstart un\nend", "sentence before it"),
        ("start un\nI have decided not to\nend", "sentence before it"),
    ],
)
@pytest.mark.slow
def test_one_bad_line_leaves_the_turn_unplayed(room, sit, typed, reason):
    sit()
    answer = room.reply("north", typed)
    assert played(room) == []
    assert reason in answer.text


def test_what_has_been_seen_stands_and_the_lines_after_it_go_together(room, sit):
    sit()
    room.reply("north", "start monument with 2\ncomplete 1\nstart un\ndeploy 1 on un\nend")
    assert played(room) == ["start victory-monument with 2", "complete 1"]
    room.reply("north", "start un\nend")
    assert room.mover == "east"


def test_a_second_run_is_tried_in_the_position_that_the_first_left(room, sit):
    sit(side(HAND, "victory-monument:2"))
    room.reply("north", "complete 1\nstart un\ndeploy 2 on 1\ncomplete 1\nend")
    assert (room.mover, room.match.state.peace) == ("east", 1)


def test_completing_a_peace_card_can_be_undone(room, sit):
    sit()
    room.reply("north", "start un with 2\ncomplete un\nscrap un\nend")
    assert played(room) == []


@pytest.mark.parametrize("war", [False, True])
@pytest.mark.parametrize(
    "projects", ["summit:2", "victory-monument:2", "summit:2 victory-monument:2"]
)
def test_complete_is_listed_once_with_every_ready_project(room, sit, projects, war):
    sit(side(HAND, projects), side(board="bomber-wing:2:up"), war=war)
    letter = room.latest("north")
    assert letter.text.count("complete PROJECT") == letter.html.count("complete PROJECT") == 1
    assert room.reply("north", "help").text.count('Type "complete PROJECT"') == 1
    assert room.browser.get(room.link("north")).text.count('data-verb="complete"') == 1
    examples = room.look("north")["asks"][0]["examples"]
    offered = [move for move in examples if move.startswith("complete")]
    assert offered == [f"complete {number}" for number in board(room.match, "north")]


def test_talk_is_sent_even_if_the_turn_is_refused(room, sit):
    sit()
    room.reply("north", "start un\nsay good luck\n\nscrap 4")
    assert played(room) == ["say good luck"]


def test_a_question_to_the_defender_stops_the_mail(room, sit):
    sit(side("spy-operation"), side(board="counter-intelligence:1"))
    answer = room.reply("north", "start spy with 1\ncomplete spy\nend")
    assert "waiting for east" in answer.text
    room.reply("east", "counter")
    room.reply("north", "start summit with 1\nend")
    assert board(room.match, "north") == {1: ("summit", 1)}
    assert room.mover == "east"


def test_declining_war_and_the_turn_fit_in_one_mail(room, sit):
    sit(side(HAND, "bomber-wing:2:up"))
    room.reply("north", "no war\nstart un with 2\nend")
    assert room.mover == "east"


def test_a_declaration_and_its_first_strike_go_together(room, sit):
    sit(side(board="bomber-wing:2:up missile-silo:4"), side(board="summit:1"))
    wrong = ("complete 2\nfire at 3", "fire at 1\nfire at points", "fire at pionts", "no war")
    for typed in wrong:
        room.reply("north", f"declare war\n{typed}")
        assert played(room) == []
    room.reply("north", "I declare war.\ncomplete silo\nfire at points")
    assert played(room) == ["declare war", "complete 2", "fire at points"]


@pytest.mark.slow
def test_a_whole_game_is_played_by_mail_and_verifies(room, tmp_path):
    room.start("cold-war", ["north"], bots=1)
    dice = Dice(b"north", "moves")
    while not (match := room.match).result:
        (question,) = match.questions
        lines, revocable = [], True
        # One mail holds the moves up to the first that would show its sender something.
        while revocable:
            lines.append(match.game.bot(match.view("north"), match.questions[0].ask, dice))
            match.apply(move := match.understand("north", lines[-1], [question.key]))
            revocable = move.command.revocable and "north" in match.awaited()
        assert "Not done" not in room.reply("north", "\n".join(lines)).text
    assert match.result.reason in room.latest("north").text
    log = tmp_path / "game.jsonl"
    log.write_bytes(saved(room.export()).getvalue())
    assert run("verify", log, "--receipt", room.latest("north").receipt).exit_code == 0
