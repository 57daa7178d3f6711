"""Opening a game's secrets to a moderator."""

from service.engine import Command
from service.moderation.context import ActContext

_WARNING = "Every player is told, and what you have seen can't be unseen."
_BOTH = "With hands and messages both unsealed, they can read the players' own mail too"


def commands() -> list[Command]:
    return [
        Command(
            "unseal hands",
            "See hands, secret moves and dice, but no private message.",
            aliases=("unseal",),
            warning=_WARNING,
            action=_unseal_hands,
        ),
        Command(
            "unseal messages",
            "Read the players' private messages, but see no hand.",
            warning=_WARNING,
            action=_unseal_messages,
        ),
    ]


def _unseal_hands(context: ActContext) -> None:
    context.moderator.unsealed = True
    _announce(context, "hands", "see every hand and secret move", "Private messages stay sealed")


def _unseal_messages(context: ActContext) -> None:
    context.moderator.unsealed_messages = True
    _announce(context, "messages", "read every private message", "Hands stay sealed")


def _announce(context: ActContext, what: str, gain: str, rest: str) -> None:
    rest = _BOTH if context.moderator.unsealed_both else rest
    deed = f"unseals the game's {what}, and can now {gain}. {rest}"
    context.announce(deed, "act", act="unseal", opens=what)
