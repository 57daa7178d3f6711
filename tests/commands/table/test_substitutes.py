"""Time starts on Friday 1 January 2027 at 12:00 UTC, and a move has two days."""

from datetime import timedelta

import pytest

from tests.support.reports import bounce
from tests.support.room import JSON, run
from tests.support.stored import everything_stored
from tests.support.substitutes import accept, pass_on

DAY = timedelta(days=1)

pytestmark = [pytest.mark.usefixtures("time"), pytest.mark.slow]


def start(room, **options):
    room.start(moderators=["referee@example.org"], **options)
    return room.link("north")


def offer(room, name="new", seat="north"):
    assert room.post(seat, f"substitute {name}@example.org").status_code == 200
    return room.latest(name)


def act(room, command):
    body = {"move": f"{command} because it is needed"}
    return room.browser.post(room.moderators_mail.link_to("s"), json=body).json


def opens(room, link):
    return room.browser.get(link, headers=JSON).status_code == 200


def delete_account(room, name):
    room.sign_in(name)
    room.submit("/me/delete", "/me/settings", value=f"{name}@example.org")


def test_the_seat_stays_with_its_player_until_the_substitute_accepts(any_room):
    room = any_room
    link, before = start(room), room.look("north")
    room.reply("north", "substitute new@example.org")
    (invitation,) = room.mails_to("new")
    for fact in ("north (north@example.org)", "MAD", room.table, "2 days", "/rules/mad", "decline"):
        assert fact in invitation.text
    assert room.look("north")["asks"] == before["asks"]
    assert room.look("east")["events"][-1]["text"].count("substitute") == 0
    assert "Waiting for new@example.org" in room.browser.get(link).text

    welcome = accept(room, "new")
    assert "the seat that north offered" in welcome.text
    assert "ABOUT THE GAME" in welcome.text
    assert "new@example.org has accepted" in room.latest("north").text
    page = room.browser.get(link)
    assert (page.status_code, "Your seat has passed on" in page.text) == (200, True)
    assert not opens(room, link)
    assert room.browser.post(link, json={"move": "resign"}).status_code == 404
    assert "example.org" not in str(room.export())
    act(room, "end")
    assert "every move" in run("verify", "-", input=run("export", room.table).stdout).stdout


def test_an_invitation_opens_nothing_of_the_seat_before_or_after(room):
    start(room)
    room.post("east", "tell north our secret")
    invitation = offer(room)
    link = invitation.link_to("s")
    assert "north@" not in invitation.text
    assert room.browser.post(link, json={"move": "resign"}).status_code == 422
    for _ in range(2):
        paths = (link, f"{link}/export", f"{link}/replay", f"{link}/archive/threads")
        seen = [room.browser.get(path, follow_redirects=True).text for path in paths]
        assert not any("our secret" in text or "dealt" in text for text in seen)
        assert not room.browser.get(link, headers=JSON).json["view"]
        room.browser.post(link, json={"move": "accept"})
    assert "our secret" in room.latest("new").text


@pytest.mark.parametrize(
    ("ending", "told"),
    [
        ("decline", "has declined"),
        ("bounce", "could not be delivered"),
        ("silence", "has not answered in 7 days"),
        ("deletion", "The person you asked has declined"),
    ],
)
def test_an_offer_that_fails_is_told_once_and_loses_nothing(any_room, time, ending, told):
    room = any_room
    link = start(room, timing={"deadline": "none"})
    invitation = offer(room)
    if ending == "decline":
        room.deliver(invitation.answer("no thank you"), invitation.reply_to)
    elif ending == "bounce":
        room.deliver(bounce(invitation.to, invitation), "play@localhost")
    elif ending == "silence":
        time.tick(7 * DAY)
    else:
        delete_account(room, "new")
        assert "new@" not in everything_stored(room)
    assert told in room.browser.get(link).text
    room.sweep()
    room.sweep()
    assert sum(told in mail.text for mail in room.mails_to("north")) == 1
    assert room.browser.post(invitation.link_to("s"), json={"move": "accept"}).status_code >= 400
    assert opens(room, link)


@pytest.mark.parametrize("change", ["take back", "correct", "new links", "deletion", "end"])
def test_an_offer_that_is_overtaken_cannot_be_accepted(room, change):
    start(room)
    offer(room)
    if change == "take back":
        room.reply("north", "substitute nobody")
    elif change == "correct":
        offer(room, "other")
    elif change == "new links":
        room.sign_in("north")
        room.submit("/me/settings", do="replace")
    elif change == "deletion":
        delete_account(room, "north")
    else:
        act(room, "end")
    assert "Nothing more is asked of you" in accept(room, "new").text
    assert "reseat" not in [entry["move"] for entry in room.export()[1:]]


def test_one_person_cannot_accept_two_seats(room):
    link = start(room)
    first = offer(room)
    offer(room, seat="east")
    accept(room, "new")
    assert "already has one" in room.reply(first, "accept").text
    assert opens(room, link)


def test_an_offer_outlasts_a_resignation_and_a_rollback(room):
    start(room)
    entry = room.export()[-1]["seq"]
    room.move(room.mover)
    offer(room)
    assert act(room, f"rollback {entry} confirm")["result"] == "applied"
    room.post("north", "resign")
    accept(room, "new")
    assert room.look("north")["resigned"] == []


def test_a_seat_that_has_left_the_game_meanwhile_cannot_be_taken(room):
    start(room, game="pooker")
    link = offer(room).link_to("s")
    room.post("north", "resign")
    assert "out of it" in room.browser.get(link).text
    assert "out of the game" in accept(room, "new").text


def test_strangers_are_asked_once_each_and_only_five_a_day(room):
    start(room)
    for name in ("a", "a", "b", "c", "d", "e"):
        offer(room, name)
    assert len(room.mails_to("a")) == 1
    assert "tomorrow" in room.post("north", "substitute f@example.org").json["reason"]
    assert "play as north" in accept(room, "e").text


def test_a_substitute_gets_nothing_that_was_the_old_players_own(room, time):
    room.start(names=["north"], bots=1, options={"hand": "10"})
    for command in ("zone Tokyo", "notify all", "next play 9zz", "away 1 day"):
        room.post("north", command)
    time.tick(3 * DAY)
    room.sweep()
    assert "Your time ran out" in room.latest("north").text
    time.tick(DAY)
    welcome = pass_on(room, "north", "new")
    log = room.post("north", "log").json["answer"]
    for text in (welcome.text, room.browser.get(room.link("north")).text, log):
        assert "You are dealt" in text
        assert "Your time ran out" not in text
        assert "queued move" not in text
        assert "JST" not in text
    status = room.post("north", "status").json["answer"]
    assert all(part in status for part in ("orders: none", '"turn"', "30 days more"))
    assert room.look("north")["asks"][0]["due"] == "2027-01-07T12:00:00Z"


def test_passing_a_seat_round_renews_its_time_away_only_twice(room):
    room.start(names=["north"], bots=1)
    granted = []
    for name in ("a", "b", "c"):
        room.post("north", "away 30 days here")
        pass_on(room, "north", name)
        granted.append("30 days more" in room.post("north", "status").json["answer"])
    assert granted == [True, True, False]


def test_an_anonymous_table_shows_no_alias_and_does_not_say_who_sits_there(room):
    room.start(anonymous=True)
    aliases = room.match.dealer.seats
    assert "is asked by mail" in room.reply("north", "substitute east@example.org").text
    invitation = room.latest("east")
    shown = invitation.text + room.browser.get(invitation.link_to("s")).text
    assert [alias for alias in aliases if alias in shown] == []
    assert "already has one" in accept(room, "east").text


def test_a_moderator_can_ask_first_and_hears_the_answer(room):
    link = start(room)
    act(room, "offer north first@example.org")
    act(room, "offer north nobody")
    assert "no longer on offer" in accept(room, "first").text
    act(room, "offer north new@example.org")
    assert "The moderator asks you to take over the seat of north" in room.latest("new").text
    assert "new@" not in room.browser.get(link).text
    assert "that the moderator offered" in accept(room, "new").text
    assert "new@example.org has accepted" in room.latest("referee").text
    assert not opens(room, link)


def test_a_seat_that_is_given_at_once_says_by_whom_and_how_to_refuse(room):
    start(room)
    offer(room, "friend")
    act(room, "replace north new@example.org")
    assert "The moderator has given you a seat" in room.latest("new").text
    assert 'do not want it, reply with the word "resign"' in room.latest("new").text
    assert "no longer on offer" in accept(room, "friend").text


ASKING = [("mad", "substitute"), ("nomic", "invite")]


@pytest.mark.parametrize(("game", "verb"), ASKING)
def test_nobody_is_asked_at_an_address_that_is_mistyped_or_in_doubt(room, game, verb):
    room.start(game)
    for typed, reason in {
        "sue@example": "lacks an ending",
        "Sue <sue@example.con>": 'ends in ".con"',
        "sue@example.org, bob@example.org": "one email address",
        "sue@example.org if I am late": "one email address",
    }.items():
        assert reason in room.post("north", f"{verb} {typed}").json["reason"]
    assert not room.mails_to("sue")


@pytest.mark.parametrize(("game", "verb"), ASKING)
def test_an_address_is_read_as_the_lobby_reads_it(room, game, verb):
    room.start(game)
    for address, typed in {
        "sue@example.org": "Sue Ray <sue@example.org>",
        "bob@example.org": '"Ray, Bob" <mailto:bob@example.org>',
        "kim@example.org": "kim@example.org (Kim).",
        "lee@localhost": "lee@localhost",
    }.items():
        assert room.post("north", f"{verb} {typed}").status_code == 200
        assert any(address in mail.to for mail in room.mails)


def test_a_moderator_cannot_give_a_seat_to_an_address_that_no_mail_reaches(room):
    start(room)
    for verb in ("offer", "replace"):
        assert "lacks an ending" in act(room, f"{verb} north sue@example")["reason"]


@pytest.mark.parametrize("tapped", [{"tapped": "yes"}, {}])
def test_an_open_page_no_longer_says_that_someone_is_asked_once_they_decline(room, tapped):
    fields = {"once": "1", "move": "substitute sue@example.org", **tapped}
    page = room.browser.post(start(room), data=fields, follow_redirects=True)
    assert "is asked by mail" in page.text
    room.browser.post(room.latest("sue").link_to("s"), json={"move": "decline"})
    later = room.browser.get(page.request.url).text
    assert ("has declined" in later, "is asked by mail" in later) == (True, False)
