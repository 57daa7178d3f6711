"""A table with a moderator, and what has been disputed there."""

from tests.support.room import run


def start(room, game="mad", **options):
    room.start(game, moderators=["referee@example.org"], **options)


def act(room, command, reason="it is only fair"):
    body = {"move": f"{command} because {reason}"}
    return room.browser.post(room.moderators_mail.link_to("s"), json=body).json


def disputed(room):
    return [e["detail"]["disputed"] for e in room.export()[1:] if "disputed" in e["detail"]]


def is_sound(room):
    verified = run("verify", "-", input=run("export", room.table).stdout).exit_code == 0
    return verified and run("audit").exit_code == 0
