"""The ways of saying no. Each message is written for the player who will read it."""

from service.engine.worded import Worded


class Refusal(Exception):
    """Nothing was changed, and the message says why. `tapped` and `field` are as in `Worded`."""

    def __init__(
        self, reason: str, *, understood: str = "", tapped: str = "", field: str = ""
    ) -> None:
        super().__init__(Worded(reason, tapped=tapped, field=field) if tapped or field else reason)
        self.understood = understood


class TooSlow(Exception):
    """Raised inside rules that have run for so long that they seem to be stuck."""


class Stale(Refusal):
    """The move answers a question that is not open."""


class Prose(Refusal):
    """The words are no command. Beside a real command in a mail, they are only chat."""


class Incomplete(Refusal):
    """The words set out like a command, but did not fill its slots."""


class Ambiguous(Refusal):
    """The words fit more than one legal move."""
