"""Setting up a table with a referee: on the form, by mail and by the command line."""

import json
import re

import pytest

from service.engine import Refusal
from service.lobby.plans import line_up
from service.lobby.requests import find_request, read_plan
from tests.support.room import run
from tests.support.substitutes import pass_on

GUESTS = "East Wind <east@example.org>, south@example.org"


def create(room, referee, **fields):
    room.sign_in("north")
    typed = {"name": "north", "guests": GUESTS, "option-referee": referee} | fields
    page = room.submit("/new/freeform", **typed)
    room.table = page.request.path.rpartition("/")[2]
    return page


def accept(room, *names):
    for name in names:
        room.deliver(room.latest(name).answer("accept"), room.latest(name).reply_to)


def test_the_form_offers_the_turns_and_the_referee_unfolded(room):
    room.sign_in("north")
    unfolded = room.browser.get("/new/freeform").text.partition("<details")[0]
    assert 'name="option-turns" value="together" checked' in unfolded
    assert 'name="option-turns" value="in-order"' in unfolded
    assert 'name="option-referee"' in unfolded


@pytest.mark.parametrize(
    ("typed", "seat"),
    [
        ("Me", "north"),
        ("north@example.org", "north"),
        ("EAST", "East"),
        ("east  wind", "East"),
        ("South@Example.org", "south"),
        ("West <west@example.org>", "West"),
    ],
)
@pytest.mark.slow
def test_a_referee_is_named_in_any_plain_way(room, typed, seat):
    assert f"{seat}, the referee" in create(room, typed, **{"option-turns": "in-order"}).text
    accept(room, *{"east", "south", seat.lower()} - {"north"})
    options = room.match.dealer.options
    assert (options["turns"], options["referee"], options["checked"]) == ("in-order", seat, False)


@pytest.mark.parametrize(
    ("typed", "fields", "reason"),
    [
        ("me", {"name": ""}, "you need a seat, so give your name"),
        ("bot1", {"bots": "1"}, "bot1, a bot"),
        ("west", {}, "The people are: north, East and south"),
        ("west@", {}, "is wrong"),
        ("east", {"guests": f"{GUESTS}, East Gate <gate@example.org>"}, "or gate@example.org"),
    ],
)
def test_a_referee_in_doubt_is_refused_and_the_form_is_kept(room, typed, fields, reason):
    page = create(room, typed, **fields)
    assert (page.status_code, reason in page.text) == (422, True)
    assert f'name="option-referee" value="{typed}"' in page.text


def test_a_guest_whose_name_is_taken_referees_under_the_name_that_they_get(room):
    create(room, "gate@example.org", guests=f"{GUESTS}, East Gate <gate@example.org>")
    assert "You are to be the referee." in room.latest("gate").text
    assert "East2 is to be the referee." in room.latest("east").text


def test_the_organiser_hears_at_once_that_the_referee_has_declined(room):
    path = create(room, "east").request.path
    room.deliver(room.latest("east").answer("decline"), room.latest("east").reply_to)
    assert "East has declined to be the referee" in room.latest("north").text
    accept(room, "south")
    page = room.browser.get(path).text
    assert "declined to be the referee" in page
    assert "Start without the rest" not in page


@pytest.mark.parametrize("anonymous", [False, True])
def test_a_rematch_has_the_same_referee(room, anonymous):
    room.start("freeform", options={"referee": "east"}, anonymous=anonymous)
    room.move("east", "finish")
    page = room.browser.post(f"{room.link('east')}/rematch").text
    room.table = re.search(r"The rematch is table (\w+)", page)[1]
    accept(room, "north", "south")
    assert room.match.awaited() == ["east"]


def test_a_rematch_invites_whoever_took_over_the_referees_seat(room):
    room.start("freeform", options={"referee": "east"})
    pass_on(room, "east", "west")
    room.move("east", "finish")
    page = room.browser.post(f"{room.link('north')}/rematch").text
    assert "The rematch is table" in page
    assert "You are to be the referee." in room.latest("west").text


@pytest.mark.parametrize(
    ("words", "referee", "turns"),
    [
        (f"with {GUESTS}, referee me", "north", None),
        (f"with {GUESTS}. I will referee.", "north", None),
        (f"referee me with {GUESTS}", "north", None),
        (f"with {GUESTS}, turns in order, referee=EAST", "east", "in order"),
        (f"with {GUESTS} and me as referee", "north", None),
        (f"with {GUESTS} as the referee", "south", None),
        (f"with {GUESTS}, refereed by west@example.org, turns=together", "west", "together"),
        (f"with {GUESTS}, referee West Gate <west@example.org>", "west", None),
    ],
)
def test_a_mail_names_the_referee(words, referee, turns):
    plan = read_plan("north@example.org", *find_request(f"new freeform {words}"))
    assert (plan.options["referee"], plan.options.get("turns")) == (f"{referee}@example.org", turns)
    seated, guests = line_up(plan, "north@example.org")
    assert {one.name.lower() for one in (*seated, *guests)} == {"north", "east", "south", referee}


def test_a_mail_that_misspells_the_turns_is_told_the_choice():
    with pytest.raises(Refusal, match='"together" or "in-order"'):
        read_plan("north@example.org", "freeform", f"with {GUESTS}, turns sometimes")


def test_the_command_line_takes_the_referees_address(room):
    players = [f"--player={name}={name}@example.org" for name in ("north", "east")]
    made = run("new", "freeform", *players, "--set", "referee=East@example.org", "--json")
    room.table = json.loads(made.stdout)["table"]
    assert room.match.dealer.options["referee"] == "east"
