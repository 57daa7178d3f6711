"""Each kind of unsealing opens its own secrets, and none of the other kind's."""

import re
from datetime import timedelta
from html import unescape

import pytest
from bs4 import BeautifulSoup

from service.store import schema
from tests.moderation.test_commands import act
from tests.support import freeform
from tests.support.files import reply_with, upload
from tests.support.room import JSON, run
from tests.support.signing import signed
from tests.support.stored import sql

pytestmark = pytest.mark.slow
KINDS = [(), ("hands",), ("messages",), ("hands", "messages")]
MESSAGES = ["whisper1", "whisper2", "whisper3", "plot.bin", "plotted", "tell east", "tell south"]


def crawl(room, *searches):
    """Every page and download that the moderator's link leads to, or that a number would."""
    console, entries = room.moderators_mail.link_to("s"), room.export()[1:]
    files = [file for entry in entries for file in entry["detail"].get("files", ())]
    paths = ["", "/post", "/export", "/replay", *(f"/post/{n}" for n in range(1, 20))]
    paths += [f"/files/{file['commitment']}/x" for file in files]
    paths += [f"/disputes/{e['seq']}{end}" for e in entries for end in ("", "/case-file")]
    paths += [f"/entries/{e['seq']}?as={seat}" for e in entries for seat in room.match.dealer.seats]
    paths += [f"?{search}" for search in searches]
    waiting, seen = [console + path for path in paths], {}
    while waiting:
        if (path := waiting.pop()) not in seen:
            seen[path] = unescape(room.browser.get(path).text)
            waiting += re.findall(rf'href="({re.escape(console)}[^"#]*)', seen[path])
    return "\n".join([*seen.values(), room.browser.get(console, headers=JSON).text])


def whisper(room):
    """By link and by mail, with a file, and disputed. One more goes to nobody, and is refused."""
    upload(room, "north", "tell east whisper1", {"plot.bin": b"plotted"})
    room.post("north", f"dispute entry {room.export()[-1]['seq']}: It never came")
    room.reply("east", "tell south whisper2")
    room.post("south", "tell nobody whisper3")


def unseal(room, kinds):
    for kind in kinds:
        assert act(room, f"unseal {kind}")["result"] == "applied"


def found(secrets, pages):
    return [secret for secret in secrets if secret in pages]


@pytest.mark.parametrize("kinds", KINDS, ids=str)
def test_no_page_of_a_card_game_shows_a_secret_of_the_kind_that_is_sealed(any_room, kinds):
    room = any_room
    room.start("pooker", moderators=["referee@example.org"], options={"packs": "1"})
    whisper(room)
    mine, wanted = (room.look(name)["view"]["hand"][0] for name in ("north", "east"))
    # Its mail quotes both a hand and a message.
    room.reply("east", f"offer north {wanted} for {mine}\n\ntell north whisper4")
    room.post("east", f"dispute entry {room.export()[-2]['seq']}: I meant another")
    room.post("south", "next ready; tell north whisper5")
    hands = [f"{wanted} for {mine}", "YOUR HAND"]
    messages = [*MESSAGES, "whisper4", "whisper5", "tell north"]
    unseal(room, kinds)
    pages = crawl(room, "kind=tell", "kind=offer", "text=tell", "seat=east", "via=desk")
    assert found(hands, pages) == (hands if "hands" in kinds else [])
    # What was refused, or queued among moves, could be either kind.
    unsorted = [] if "hands" in kinds else ["whisper3", "whisper5"]
    expected = [text for text in messages if text not in unsorted]
    assert found(messages, pages) == (expected if "messages" in kinds else [])


@pytest.mark.parametrize("kinds", KINDS, ids=str)
def test_freeform_orders_and_their_files_are_hands(room, kinds):
    room.start("freeform", moderators=["referee@example.org"])
    whisper(room)
    reply_with(room, "north", "submit March on the mill", {"route.bin": b"by the ford"})
    assert freeform.submission(room, "north") == "March on the mill"
    room.post("north", f"dispute entry {room.export()[-1]['seq']}: It was cut short")
    unseal(room, kinds)
    pages, hands = crawl(room), ["March on the mill", "route.bin", "by the ford"]
    assert found(hands, pages) == (hands if "hands" in kinds else [])
    assert bool(found(MESSAGES, pages)) == ("messages" in kinds)


@pytest.mark.parametrize("kinds", KINDS[1:3], ids=str)
def test_a_nomics_secret_ballots_are_hands(room, kinds):
    room.start("nomic", moderators=["referee@example.org"], options={"secret-votes": "on"})
    room.reply("north", 'I propose "Tea": enact a rule that says "Tea is at four."')
    number = room.look("east")["view"]["proposals"][0]["number"]
    assert room.post("east", f"vote against {number}").status_code == 200
    ballot = room.export()[-1]["move"]
    whisper(room)
    unseal(room, kinds)
    pages = crawl(room)
    assert (ballot in pages) == ("hands" in kinds)
    assert bool(found(MESSAGES, pages)) == ("messages" in kinds)


@pytest.mark.parametrize("kinds", KINDS, ids=str)
def test_a_moderators_export_verifies_however_much_is_open(room, turn, kinds):
    whisper(room)
    unseal(room, kinds)
    log = room.browser.get(room.moderators_mail.link_to("s") + "/export").data
    assert run("verify", "-", input=log).exit_code == 0


@pytest.mark.parametrize(
    ("typed", "opens", "told"),
    [
        ("unseal", "hands", "Private messages stay sealed"),
        ("unseal hands", "hands", "Private messages stay sealed"),
        ("unseal messages", "messages", "Hands stay sealed"),
    ],
)
def test_an_unsealing_is_logged_and_announced_for_what_it_is(room, turn, typed, opens, told):
    assert "Done" in room.reply(room.moderators_mail, f"{typed} because of a complaint").text
    assert room.export()[-1]["detail"]["opens"] == opens
    news = " ".join(room.latest("south").text.split())
    assert f"unseals the game's {opens}" in news
    assert told in news


def test_messages_alone_do_not_let_a_moderator_try_moves(room, turn):
    unseal(room, ["messages"])
    assert "sealed to you" in act(room, f"move {room.mover} {turn.example}")["reason"]


def test_the_mail_that_brings_a_message_is_not_listed_while_messages_are_sealed(room, time, turn):
    def listed():
        return BeautifulSoup(
            room.browser.get(room.moderators_mail.link_to("s") + "/post").text, "html.parser"
        ).text

    unseal(room, ["hands"])
    time.tick(timedelta(hours=1))
    room.post("north", "tell east whisper1")
    time.tick(timedelta(hours=1))
    assert not re.search(r"13:00:00\s*update to east", listed())
    unseal(room, ["messages"])
    assert re.search(r"13:00:00\s*update to east", listed())


@pytest.mark.usefixtures("dns")
def test_a_mail_that_was_held_up_shows_it_with_nothing_unsealed(room, time, turn):
    time.tick(timedelta(days=2, minutes=4))
    sent = turn.answer(f"{turn.example}\n\ntell east whisper1", Date="3 Jan 2027 12:50 +0100")
    hops = (
        f"Received: from out.example.org by mx.example.net for <{turn.reply_to}>;\r\n"
        " Sun, 3 Jan 2027 12:04:00 +0000\r\n"
        "Received: from [192.0.2.7] by out.example.org; Sun, 3 Jan 2027 06:50:02 -0500\r\n"
    )
    room.deliver(hops.encode() + signed(sent), turn.reply_to)
    page = room.browser.get(room.moderators_mail.link_to("s") + "/post/1").text
    assert "Date header says 2027-01-03 11:50:00 UTC" in page
    assert "out.example.org took it at 2027-01-03 11:50:02 UTC" in page
    assert "mx.example.net took it from out.example.org at 2027-01-03 12:04:00 UTC" in page
    assert "stored mail still matches the signature of example.org" in page
    assert not found(["whisper1", turn.example, turn.reply_to, turn.to, "192.0.2.7"], page)


def test_a_moderator_who_unsealed_before_the_two_were_parted_keeps_both(any_room):
    room = any_room
    room.start(moderators=["referee@example.org"])
    sql(room, "UPDATE seat SET unsealed = TRUE WHERE standing = 'moderator'")
    sql(room, "ALTER TABLE seat DROP COLUMN unsealed_messages")
    sql(room, "UPDATE alembic_version SET version_num = '0013'")
    with room.site.database.writing() as session:
        schema.upgrade(session.connection(), "0014")
    assert sql(room, "SELECT standing FROM seat WHERE unsealed AND unsealed_messages") == [
        ("moderator",)
    ]
