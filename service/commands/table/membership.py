"""Joining a game that is under way: `invite`, and taking in a newcomer or someone who returns."""

import re

from service.audit.seating import Joining
from service.commands.table.addresses import AddressSlot, one_person
from service.commands.table.context import CommandContext
from service.engine import Command, Refusal
from service.notify.invitations import NO_LATECOMERS, invite, invite_again, namesake
from service.store.models import Player, Seat, Standing
from service.tables.held_names import held_names
from service.tables.locked_table import LockedTable
from service.tables.moderators import note_who_plays
from service.tables.seat_names import guest_name, is_from_address
from service.tables.tournament_play import OWN_SEAT

_CALLED = re.compile(r"([^@\n]*@.*) as (\S+?)\.?")


def commands(*, anonymous: bool) -> list[Command]:
    """A barred command could be taken for talk, and published with the guest's name in it."""
    whom = AddressSlot("address", example="friend@example.org")
    help_ = NO_LATECOMERS if anonymous else "Ask someone to join. A name may come first."
    return [Command("invite", help_, [whom], action=_invite)]


def _invite(context: CommandContext, address: None) -> None:
    locked = context.locked
    if locked.table.anonymous:
        raise Refusal(NO_LATECOMERS)
    typed = context.move.note.text if context.move.note else ""
    called = _CALLED.fullmatch(typed)
    label, email = one_person(locked.site, called[1] if called else typed)
    require_open_door(locked)
    session, label = locked.session, called[2] if called else label
    everyone = held_names(session, locked.table)
    by = session.get_one(Player, context.seat.player_id)
    if context.seat not in locked.people() or context.seat.muted:
        raise Refusal("Only a member who is not muted can invite.")
    awaited = namesake(session, locked.table, label)
    if awaited and by.id == locked.table.organiser_id:
        # Any other member could take a balance that waits under that name.
        invite_again(locked.site, session, locked.table, awaited, email, by.email)
        guest = awaited
    else:
        name = awaited.name if awaited else guest_name(locked.table.club_id, label, email, everyone)
        guest = invite(locked.site, session, locked.table, name, email, by)
        if is_from_address(name, label, email):
            guest.named_after_address = True
    context.done.append(f"Your invitation to {guest.name} is on its way.")
    context.waiting.append(f"{guest.name} joins only on accepting it.")
    context.log(guest=guest.id)


def require_open_door(locked: LockedTable) -> None:
    if locked.table.tournament_id:
        raise Refusal(OWN_SEAT)
    if reason := locked.match.game.turns_away(locked.match.state):
        raise Refusal(reason)


def take_in(locked: LockedTable, seat: Seat, phrase: str = "") -> None:
    require_open_door(locked)
    locked.match.join(seat.name)
    seat.standing, locked.seats[seat.name] = Standing.SEATED, seat
    seat.invited_as = None
    note_who_plays(locked.session, locked.table.id)
    locked.log_host_entry("join", Joining(seat=seat.name, bot=False, phrase=phrase).model_dump())
