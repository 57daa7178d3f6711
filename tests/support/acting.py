"""Tables at which the organiser or the site's staff must act."""

from bs4 import BeautifulSoup

from service.mail.stopped_addresses import stop
from service.play.halting import halt
from service.tables.loading import find_table
from service.tables.seats import player_for
from tests.support.lobbies import Lobby
from tests.support.pages import words


def organised(room, game="mad", *, plays=True, **fields):
    """A game of north, east and south with no moderator. Its organiser is north, or else west."""
    lobby = Lobby(room, game, **fields)
    for name in ("east", "south"):
        lobby.send(name, "accept")
    if not plays:
        with room.site.database.writing() as session:
            find_table(session, room.table).organiser_id = player_for(
                session, "west@example.org"
            ).id
    assert room.match.dealer.seats


def name_staff(room, *names):
    room.configure(TURNPOST_STAFF=" ".join(f"{name}@example.org" for name in names) or "nobody")


def notices(room, name):
    """The mails that they have had as someone who can act."""
    return [mail for mail in room.mails_to(name) if "Your console" in mail.text]


def act(room, console, command, reason="it is only fair"):
    return room.browser.post(console, json={"move": f"{command} because {reason}"}).json


def bounce(room, name):
    with room.site.database.writing() as session:
        stop(room.site, session, f"{name}@example.org", "bounce", f"550 {name}@example.org is gone")


def halt_table(room):
    halt(room.site, room.table, ZeroDivisionError())


def queue_tiles(room):
    return BeautifulSoup(room.browser.get("/me/queue").text, "html.parser").select(".tile")


def queue(room):
    return [words(tile.b) for tile in queue_tiles(room)]
