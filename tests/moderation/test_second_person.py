"""Whose word counts as a second person's, and what they are told of the act."""

from datetime import timedelta

import pytest

from tests.moderation.test_powers import founded, is_sound, number_in
from tests.support.acting import act, name_staff, notices, organised
from tests.support.pages import words
from tests.support.refusals import page_of
from tests.support.room import run
from tests.support.substitutes import pass_on

pytestmark = pytest.mark.slow
FOUR = ("north", "east", "south", "west")


def rival_is_asked(room, **options):
    """At Pooker with turns of two days, east and south owe a vote."""
    console = founded(room, **options)
    room.move("north", "motion")
    return console


def test_a_rival_is_given_one_turn_in_all_and_more_waits(room):
    console = rival_is_asked(room)
    assert "waiting" in act(room, console, "extend east 60d")
    waited = ["waiting" in act(room, console, f"extend east {t}") for t in ("1d", "24h", "1h")]
    assert waited == [False, False, True]


def test_ones_own_extension_is_taken_back_alone_and_what_stays_of_it_still_counts(room, time):
    console = rival_is_asked(room)
    act(room, console, "extend east 2d")
    time.tick(timedelta(hours=70))
    room.sweep()
    answer = act(room, console, "unextend")
    assert (answer["result"], "waiting" in answer) == ("applied", False)
    assert "comes forward 2 hours" in room.latest("east").text
    assert "waiting" in act(room, console, "extend east 3h")


def test_a_player_who_has_gone_silent_is_not_needed_to_remove_them(room, time):
    console = founded(room, "mad")
    while not room.match.is_bot("east"):
        if room.mover == "east":
            time.tick(timedelta(days=2))
            room.sweep()
        else:
            room.post(room.mover, "say Still here")
            run("moderate", room.table, "move", room.mover, "default", "--reason", "asked to")
    answer = act(room, console, "remove east")
    assert "for south to send" in answer["waiting"]
    room.post("south", f"allow act {number_in(answer)}")
    assert "east" in room.match.dealer.books.resigned


def test_the_operator_is_mailed_where_nobody_else_can_allow_it(room):
    room.configure(TURNPOST_OPERATOR="operator@example.org", TURNPOST_STAFF="nobody")
    answer = act(room, founded(room), "replace east friend@example.org")
    assert answer["waiting"].endswith("for the site's operator.")
    mail = room.latest("operator").text
    assert f"turnpost moderate {room.table}" in mail
    assert "friend@" not in mail


@pytest.mark.parametrize("asks_first", [True, False])
def test_the_moderators_own_substitute_is_not_the_second_person(room, asks_first):
    console = founded(room, "mad", names=FOUR)
    room.post("west", "resign")
    answer = act(room, console, "mute east") if asks_first else None
    act(room, console, "offer west friend@example.org")
    room.reply("friend", "accept")
    number = number_in(answer or act(room, console, "mute east"))
    assert "was not seated by" in room.reply("friend", f"allow act {number}").text
    assert room.post("east", "say Hello").json["result"] == "applied"
    room.post("south", f"allow act {number}")
    assert "You have been muted" in room.post("east", "say Hello").json["reason"]


def test_a_substitute_who_is_the_only_other_player_cannot_hand_the_moderator_the_game(room):
    console = founded(room, "mad")
    room.post("south", "resign")
    act(room, console, "offer south friend@example.org")
    room.reply("friend", "accept")
    room.post("east", "resign")
    room.reply("friend", f"allow act {number_in(act(room, console, 'end north'))}")
    assert not room.match.result


def test_whoever_took_over_the_moderators_own_seat_is_not_the_second_person(room):
    console = founded(room)
    pass_on(room, "north", "friend")
    assert "for south to send" in act(room, console, "mute east")["waiting"]


def test_a_member_whom_the_founder_has_just_invited_is_not_the_second_person(room):
    console = founded(room, "nomic")
    room.post("north", "invite friend@example.org")
    room.reply("friend", "accept")
    assert "friend" in room.match.dealer.seats
    assert is_sound(room)
    assert "for south to send" in act(room, console, "mute east")["waiting"]


def test_an_organisers_acts_are_not_put_down_to_a_moderator(room):
    name_staff(room, "staff")
    organised(room, plays=False)
    room.post("east", "dispute entry 5: odd")
    console = notices(room, "west")[-1].link_to("s")
    act(room, console, f"extend {room.mover} 1d")
    assert "the organiser's decision" in room.latest("east").text
    number = number_in(act(room, console, "end east"))
    room.reply(notices(room, "staff")[-1], f"allow act {number} because it is fair")
    assert room.match.result.reason == "The organiser has ended the game."
    assert is_sound(room)


@pytest.mark.parametrize(
    ("command", "wish"),
    [
        ("end north east", "end the game, with north and east as the winners"),
        ("adjust east -2", "take 2 points from east"),
        ("pause 3d", "pause the game for 3 days"),
        ("replace east friend@example.org", "give the seat of east to someone else"),
        ("rule", 'rule on the complaint of east, "the deal was odd"'),
        ("rollback 5 confirm", "undo all play after entry 5"),
    ],
)
def test_a_request_is_put_in_plain_words_on_the_page_and_in_mail(room, command, wish):
    console = founded(room)
    room.post("east", "dispute entry 5: the deal was odd")
    act(room, console, command)
    assert f"asks to {wish}" in words(page_of(room, room.link("south")).select_one("[id^=act-]"))
    assert f"asks to {wish}" in " ".join(room.latest("south").text.split())
