"""People at an anonymous table, with names that no game and no page has in it."""

import re

PEOPLE = NORTH, EAST, SOUTH = ("qznorth", "qzeast", "qzsouth")


def alias_of(room, person):
    """As their own latest mail has it."""
    return re.search(r"table \w+ \((\w+)\)", room.latest(person).subject)[1]


def told(room, person):
    """The events on the person's page."""
    return [event["text"] for event in room.look(alias_of(room, person))["events"]]


def end_game(room):
    room.browser.post(room.moderators_mail.link_to("s"), json={"move": "end because it is late"})
