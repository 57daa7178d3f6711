"""Every table has someone who can act: its moderators, else its organiser, else the staff."""

import logging
from datetime import timedelta

import pytest

from service.moderation.upkeep import retire_former_staff
from service.settings import BadSetting, Settings
from tests.support.acting import act, bounce, halt_table, name_staff, notices, organised
from tests.support.room import run
from tests.support.substitutes import accept


def dispute(room):
    return room.post("east", "dispute entry 5: the deal was odd").json["waiting"]


def test_the_staff_are_the_operator_unless_others_or_nobody_are_named():
    def staff(**given):
        return Settings.read({"TURNPOST_OPERATOR": "op@example.org", **given}).staff

    assert staff() == ("op@example.org",)
    assert staff(TURNPOST_STAFF="A@example.org, b@example.org") == (
        "a@example.org",
        "b@example.org",
    )
    assert staff(TURNPOST_STAFF="nobody") == Settings.read({}).staff == ()
    with pytest.raises(BadSetting, match="TURNPOST_STAFF is wrong"):
        staff(TURNPOST_STAFF="example.org")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("plays", "name", "title"), [(True, "staff", "site's staff"), (False, "west", "organiser")]
)
def test_a_dispute_at_a_table_with_no_moderator_reaches_someone_who_can_rule(
    any_room, plays, name, title
):
    room = any_room
    name_staff(room, "staff")
    organised(room, plays=plays)
    assert f"It has gone to the {title}" in dispute(room)
    assert bool(notices(room, "staff")) == plays
    (notice,) = notices(room, name)
    room.reply(notice, "rule because the shuffle was committed to")
    assert f"The {title} rules on the dispute of east" in room.latest("east").text
    assert run("verify", "-", input=run("export", room.table).stdout).exit_code == 0


@pytest.mark.slow
@pytest.mark.parametrize("trouble", ["plays", "bounces", "is deleted", None])
def test_a_dispute_passes_over_a_moderator_who_cannot_rule(room, trouble):
    name_staff(room, "staff")
    room.start(moderators=[f"{'north' if trouble == 'plays' else 'referee'}@example.org"])
    if trouble == "bounces":
        bounce(room, "referee")
    elif trouble == "is deleted":
        room.sign_in("referee")
        room.submit("/me/delete", "/me/settings", value="referee@example.org")
    assert ("the site's staff" if trouble else "a moderator") in dispute(room)
    assert len(notices(room, "staff")) == bool(trouble)


@pytest.mark.slow
def test_staff_who_play_at_the_table_are_not_said_to_be_able_to_rule(room):
    name_staff(room, "south")
    room.start()
    assert "none of the site's staff can either" in dispute(room)


@pytest.mark.slow
def test_with_no_staff_the_player_is_told_so_and_the_operator_can_see_it(room, caplog):
    room.configure(TURNPOST_METRICS_TOKEN="t")
    room.start()
    with caplog.at_level(logging.WARNING):
        assert "the site has named no staff" in dispute(room)
    assert f"Table {room.table} needs someone who can act" in caplog.text
    metrics = room.browser.get("/metrics", headers={"Authorization": "Bearer t"}).text
    assert "turnpost_staff 0.0" in metrics
    assert "turnpost_staff_queue 1.0" in metrics
    doctor = run("doctor", "--wait", "1s").output
    assert "warn staff: No staff are named" in doctor
    assert "Waiting for the staff: 1 matter" in doctor
    listed = run("queue").output
    assert "east disputes entry 5" in listed
    assert run(*listed.splitlines()[1].split()[1:]).exit_code == 0
    assert run("queue").output == "Nothing waits.\n"


@pytest.mark.slow
def test_a_dispute_that_is_left_for_three_days_is_brought_up_once_and_goes_to_the_staff(
    any_room, time
):
    room = any_room
    name_staff(room, "staff")
    room.start("nomic", moderators=["referee@example.org"])
    dispute(room)
    for days, expected in ((2, (1, 0)), (1, (2, 1)), (3, (2, 1))):
        time.tick(timedelta(days=days))
        room.sweep()
        assert (len(notices(room, "referee")), len(notices(room, "staff"))) == expected
    assert "Nobody has ruled on this in 3 days" in room.latest("staff").text


@pytest.mark.slow
@pytest.mark.parametrize(("name", "title"), [("north", "organiser"), ("staff", "site's staff")])
def test_a_halt_reaches_someone_who_can_retry_and_the_players_are_told_who(room, name, title):
    name_staff(room, "staff")
    organised(room) if name == "north" else room.start()
    halt_table(room)
    assert f"The {title} has been told" in room.latest("east").text
    act(room, notices(room, name)[-1].link_to("s"), "retry")
    assert room.look("east")["status"] == "playing"


@pytest.mark.slow
def test_a_bounce_reaches_the_organiser_without_the_address_and_their_own_reaches_the_staff(room):
    name_staff(room, "staff")
    organised(room)
    bounce(room, "east")
    (notice,) = notices(room, "north")
    assert "Mail to east" in notice.text
    assert "east@" not in notice.text
    assert not notices(room, "staff")
    bounce(room, "north")
    assert "Mail to north" in room.latest("staff").text


@pytest.mark.slow
def test_an_organiser_who_plays_names_a_substitute_by_mail_for_someone_who_resigned(any_room):
    room = any_room
    organised(room)
    room.post("east", "resign")
    (notice,) = notices(room, "north")
    refused = room.reply(notice, "offer east north+2@example.org because I can")
    assert "it is your own" in refused.text
    taken = act(room, notice.link_to("s"), "offer south friend@example.org")
    assert "not done yet" in taken["waiting"]
    assert not room.mails_to("friend")

    act(room, notice.link_to("s"), "offer east friend@example.org", "east has left")
    assert "The organiser offers the seat of east" in room.latest("south").text
    assert room.match.is_bot("east")
    accept(room, "friend")
    assert not room.match.is_bot("east")
    assert "the seat that the organiser offered" in room.latest("friend").text


@pytest.mark.slow
def test_the_organiser_is_told_of_a_player_who_has_fallen_silent(room, time):
    organised(room)
    while not room.match.is_bot("east"):
        if room.mover == "east":
            time.tick(timedelta(days=4))
            room.sweep()
        else:
            room.move(room.mover)
    assert "the seat of east is open" in notices(room, "north")[-1].message["Subject"]


@pytest.mark.slow
def test_someone_taken_off_the_staff_loses_their_link_and_reply_address_for_good(any_room):
    room = any_room
    name_staff(room, "staff")
    room.start()
    dispute(room)
    notice = room.latest("staff")
    console = notice.link_to("s")
    assert "Hands are sealed" in room.browser.get(console).text

    name_staff(room, "other")
    for path in ("", "/post", "/export", "/entries/1"):
        assert room.browser.get(console + path).status_code == 404
    assert act(room, console, "end east")["result"] == "refused"
    assert room.deliver(notice.answer("end east because I can"), notice.reply_to) == []
    assert not room.match.result
    while retire_former_staff(room.site):
        pass
    name_staff(room, "staff")
    assert room.browser.get(console).status_code == 404
