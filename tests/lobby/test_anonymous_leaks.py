"""Play an anonymous table of each game, and search all that anyone is given for the others."""

import re

import pytest

from service.games import all_games
from tests.support.aliases import alias_of
from tests.support.exports import verified
from tests.support.room import JSON, run
from tests.support.substitutes import accept

ZONES = ["Asia/Kathmandu", "Pacific/Chatham", "America/Paramaribo", "Indian/Cocos"]
QUESTIONS = "status\nhelp\nlog 2000\nrecord\ncalendar"


def gather(room, game, people):
    """The organiser does not play, and the first guest moderates too."""
    room.sign_in("organiser")
    guests = ", ".join(f"{name}@example.org" for name in [*people, "qzabsent"][: game.max_players])
    made = room.submit(
        f"/new/{game.name}",
        name="",
        guests=guests,
        moderator=f"{people[0]}@example.org, referee@example.org",
        anonymous="on",
        public="on",
        **{"list": "list@example.org"} if game.capabilities.mailing_list else {},
    )
    room.table = re.search(r", table (\w{8})", made.text)[1]
    for name in people:
        room.reply(name, f"accept {name}phrase")
    if room.mails_to("qzabsent"):
        room.submit(f"/me/tables/{room.table}", do="start")


def mail_text(mail):
    """The headers too. The address to which it goes is its reader's own."""
    return "\n".join([*(f"{k}: {v}" for k, v in mail.message.items()), mail.text, mail.html])


def pages(room, *paths):
    responses = [room.browser.get(path, follow_redirects=True) for path in paths]
    assert [response.status_code for response in responses] == [200] * len(paths)
    return [response.text for response in responses]


def given_to_player(room, game, name):
    link, answer = room.link(alias_of(room, name)), room.reply(name, QUESTIONS)
    archive = [f"{link}/archive/{lookup.verb}" for lookup in game.lookups]
    return [
        *pages(room, link, f"{link}/export", answer.link_to("calendars?")),
        *(room.browser.get(path).text for path in archive),
        room.browser.get(link, headers=JSON).text,
    ]


def given_to_moderator(room, mail):
    link = mail.link_to("s")
    front, post, export = pages(room, link, f"{link}/post", f"{link}/export")
    further = sorted({*re.findall(rf'href="({link}/(?:entries|post)/\d+)"', front + post)})
    return [front, post, export, *pages(room, *further[-4:])]


def play_a_little(room):
    for _ in range(6):
        if awaited := room.match.awaited():
            assert room.move(awaited[0]).status_code == 200


@pytest.mark.parametrize(
    "game",
    [
        pytest.param(game, id=game.name, marks=() if game.name == "mad" else pytest.mark.slow)
        for game in all_games()
    ],
)
@pytest.mark.slow
def test_nobody_is_given_anything_of_anyone_else_until_the_end(room, game):
    seats = ["qznorth", "qzeast", "qzsouth", "qzwest"][: max(game.min_players, 2)]
    gather(room, game, seats)
    consoles = {
        mail.to.partition("@")[0]: mail for mail in room.mails if "You moderate" in mail.text
    }
    first, leaver = seats[:2]
    who = {alias_of(room, name): [name] for name in seats}
    for name, zone in zip(seats, ZONES, strict=False):
        assert "Done" in room.reply(name, f"zone {zone}").text
    play_a_little(room)
    signature = f"\n\nRegards,\n{first.title()}\n{first}@example.org"
    for command in (
        "say good luck",
        f"tell {alias_of(room, leaver)} hello",
        'rename table "Masks"',
        "away 2 days",
        "back",
    ):
        assert "Done" in room.reply(first, command + signature).text
    assert "Noted" in room.reply(leaver, "dispute 1 it is unfair").text
    room.reply(leaver, "substitute qzspare@example.org")
    accept(room, "qzspare")
    who[alias_of(room, "qzspare")].append("qzspare")
    playing = [name for name in [*seats, "qzspare"] if name != leaver]

    given = {name: given_to_player(room, game, name) for name in playing}
    given[first] += given_to_moderator(room, consoles[first])
    given["organiser"] = pages(room, "/me", f"/me/tables/{room.table}")
    given["list"] = [*pages(room, f"/t/{room.table}"), run("show", room.table, "--json").stdout]
    given["qzabsent"] = pages(room, *(mail.link_to("s") for mail in room.mails_to("qzabsent")))
    for reader, texts in given.items():
        everything = "\n".join([*texts, *map(mail_text, room.mails_to(reader))]).lower()
        named = {name for name in (*seats, "qzspare", "qzabsent") if name in everything}
        # A substitute has been told who asks them.
        assert named <= {reader, leaver if reader == "qzspare" else reader}, reader
        # A substitute gets the seat's log.
        own = seats.index(leaver if reader == "qzspare" else reader) if reader in playing else None
        # Every page lists all zones to choose from. Only the one that is selected says anything.
        everything = re.sub(r"<option>[\w/+-]+</option>", "", everything)
        assert [z for n, z in enumerate(ZONES) if n != own and z.lower() in everything] == []

    neutral = "\n".join(given_to_moderator(room, consoles["referee"]))
    assert f"<td>{alias_of(room, first)}</td><td>{first}</td>" in neutral

    room.browser.post(consoles["referee"].link_to("s"), json={"move": "end because it is late"})
    organiser, spectator = pages(room, f"/me/tables/{room.table}", f"/t/{room.table}")
    as_player = {m.to.partition("@")[0]: m for m in room.mails if m.kind == "update"}
    for alias, names in who.items():
        was = f"was {', then '.join(names)}"
        assert f"<td>{alias}</td><td>{was}</td>" in organiser
        for text in (spectator, *(as_player[name].text for name in playing)):
            assert f"{alias} {was}" in text
    log = room.export(next(iter(who)))
    assert log[-1]["detail"]["people"] == who
    assert verified(log).winners == []
    assert "1 of 1 table" in run("audit").stdout
