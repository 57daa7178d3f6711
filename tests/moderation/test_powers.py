"""A moderator or an organiser who plays can do nothing alone that favours them."""

import re
from datetime import timedelta

import pytest

from service.engine import Command
from service.moderation import acts
from service.tables.loading import find_table
from tests.support.acting import act, halt_table, name_staff, notices, organised
from tests.support.room import run
from tests.support.substitutes import pass_on

pytestmark = pytest.mark.slow


def founded(room, game="pooker", **options):
    """North both plays and moderates. Returns their console."""
    room.start(game, moderators=["north@example.org"], **options)
    return room.moderators_mail.link_to("s")


def number_in(answer):
    return int(re.search(r"As act (\d+)", answer["waiting"])[1])


def state(room):
    seen = room.look("east")
    return seen["status"], seen["asks"], room.match.snapshot()


def is_sound(room):
    return run("verify", "-", input=run("export", room.table).stdout).exit_code == 0


def test_pausing_alone_and_then_ending_with_oneself_as_winner_wins_nothing(any_room):
    room = any_room
    console = founded(room)
    for command in ("pause", "end north"):
        assert "not done yet" in act(room, console, command)["waiting"]
    assert (room.look("east")["status"], room.match.result) == ("playing", None)
    told = room.latest("south").text
    assert "asks to end the game, with north as the winner. They play here" in told
    assert 'for east and south to send "allow act' in told
    assert is_sound(room)


@pytest.mark.parametrize(
    "command",
    [
        *("pause", "extend all 2d", "adjust north 5", "adjust east 5", "end", "end north"),
        *("remove east", "mute east", "unmute north", "replace east friend@example.org"),
        *("offer east friend@example.org", "rollback 5 confirm", "rule"),
    ],
)
def test_an_act_that_could_favour_them_changes_nothing_until_a_neutral_allows_it(
    room, time, command
):
    name_staff(room, "staff")
    console = founded(room)
    room.post("east", "say Hello")
    room.post("east", "dispute entry 5: the deal was odd")
    before, entries = state(room), len(room.export())
    number = number_in(act(room, console, command))
    assert state(room) == before
    assert [entry["detail"]["act"] for entry in room.export()[entries:]] == ["request"]
    assert not room.mails_to("friend")
    assert "friend@" not in room.latest("south").text + str(room.export())
    assert act(room, console, f"allow act {number}")["result"] == "refused"

    asked = notices(room, "staff")[-1]
    assert command in asked.text
    room.reply(asked, f"allow act {number} because it is fair")
    told = " ".join(mail.text for mail in room.mails_to("south")[-2:])
    assert f"The site's staff allows act {number}" in told
    assert f"Act {number} is allowed. The moderator" in told
    assert is_sound(room)


@pytest.mark.parametrize("command", ["unseal", "move east default", "rollback 5"])
def test_what_would_show_a_secret_or_move_for_a_rival_is_refused(room, command):
    answer = act(room, founded(room), command)
    assert answer["result"] == "refused"
    assert "private" not in answer["reason"]


def test_more_time_is_given_to_a_rival_at_once_and_to_oneself_only_by_leave(room):
    room.start(moderators=[f"{name}@example.org" for name in ("north", "east", "south")])
    consoles = {name: console_of(room, name) for name in (room.mover, room.bystander)}
    assert "waiting" in act(room, consoles[room.mover], f"extend {room.mover} 2d")
    answer = act(room, consoles[room.bystander], f"extend {room.mover} 2d")
    assert (answer["result"], "waiting" in answer) == ("applied", False)


def console_of(room, name):
    room.sign_in(name)
    return re.findall(
        r'href="[^"]*(/s/[^"]+)"[^<]*<b>[^\n]*you moderate', room.browser.get("/me").text
    )[0]


def test_all_the_other_players_can_allow_it_and_one_alone_cannot(any_room):
    room = any_room
    number = number_in(act(room, founded(room), "end north"))
    assert "no say" in room.post("north", f"allow act {number}").json["reason"]
    assert "still waits for south" in room.reply("east", f"allow act {number}").text
    assert not room.match.result
    room.post("south", f"allow act {number}")
    assert room.match.result.winners == ["north"]
    assert is_sound(room)


def test_a_refusal_by_one_player_leaves_it_to_a_neutral(room):
    number = number_in(act(room, founded(room), "pause"))
    room.post("east", f"refuse act {number}")
    assert "does not play" in room.post("south", f"allow act {number}").json["reason"]
    assert run("moderate", room.table, "allow", "act", number, "--reason", "fair").exit_code == 0
    assert room.look("east")["status"] == "paused"


def test_a_pause_is_not_ended_alone_under_either_name_but_a_halt_is(room):
    console = founded(room)
    for name in ("north", "east", "south"):
        room.post(name, "pause")
    for command in ("resume", "retry"):
        assert "waiting" in act(room, console, command)
    assert room.look("east")["status"] == "paused"
    console = founded(room)
    halt_table(room)
    act(room, console, "retry")
    assert room.look("east")["status"] == "playing"


def test_a_nomics_founder_mutes_a_spammer_with_the_word_of_one_other_member(room):
    console = founded(room, "nomic", names=("north", "east", "south", "west"))
    number = number_in(act(room, console, "mute west", "of the advertisements"))
    assert room.post("west", "post Buy now").json["result"] == "applied"
    assert "no say" in room.post("west", f"refuse act {number}").json["reason"]
    room.reply("east", f"allow act {number}")
    assert room.post("west", "post Buy more").json["result"] == "refused"


def test_a_mistake_is_refused_at_once_and_nobody_is_asked(any_room):
    room = any_room
    console, entries = founded(room), len(room.export())
    assert "can't be done" in act(room, console, "adjust east -99999")["reason"]
    assert "not a dispute" in act(room, console, "rule 3")["reason"]
    assert len(room.export()) == entries
    assert room.post("east", "say Hello").status_code == 200


def test_an_act_lapses_in_a_week_and_can_be_taken_back(room, time):
    console = founded(room, "nomic")
    first, second = (number_in(act(room, console, line)) for line in ("end", "pause"))
    assert f"already, as act {first}" in act(room, console, "end")["reason"]
    act(room, console, f"refuse act {second}")
    assert f"No act {second} waits" in room.post("east", f"allow act {second}").json["reason"]
    time.tick(timedelta(days=7))
    assert "No act" in run("moderate", room.table, f"allow act {first}", "--reason", "ok").output


def test_an_act_that_no_longer_fits_when_it_is_allowed_is_dropped_and_all_are_told(room):
    console = founded(room)
    for name in ("north", "east", "south"):
        room.post(name, "pause")
    number = number_in(act(room, console, "resume"))
    run("moderate", room.table, "resume", "--reason", "enough")
    for name in ("east", "south"):
        room.post(name, f"allow act {number}")
    assert "can no longer be done" in room.latest("east").text
    assert is_sound(room)


def test_an_act_that_the_policy_does_not_know_waits(room, monkeypatch):
    done, known = [], acts.lists.commands
    novel = Command("crown", "A new act.", action=lambda context: done.append(context.allowed_as))
    monkeypatch.setattr(acts.lists, "commands", lambda: [*known(), novel])
    number = number_in(act(room, founded(room), "crown"))
    assert number not in done
    for name in ("east", "south"):
        room.post(name, f"allow act {number}")
    assert done[-1] == number


def test_at_an_anonymous_table_the_request_does_not_show_the_moderators_alias(room):
    console = founded(room, "mad", anonymous=True)
    aliases = room.match.dealer.seats
    answer = act(room, console, f"mute {aliases[0]}")
    assert all(alias in answer["waiting"] for alias in aliases)
    assert "waiting" in act(room, console, f"extend {room.mover} 1d")


def test_a_moderator_who_joins_later_is_sealed_again_and_no_longer_neutral(room):
    room.start("nomic", moderators=["referee@example.org"])
    console = room.moderators_mail.link_to("s")
    act(room, console, "unseal")
    room.post("north", "invite referee+playing@example.org")
    room.reply("referee+playing", "accept")
    assert "waiting" in act(room, console, "adjust referee 50")
    assert "Hands are open" not in room.browser.get(console).text


def test_a_moderator_who_plays_under_a_second_confirmed_address_is_not_neutral(room):
    room.start("nomic", moderators=["referee@example.org"])
    console = room.moderators_mail.link_to("s")
    room.sign_in("referee")
    room.submit("/me/settings", do="add", value="east+work@example.org")
    room.submit(room.latest("east+work").link_to("signin"))
    assert "You play here" in room.browser.get(console).text
    assert "waiting" in act(room, console, "end east")


def test_an_organiser_who_passed_their_seat_on_is_still_not_neutral(room):
    organised(room)
    pass_on(room, "north", "friend")
    assert "no staff" in room.post("east", "dispute entry 5: odd").json["waiting"]
    assert "waiting" in act(room, notices(room, "north")[-1].link_to("s"), "rule")


def test_an_organiser_who_does_not_play_keeps_order_but_decides_no_result(room):
    organised(room, plays=False)
    room.post("east", "dispute entry 5: odd")
    console = notices(room, "west")[-1].link_to("s")
    assert ["waiting" in act(room, console, line) for line in ("pause", "end east")] == [
        False,
        True,
    ]
    assert "You only organise" in act(room, console, "unseal")["reason"]


def test_deleting_an_account_strikes_its_address_from_an_act_that_waits(room):
    console = founded(room)
    table = room.table
    act(room, console, "replace east west@example.org")
    room.start(names=("west", "south", "east"))
    room.sign_in("west")
    room.submit("/me/delete", "/me/settings", value="west@example.org")
    with room.site.database.reading() as session:
        assert "replace east [removed]" in find_table(session, table).waiting_acts


def test_a_moderator_who_has_lost_cannot_correct_the_result_alone(room):
    name_staff(room, "staff")
    console = founded(room, "mad")
    for name in ("north", "east"):
        room.post(name, "resign")
    room.post("north", "dispute entry 6: I did not mean to resign")
    number = number_in(act(room, console, "rule winners north"))
    assert room.look("east")["winners"] == ["south"]
    room.reply(notices(room, "staff")[-1], f"allow act {number} because it was a slip")
    assert room.look("east")["winners"] == ["north"]
    assert is_sound(room)


def test_a_rivals_extension_is_not_taken_back_alone_and_a_pause_keeps_its_length(room, time):
    console = founded(room, "mad")
    run("moderate", room.table, "extend", "all", "5d", "--reason", "a holiday")
    assert "waiting" in act(room, console, "unextend")
    number = number_in(act(room, console, "pause 2 days"))
    for name in ("east", "south"):
        room.post(name, f"allow act {number}")
    for hours, status in ((47, "paused"), (2, "playing")):
        time.tick(timedelta(hours=hours))
        room.sweep()
        assert room.look("east")["status"] == status


def test_a_founder_who_asks_to_follow_a_list_sends_it_nothing_meanwhile(dns, room):
    console = founded(room, "nomic")
    for line in ("follow agora@lists.example.org", "copy agora@lists.example.org"):
        assert "waiting" in act(room, console, line)
    assert not [mail for mail in room.mails if "lists.example.org" in mail.to]
    assert "agora@" not in str(room.export())


def test_an_organiser_who_plays_cannot_alone_cancel_another_offer_of_an_empty_seat(room):
    organised(room)
    room.post("east", "resign")
    run("moderate", room.table, "offer", "east", "west@example.org", "--reason", "they asked")
    console = notices(room, "north")[-1].link_to("s")
    for address in ("nobody", "friend@example.org"):
        assert "waiting" in act(room, console, f"offer east {address}")


def test_an_organiser_is_not_shown_who_has_which_alias(room):
    organised(room, plays=False, anonymous="on")
    room.post(room.mover, "resign")
    page = room.browser.get(notices(room, "west")[-1].link_to("s")).text
    assert "as its organiser" in page
    assert "Who is who" not in page
