"""A reply to a table that looks like a command for the site's plain address."""

import re

from service.commands.executor import CommandExecutor
from service.engine.parser import opens_with
from service.understanding.requests import own_words

_LONGEST = 2000
_FOR_THE_SITE = re.compile(
    r"(?:please )?(?:"
    r"(?:ratings?|tournaments|standings|clubs|(?:my )?blocks|open tables|stop seeking|seek"
    r"|any game of|enter|challenge|block|unblock)(?:,? \S+){0,7}"
    # These open everyday sentences too, so only a name or an id may follow.
    r"|(?:club|points|chat|name|join|leave|withdraw)(?: \S+)?|(?:sit|take) [^\W\d]*\d\w*"
    r")[.!?]?",
    re.IGNORECASE,
)


def way_to_the_site(executor: CommandExecutor, typed: str) -> str:
    """A sentence for the answer, or nothing. The table's own commands come first."""
    words = own_words(typed[:_LONGEST], executor.seat.name)
    if not _FOR_THE_SITE.fullmatch(words):
        return ""
    own = [command.verb for command in executor.always]
    # A move out of turn can't be read. A nomic publishes what it can't read, so there it gets this.
    own += [] if executor.match.game.capabilities.reads_prose else executor.match.game.verbs
    if opens_with(words, own) or executor.move_in(words):
        return ""
    address = executor.locked.site.settings.address
    return f"If that was a command for the site, and not for this game, send it to {address}."
