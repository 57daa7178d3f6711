"""A nomic at a table in the `room`."""

NAMES = ("north", "east", "south", "west")
WEEK = {"deadline": "7d"}


def start(room, names=NAMES[:3], **options):
    settings = {key: options.pop(key) for key in ("moderators", "list_address") if key in options}
    typed = {name.replace("_", "-"): value for name, value in options.items()}
    room.start("nomic", names, timing=WEEK, options=typed, **settings)
