import re
from collections import Counter
from datetime import timedelta

import pytest

from service.engine import Dice, Refusal
from service.lobby.plans import Plan, organise
from service.lobby.requests import find_request, read_plan
from service.tables.aliases import ANIMALS, draw_aliases
from tests.support.aliases import EAST, NORTH, PEOPLE, SOUTH, alias_of, end_game, told
from tests.support.exports import verified
from tests.support.plugins import Judged, register
from tests.support.room import JSON, run
from tests.support.stored import everything_stored

ANONYMOUS, UNSIGNED = "The table is anonymous", "Messages are unsigned"
PLAYERS = [f"--player={name}={name}@example.org" for name in PEOPLE]


def start(room, game="mad", **settings):
    return room.start(game, PEOPLE, anonymous=True, moderators=["referee@example.org"], **settings)


def invite(room, game="mad", **settings):
    guests = [(name, f"{name}@example.org") for name in (EAST, SOUTH)]
    plan = Plan(game=game, name=NORTH, guests=guests, anonymous=True, **settings)
    room.table = organise(room.site, f"{NORTH}@example.org", plan)


def delete_account(room, name):
    room.sign_in(name)
    assert "deleted" in room.submit("/me/delete", "/me/settings", value=f"{name}@example.org").text


def test_the_operator_asks_with_flags(room):
    flags = ["new", "mad", *PLAYERS, "--anonymous", "--messages", "unsigned"]
    assert ANONYMOUS in run(*flags, "--preview").stdout
    room.table = run(*flags).stdout.split()[1]
    room.sweep()
    assert f"You play as {alias_of(room, NORTH)}." in room.latest(NORTH).text
    seen = room.look(alias_of(room, NORTH))
    assert (seen["anonymous"], seen["messages"]) == (True, "unsigned")
    assert set(seen["seats"]) < set(ANIMALS)


@pytest.mark.slow
def test_the_form_asks_and_the_invitation_and_lobby_say_so(room):
    room.sign_in(NORTH)
    form = {"name": NORTH, "guests": f"{EAST}@example.org", "anonymous": "on"}
    assert "signed, unsigned or off" in room.submit("/new/mad", **form, messages="loud").text
    lobby = room.submit("/new/mad", **form, messages="unsigned").text
    invitation = room.latest(EAST)
    for text in (lobby, invitation.text, room.browser.get(invitation.link_to("s")).text):
        assert ANONYMOUS in text
        assert UNSIGNED in text
    assert room.browser.get(invitation.link_to("s"), headers=JSON).json["seats"] == []


@pytest.mark.parametrize(
    ("text", "anonymous", "messages"),
    [
        ("new mad with 2 bots", False, "signed"),
        ("new anonymous game of mad with 2 bots", True, "signed"),
        ("new mad with 2 bots, anonymous, unsigned messages", True, "unsigned"),
        ("new mad with 2 bots and no messages", False, "off"),
        ("new mad with 2 bots, messages off, anonymous off", False, "off"),
        ("new mad with anonymous@example.org", False, "signed"),
        ('new mad with 2 bots, title "Anonymous, no messages"', False, "signed"),
    ],
)
def test_a_request_by_mail_asks(text, anonymous, messages):
    plan = read_plan("north@example.org", *find_request(text))
    assert (plan.anonymous, plan.messages) == (anonymous, messages)


def test_a_request_by_mail_is_repeated_and_carried_out(room):
    raw = b"From: north@example.org\r\n\r\nnew anonymous mad with 1 bot, no messages\r\n"
    (question,) = room.deliver(raw, "play@localhost")
    assert ANONYMOUS in question.text
    sent = room.deliver(question.answer("yes", To="play@localhost"), "play@localhost")
    assert any("Messages are off" in mail.text and "You play as" in mail.text for mail in sent)


@pytest.mark.parametrize(
    ("game", "settings", "reason"),
    [
        ("nomic", {"messages": "off"}, "Messages can't be off in"),
        ("nomic", {"options": {"clerk": NORTH}}, 'can\'t have the option "clerk"'),
        ("nomic", {"options": {"balances": f"name,points\n{NORTH},5"}}, 'option "balances"'),
        ("pooker", {"options": {"dealer": NORTH}}, 'can\'t have the option "dealer"'),
    ],
)
def test_what_cannot_be_kept_to_is_refused(room, game, settings, reason):
    for make in (start, invite):
        with pytest.raises(Refusal, match=reason):
            make(room, game, **settings)
    assert room.mails == []


def test_a_seat_that_an_option_names_keeps_its_name(room, monkeypatch):
    register(monkeypatch, Judged)
    start(room, "relay", options={"judge": EAST})
    assert set(room.match.dealer.seats) - set(ANIMALS) == {EAST}


@pytest.mark.slow
def test_neither_the_roster_nor_the_alphabet_gives_the_seating(room):
    places = set()
    for _ in range(12):
        start(room)
        places.add(room.match.dealer.seats.index(alias_of(room, NORTH)))
    assert places == {0, 1, 2}


def test_every_order_of_aliases_is_as_likely():
    draws = (draw_aliases(3, Dice(bytes([n // 256, n % 256]), "aliases"), []) for n in range(600))
    orders = Counter(tuple(map(sorted(draw).index, draw)) for draw in draws)
    assert len(orders) == 6
    assert min(orders.values()) > 70


@pytest.mark.parametrize("count", [2, 24, 25, 200])
def test_no_alias_is_a_persons_name_or_given_twice(count):
    aliases = draw_aliases(count, Dice(b"", "aliases"), ["Otter"])
    assert len(set(aliases)) == count
    assert not any(alias.startswith("otter") for alias in aliases)


def test_the_log_shows_neither_when_nor_with_what_phrase_anyone_joined(room, time):
    invite(room)
    for name in (SOUTH, EAST):
        time.tick(timedelta(hours=1))
        room.reply(name, f"accept {name}")
    joins = [entry for entry in room.export()[1:] if entry["move"] == "join"]
    seats = [entry["detail"]["seat"] for entry in joins]
    assert seats == sorted(alias_of(room, name) for name in PEOPLE)
    assert {entry["at"][:16] for entry in joins} == {"2027-01-01T14:00"}
    assert [entry["move"] for entry in room.export(seats[0])[1:]] == ["open", *[None] * 3, "start"]


def test_an_absence_is_not_shared_with_the_players_other_tables(room):
    named = room.start(names=PEOPLE)
    elsewhere = room.latest(NORTH)
    anonymous = start(room)
    room.deliver(elsewhere.answer("away 3 days"), elsewhere.reply_to)
    room.reply(EAST, "away 4 days")
    assert any("nothing has changed here" in mail.text for mail in room.mails_to(NORTH))
    for table, seat in ((named, NORTH), (anonymous, alias_of(room, EAST))):
        room.table = table
        assert [e["actor"] for e in room.export()[1:] if e["move"].startswith("away")] == [seat]


def test_nobody_joins_a_running_nomic(room):
    start(room, "nomic")
    for command in ("invite qzwest qzwest@example.org", "join link"):
        assert "Nobody can join an anonymous table" in room.reply(NORTH, command).text
    assert "qzwest" not in str(told(room, EAST))


def test_a_rematch_invites_people_by_name_and_is_anonymous_again(room):
    start(room, messages="off")
    end_game(room)
    room.browser.post(f"{room.link(alias_of(room, NORTH))}/rematch")
    invitation = room.latest(EAST)
    assert f"a rematch, {EAST}?" in room.browser.get(invitation.link_to("s")).text
    assert re.search(f"{ANONYMOUS}.*Messages are off", invitation.text)


def test_a_deleted_account_leaves_no_name_at_a_running_table(room):
    start(room)
    alias = alias_of(room, NORTH)
    room.reply(NORTH, "status", From=f"Qzfamily <{NORTH}@example.org>")
    assert "Qzfamily" in everything_stored(room)
    delete_account(room, NORTH)
    end_game(room)
    assert f"{alias} was [removed]" in room.latest(EAST).text
    assert not re.search(f"(?i){NORTH}|qzfamily", everything_stored(room))
    assert verified(room.export()).winners == []


def test_an_account_that_is_deleted_before_the_deal_leaves_no_phrase(room):
    invite(room)
    room.reply(EAST, "accept qzphrase")
    delete_account(room, EAST)
    room.reply(SOUTH, "accept")
    assert not re.search(f"{EAST}|qzphrase", everything_stored(room))
    assert (len(room.match.dealer.seats), room.match.dealer.books.resigned) == (2, [])
