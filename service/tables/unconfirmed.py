"""What a seat's link has asked of the whole account, and the player has not yet confirmed."""

from datetime import datetime

from pydantic import BaseModel

from service.engine import listing
from service.store.models import Seat
from service.tables.volumes import VOLUMES


class Change(BaseModel):
    command: str
    # What the page calls it, such as "your absence".
    name: str
    # When there is no longer any point in it.
    lapses_at: datetime | None = None


class _Stored(BaseModel):
    # The mails that ask for a confirmation die with the link.
    nonce: str
    by_topic: dict[str, Change] = {}


def _stored(seat: Seat) -> _Stored:
    found = _Stored.model_validate_json(seat.unconfirmed) if seat.unconfirmed else None
    return found if found and found.nonce == seat.nonce else _Stored(nonce=seat.nonce)


def note_unconfirmed(seat: Seat, topic: str, change: Change | None) -> None:
    """It replaces any earlier one on the topic. None says that nothing waits."""
    stored = _stored(seat)
    stored.by_topic.pop(topic, None)
    stored.by_topic |= {topic: change} if change else {}
    seat.unconfirmed = stored.model_dump_json() if stored.by_topic else None


def unconfirmed(seat: Seat, now: datetime) -> list[Change]:
    changes = _stored(seat).by_topic.values()
    return [change for change in changes if not change.lapses_at or change.lapses_at > now]


def what_waits(changes: list[Change]) -> str:
    """It names no table and no address, since whoever holds the link reads it."""
    names = listing(change.name for change in changes)
    return f"Nothing has changed at your other tables. They wait until you confirm {names} by mail."


def wish_in(command: str) -> str:
    """A command that waits for its confirmation, in words that follow "You asked"."""
    match command.split(" ", 1):
        case ["away", when]:
            return f"to be away {when if when.startswith('until') else f'for {when}'}"
        case ["back"]:
            return "to end your absence"
        case ["notify", volume] if volume in VOLUMES:
            return f"to get {VOLUMES[volume]}"
        case ["zone", zone]:
            return f"to see times in the time zone {zone}"
    return f'for "{command}"'
