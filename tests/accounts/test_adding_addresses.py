"""An address that has only been invited can be added to an account. One in use can't."""

import pytest

from tests.support.stored import sql

pytestmark = pytest.mark.slow


def invite(room, guests):
    room.sign_in("south")
    page = room.submit("/new/mad", name="south", guests=guests)
    room.table = page.request.path.rpartition("/")[2]


def add_work(room):
    room.sign_in("north")
    room.submit("/me/settings", do="add", value="work@example.org")
    return room.submit(room.latest("work").link_to("signin"))


def answer(room, mail, typed):
    room.deliver(mail.answer(typed), mail.reply_to)


def places(room, name="north"):
    mine = f"SELECT player_id FROM address WHERE email = '{name}@example.org'"
    rows = sql(room, f"SELECT name, standing FROM seat WHERE player_id = ({mine}) ORDER BY id")
    return [tuple(row) for row in rows]


def test_an_address_that_was_only_invited_is_added_and_brings_its_invitation(any_room):
    room = any_room
    invite(room, "work@example.org")
    invitation = room.latest("work")
    assert f"invitation to table {room.table} is now yours" in add_work(room).text
    assert "work@example.org" in room.browser.get("/me/settings").text
    assert room.table in room.browser.get("/me").text
    assert len(sql(room, "SELECT id FROM player")) == 2
    answer(room, invitation, "accept")
    assert places(room) == [("work", "seated")]
    assert room.latest("north").link_to("s") == room.link("work")


def test_an_invitation_to_a_table_that_was_called_off_is_no_obstacle(room):
    invite(room, "work@example.org")
    room.submit(f"/me/tables/{room.table}", do="cancel")
    page = add_work(room).text
    assert "The address is added" in page
    assert room.table not in page


def test_an_invitation_that_the_organiser_took_back_is_no_obstacle(room):
    invite(room, "work@example.org, east@example.org")
    room.submit(f"/me/tables/{room.table}", do="remove", name="work")
    assert places(room, "work")[0][1] == "removed"
    assert "The address is added" in add_work(room).text


def test_the_offer_of_a_seat_in_a_game_under_way_moves_too(room):
    room.start(names=["east", "south"])
    room.reply("east", "substitute work@example.org")
    offer = room.latest("work")
    assert f"invitation to table {room.table} is now yours" in add_work(room).text
    answer(room, offer, "accept")
    assert ("east", "seated") in places(room)


@pytest.mark.parametrize("own", ["seated", "invited"])
def test_at_a_table_where_both_have_a_place_the_second_is_declined(any_room, own):
    room = any_room
    invite(room, "north@example.org, work@example.org, east@example.org")
    invitation, second = room.latest("north"), room.latest("work")
    if own == "seated":
        answer(room, invitation, "accept")
    assert "is being declined" in add_work(room).text
    assert places(room) == [("north", own)]
    assert room.browser.get(second.link_to("s")).status_code == 404
    for mail in (invitation, room.mails_to("east")[0]):
        answer(room, mail, "accept")
    assert sorted(room.look("north")["seats"]) == ["east", "north", "south"]
    assert room.look("north")["status"] == "playing"


def test_someone_who_declined_at_one_address_keeps_the_invitation_to_the_other(room):
    invite(room, "north@example.org, work@example.org, east@example.org")
    answer(room, room.latest("north"), "decline")
    add_work(room)
    assert places(room) == [("work", "invited")]


@pytest.mark.parametrize(
    "use",
    [
        lambda room: room.sign_in("work"),
        lambda room: room.start(names=["work"], bots=1),
        lambda room: room.start(names=["east"], bots=1, moderators=["work@example.org"]),
    ],
    ids=["signed in", "plays", "moderates"],
)
def test_an_address_that_is_in_use_is_refused_with_a_way_forward(room, use):
    use(room)
    page = add_work(room)
    assert page.status_code == 422
    assert "account of its own" in page.text
    assert 'href="/signin?next=/me/settings"' in page.text
    assert "work@example.org" not in room.browser.get("/me/settings").text


def test_the_invitations_stay_where_they_are_until_the_address_is_proved(room):
    invite(room, "work@example.org")
    room.sign_in("north")
    room.submit("/me/settings", do="add", value="work@example.org")
    assert "north@example.org" in room.browser.get(room.latest("work").link_to("signin")).text
    assert (places(room), places(room, "work")) == ([], [("work", "invited")])
