"""A nomic's mailing lists."""

from service.engine import (
    Command,
    Text,
)
from service.moderation.context import ActContext
from service.notify import subscribing
from service.notify.mailing_list import checked_list
from service.tables.followed_lists import FORM, checked_terms
from service.tables.seats import checked_address


def commands() -> list[Command]:
    return [
        Command(
            "copy",
            'Copy a nomic\'s public events to a mailing list, or "off".',
            [Text("address", example="list@example.org")],
            action=_copy,
        ),
        Command(
            "follow",
            f"Subscribe to a mailing list, and act on members' posts to it: {FORM}.",
            [Text("terms", example="list@example.org", most=1000)],
            action=_follow,
        ),
        Command(
            "unfollow",
            "Leave such a list.",
            [Text("address", example="list@example.org", most=400)],
            action=_unfollow,
        ),
    ]


def _copy(context: ActContext, address: str) -> None:
    table, address = context.locked.table, address.removeprefix("to ")
    table.list_address = checked_list(
        context.locked.match.game, None if address == "off" else address
    )
    table.listed_event = table.last_event
    deed = f"has public events copied to {table.list_address or 'no mailing list'}"
    context.announce(deed, "act", act="copy")


def _follow(context: ActContext, terms: str) -> None:
    locked = context.locked
    followed = subscribing.follow(locked.site, locked.session, locked.table, checked_terms(terms))
    deed = f"has the table follow a list. {subscribing.announcement(followed).rstrip('.')}"
    context.announce(deed, "act", act="follow")


def _unfollow(context: ActContext, address: str) -> None:
    locked, address = context.locked, checked_address(address.rstrip("."))
    subscribing.unfollow(locked.site, locked.session, locked.table, address)
    context.announce(f"has the table leave {address}", "act", act="unfollow")
