"""The words that call a case: its statement, and its arguments kept apart."""

import re
from dataclasses import dataclass
from typing import Any, NamedTuple

from service.engine import Dice, Passage, Refusal

_ARGUMENTS = re.compile(
    r"(?:(?<!\s)[^\S\n]*\n|(?<=[.!?]) )\s*"
    r"(?:(?:my|caller['’]s) )?(?:arguments? *:|(?=evidence *:))",
    re.IGNORECASE,
)


class Call(NamedTuple):
    statement: str
    arguments: str = ""


@dataclass(frozen=True)
class CallSlot(Passage):
    """A statement, and then any arguments behind the word "arguments:"."""

    def settle(self, found: str) -> Any:
        statement, *arguments = _ARGUMENTS.split(super().settle(found).strip(), maxsplit=1)
        if re.match(r"arguments? *:", statement, re.IGNORECASE):
            raise Refusal("That leaves out the statement, which comes before the arguments.")
        call = Call(statement.strip(), "".join(arguments).strip())
        # It must still fit as the log writes it.
        super().settle(self.write(call))
        return call

    def write(self, value: Any) -> str:
        return "\narguments: ".join(filter(None, value))

    def sample(self, dice: Dice) -> Any:
        return Call(self.example)

    def every(self) -> list[Any]:
        return [Call(self.example)]
