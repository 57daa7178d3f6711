"""Settling a dispute."""

from service.engine import (
    Command,
    Number,
    Refusal,
)
from service.moderation.context import ActContext
from service.store.models import Dispute, LogEntry, Via


def commands() -> list[Command]:
    entry = Number("entry", 1, 10**9)
    return [
        Command(
            "rule",
            "Settle the dispute at an entry. The reason is the ruling.",
            [entry],
            aliases=("rule on",),
            action=_rule,
        )
    ]


def _rule(context: ActContext, entry: int) -> None:
    found = context.locked.session.get(LogEntry, (context.locked.table.id, entry))
    if not found or found.via != Via.DESK or not found.move.startswith("dispute"):
        raise Refusal(f"Entry {entry} is not a dispute.", field="entry")
    context.announce(f"rules on the dispute of {found.actor}", "act", act="rule", dispute=entry)
    table = context.locked.table
    context.locked.session.get_one(Dispute, (table.id, entry)).ruling = table.last_seq
