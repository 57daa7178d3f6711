"""A moderator's commands. Each has a reason, is logged, and is told to every player."""

from collections.abc import Sequence

from service.engine import Command
from service.moderation.acts import (
    allowing,
    clock,
    content,
    lists,
    rollback,
    rulings,
    scores,
    unsealing,
)
from service.moderation.acts import seats as seat_acts


def commands(seats: Sequence[str]) -> list[Command]:
    """The `action` of each takes an `ActContext` and the values of its slots."""
    return [
        *rulings.commands(seats),
        *clock.commands(seats),
        *seat_acts.commands(seats),
        *scores.commands(seats),
        *rollback.commands(),
        *content.commands(seats),
        *lists.commands(),
        *unsealing.commands(),
        *allowing.commands(),
    ]
