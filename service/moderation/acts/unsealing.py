"""Opening a game's secrets to a moderator."""

from service.engine import (
    Command,
)
from service.moderation.context import ActContext


def commands() -> list[Command]:
    return [
        Command(
            "unseal",
            "See the secrets of the live game.",
            warning="Every player is told, and what you have seen can't be unseen.",
            action=_unseal,
        )
    ]


def _unseal(context: ActContext) -> None:
    context.moderator.unsealed = True
    context.announce("unseals the game, and can now see every hand and mail", "act", act="unseal")
