"""The address that a player gives for someone else, read as the lobby reads its guests."""

from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass

from service.engine import Line, Refusal, Text
from service.inputs.guest_lists import parse_addresses
from service.notify.invitations import about, deliverable
from service.site import Site

_LONGEST_NAME = 4
_ONE = "Give one email address. A name may come before it."


@dataclass(frozen=True)
class AddressSlot(Text):
    """It stays out of the log. Text with no address in it is chat."""

    _: KW_ONLY
    private: bool = True
    most: int = 400

    def spans(self, line: Line, at: int) -> Iterator[tuple[int, str]]:
        return (span for span in super().spans(line, at) if "@" in span[1])

    @property
    def hint(self) -> str:
        return f"Give an email address, such as {self.example}."


def one_person(site: Site, typed: str) -> tuple[str, str]:
    """Their name, which may be empty, and an address that mail can reach."""
    with about("address"):
        try:
            people = parse_addresses(typed)
        except ValueError as error:
            raise Refusal(f"{error}.") from error
        if len(people) != 1 or _is_a_sentence(typed, people[0][0]):
            raise Refusal(_ONE)
        name, address = people[0]
        return name, deliverable(site, address)


def _is_a_sentence(typed: str, name: str) -> bool:
    """Nobody is mailed on the strength of "sue@example.org if I am not back"."""
    words, ending = name.split(), typed.rstrip(". ").rpartition(" ")[2]
    if ending.endswith((">", ")")):
        return False
    is_behind = "@" not in ending
    return len(words) > _LONGEST_NAME or (is_behind and any(map(str.islower, words)))
