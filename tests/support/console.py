"""A moderator's pages, and the games that give rise to the usual complaints."""

from datetime import timedelta

from tests.support.pages import words
from tests.support.refusals import page_of

NAMES = ("north", "east", "south")
DEAL = 5


def start(room, game="pooker", moderator="referee", **plan):
    room.start(game, moderators=[f"{moderator}@example.org"], **plan)


def console(room, path=""):
    return room.moderators_mail.link_to("s") + path


def page(room, path=""):
    return page_of(room, console(room, path))


def text(room, path=""):
    return words(page(room, path).main)


def last_entry(room):
    return room.export()[-1]["seq"]


def under(soup, heading):
    """The numbers of the entries that are listed under it."""
    entries = soup.find("h2", string=heading).find_next_sibling("ul")
    return [int(words(row.find())) for row in entries.select("li")]


def dispute(room, name, seq, complaint="It is wrong"):
    """Returns the path of its page."""
    assert room.post(name, f"dispute {seq} {complaint}").status_code == 200
    return f"/disputes/{last_entry(room)}"


def trade(room):
    """North and east swap a card, in two entries."""
    ours, theirs = (set(room.look(name)["view"]["hand"]) for name in ("north", "east"))
    room.post("north", f"offer east {min(ours - theirs)} for {min(theirs - ours)}")
    number = room.look("east")["view"]["offers"][-1]["number"]
    assert room.post("east", f"accept {number}").status_code == 200


def vote_late(room, time):
    """North moves for a Showdown at 13:00 on 1 January, and south votes four minutes too late.

    Returns the entry of south's default.
    """
    time.tick(timedelta(hours=1))
    room.move("north", "motion")
    mail = room.latest("south")
    time.tick(timedelta(hours=1))
    room.move("east", "vote against")
    time.tick(timedelta(hours=47))
    room.sweep()
    time.tick(timedelta(minutes=4))
    room.reply(mail, "vote for")
    return next(e["seq"] for e in room.export()[1:] if (e["actor"], e["via"]) == ("south", "clock"))
