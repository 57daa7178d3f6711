"""Commands about the table and not the game: absence, consent, orders and mail.

Each is logged with the channel "desk", and none changes how the game replays.
"""

from dataclasses import replace
from datetime import datetime

from service.commands.table import (
    absence,
    consent,
    disputes,
    membership,
    orders,
    preferences,
    substitute_and_nudge,
)
from service.engine import Command
from service.engine.match import Match
from service.store.models import Seat, Table
from service.tables.position import zone_of


def table_commands(table: Table, match: Match, seat: Seat, now: datetime) -> list[Command]:
    """Each has an `action`, which takes a `Call` and the slots' values."""
    # A forum settles pauses and draws by its own rules, and "Next, ..." there is talk.
    forum = match.is_forum
    commands = [
        *(membership.commands() if match.game.takes_latecomers else ()),
        *(() if forum else orders.commands(match, seat)),
        *absence.commands(zone_of(table, seat), now),
        *preferences.commands(),
        *(() if forum else consent.commands()),
        *substitute_and_nudge.commands(),
        *disputes.commands(numbered=forum),
    ]
    return [replace(c, barred="The game is over.") for c in commands] if match.result else commands
