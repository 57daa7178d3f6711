"""Joining a game that is under way: `invite`, and taking in a newcomer or someone who returns."""

import re

from service.audit.replay import Joining
from service.engine import Command, Refusal
from service.store.models import Player, Seat
from service.tables.desk.call import AddressSlot, Call
from service.tables.invitations import invite
from service.tables.loading import seats_at
from service.tables.names import name_for
from service.tables.sitting import Sitting

_NAME_AND_ADDRESS = re.compile(r"(.*?)[\s<(]*([^\s<>()]+@[^\s<>()]*\w)[\s>).]*(?:as (\S+?)\.?)?")


def commands() -> list[Command]:
    whom = AddressSlot("address", example="friend@example.org")
    return [
        Command("invite", "Ask someone to join. A name may come first.", [whom], action=_invite)
    ]


def _invite(call: Call, address: None) -> None:
    sitting = call.sitting
    found = _NAME_AND_ADDRESS.fullmatch(call.move.note.text if call.move.note else "")
    if not found:
        raise Refusal('The form is "invite NAME ADDRESS", with one address.')
    require_open_door(sitting)
    session, label = sitting.session, found[3] or found[1]
    name = name_for(label, found[2], seats_at(session, sitting.table, seated_only=False))
    by = session.get_one(Player, call.seat.player_id)
    if call.seat not in sitting.people() or call.seat.muted:
        raise Refusal("Only a member who is not muted can invite.")
    invite(sitting.site, session, sitting.table, name, found[2], by)
    sitting.mailed = True
    call.tell(f"Your invitation to {name} is on its way.")
    call.log()


def require_open_door(sitting: Sitting) -> None:
    if reason := sitting.match.game.turns_away(sitting.match.state):
        raise Refusal(reason)


def take_in(sitting: Sitting, seat: Seat, phrase: str = "") -> None:
    require_open_door(sitting)
    sitting.match.join(seat.name)
    seat.standing, sitting.seats[seat.name] = "seated", seat
    sitting.host("join", Joining(seat=seat.name, bot=False, phrase=phrase).model_dump())
