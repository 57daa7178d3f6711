"""People at an anonymous table, with names that no game and no page has in it."""

import re

PEOPLE = NORTH, EAST, SOUTH = ("qznorth", "qzeast", "qzsouth")


def alias_of(room, person):
    """As their latest mail as a player has it."""
    named = (re.search(r"table \w+ \((\w+)\)", mail.subject) for mail in room.mails_to(person))
    return [found[1] for found in named if found][-1]


def told(room, person):
    """The events on the person's page."""
    return [event["text"] for event in room.look(alias_of(room, person))["events"]]


def end_game(room):
    room.browser.post(room.moderators_mail.link_to("s"), json={"move": "end because it is late"})
