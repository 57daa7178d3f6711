"""Until the deal, a guest can think again, and choose their name."""

import pytest

from service.audit.chain import derive_seed
from service.lobby.answers import close_lobby
from service.tables.loading import find_table
from tests.support.lobbies import Lobby
from tests.support.room import run

pytestmark = pytest.mark.slow

MEMBERS = "name,email,points\nnorth,north@example.org,1\nDr,east@example.org,70\n"


@pytest.mark.parametrize("typed", ["withdraw", "I withdraw.", "decline"])
def test_a_guest_withdraws_by_mail_and_comes_back(room, typed):
    lobby = Lobby(room)
    lobby.send("east", "accept first phrase")
    lobby.send("east", typed)
    assert "You have withdrawn" in lobby.last("east")
    assert "east has withdrawn" in lobby.last("north")
    lobby.send("east", "accept second phrase")
    lobby.send("south", "accept")
    assert lobby.seats == ["north", "east", "south"]
    assert lobby.is_verified_once_ended()


def test_a_bare_no_gives_up_no_seat_until_it_is_confirmed(room):
    lobby = Lobby(room)
    lobby.send("east", "accept")
    assert room.reply("east", "No").kind == "question"
    assert "You have withdrawn" in room.reply("east", "yes").text


def test_a_seat_from_the_join_link_goes_back_to_it(room):
    lobby = Lobby(room, open_seats="1")
    lobby.apply("west", "west@example.org")
    lobby.send("west", "accept")
    assert "join link, to share" not in lobby.text()
    lobby.send("west", "withdraw")
    assert "1 free seat" in lobby.text()


def test_declining_can_be_undone_at_a_table_with_no_free_seat(room):
    lobby = Lobby(room)
    for name, typed in (("east", "decline"), ("east", "accept"), ("south", "accept")):
        lobby.send(name, typed)
    assert lobby.seats == ["north", "east", "south"]


def test_the_question_says_when_declining_would_deal(room):
    lobby = Lobby(room)
    link = room.latest("east").link_to("s")
    assert "starts at once" not in lobby.text(link)
    lobby.send("south", "accept")
    assert "starts at once without you" in lobby.text(link)
    lobby.send("east", "decline")
    assert lobby.seats == ["north", "south"]


def test_bots_are_not_dealt_in_alone(room):
    lobby = Lobby(room, name="", guests="east@example.org", bots="2")
    lobby.send("east", "decline")
    assert "Only bots have a seat" in lobby.text("/me")


@pytest.mark.parametrize(
    "mails",
    [
        ["name Ann", "accept"],
        ["accept\nname Ann"],
        ["accept", "My name is Ann."],
        ["accept", "Call me Ann", "yes"],
        ["Hello,\n\nI accept. My name is Ann.\n\nThanks"],
        ["accept as Ann", "yes"],
        ["accept\nMy name is Dr. Ann Seat", "yes"],
        ["accept under the name Ann with the phrase hello"],
    ],
    ids=str,
)
def test_a_guest_chooses_their_name_by_mail(room, mails):
    lobby = Lobby(room)
    for typed in mails:
        lobby.send("east", typed)
    lobby.send("south", "accept")
    assert lobby.seats == ["north", "Ann", "south"]
    assert run("audit").exit_code == 0


def test_a_name_that_will_not_do_accepts_nothing(room):
    lobby = Lobby(room)
    for name, reason in (("South", "is taken"), ("bank", "for the house"), ("4", "can't name")):
        lobby.send("east", f"name {name}\naccept")
        assert reason in lobby.last("east")
    assert lobby.states()["east"] == "sent"


def test_a_new_name_keeps_its_balance_and_offices_and_takes_nobody_elses(any_room):
    offices = {"option-clerk": "dr", "option-officers": "Herald=Dr; Keeper=West"}
    room, lobby = any_room, Lobby(any_room, "nomic", members=MEMBERS, **offices)
    lobby.send("east", "accept")
    lobby.send("east", "name West")
    assert "kept for someone else" in lobby.last("east")
    lobby.send("east", "name East")
    lobby.send("south", "accept")
    assert room.match.dealer.balance("East", "points") == 70
    assert room.match.state.officers == {"Clerk": "East", "Herald": "East"}
    assert lobby.is_verified_once_ended()


def test_a_latecomer_chooses_a_name_unless_something_waits_under_the_old_one(room):
    guests = "south@example.org west@example.org"
    lobby = Lobby(room, "nomic", members=MEMBERS, guests=guests)
    lobby.send("south", "accept")
    lobby.do("start")
    lobby.send("west", "name Wes\naccept")
    lobby.send("east", "name East\naccept")
    assert "that name must stay" in lobby.last("east")
    assert lobby.seats == ["north", "south", "Wes"]


def test_a_name_chosen_at_an_anonymous_table_stays_out_of_its_log(room):
    lobby = Lobby(room, anonymous="on")
    for name, typed in (("east", "accept"), ("east", "name Qzann"), ("south", "accept")):
        lobby.send(name, typed)
    assert "Qzann" not in str(room.export())
    assert lobby.is_verified_once_ended()
    assert ["Qzann"] in room.export()[-1]["detail"]["people"].values()


def test_a_name_that_is_changed_after_the_last_phrase_does_not_change_the_seed(room):
    lobby = Lobby(room, open_seats="1")
    lobby.send("east", "accept my phrase")
    lobby.send("south", "accept the last phrase")
    lobby.send("east", "name Orient")
    close_lobby(room.site, room.table, start=True)
    with room.site.database.reading() as session:
        table = find_table(session, room.table)
    joins = [["north", ""], ["east", "my phrase"], ["south", "the last phrase"]]
    assert "Orient" in lobby.seats
    assert table.seed == derive_seed(table.secret, joins).hex()
