"""Commands about the table and not the game: absence, consent, orders and mail.

Each is logged with the channel "desk", and none changes how the game replays.
"""

from dataclasses import replace
from datetime import datetime

from service.engine import Command
from service.engine.match import Match
from service.store.models import Seat, Table
from service.tables.desk import (
    absence,
    advance_orders,
    consent,
    disputes,
    membership,
    preferences,
    seating,
)
from service.tables.position import zone_of


def desk_commands(table: Table, match: Match, seat: Seat, now: datetime) -> list[Command]:
    """Each has an `action`, which takes a `Call` and the slots' values."""
    # A forum settles pauses and draws by its own rules, and "Next, ..." there is talk.
    forum = match.is_forum
    commands = [
        *(membership.commands() if match.game.takes_latecomers else ()),
        *(() if forum else advance_orders.commands(match, seat)),
        *absence.commands(zone_of(table, seat), now),
        *preferences.commands(),
        *(() if forum else consent.commands()),
        *seating.commands(),
        *disputes.commands(numbered=forum),
    ]
    return [replace(c, barred="The game is over.") for c in commands] if match.result else commands
