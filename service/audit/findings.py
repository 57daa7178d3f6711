"""What a check has found: what it can vouch for, and what it can't."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from service.audit.logfile import printable


@dataclass
class Findings:
    checked: list[str] = field(default_factory=list)
    unchecked: list[str] = field(default_factory=list)

    def add(self, other: "Findings") -> None:
        self.checked += other.checked
        self.unchecked += other.unchecked

    def lines(self) -> list[str]:
        unchecked = ["Not checked:", *(f"- {line}" for line in self.unchecked)]
        return list(map(printable, [*self.checked, *(unchecked if self.unchecked else [])]))


def books_in_words(books: Mapping[str, Mapping[str, int]], verb: str) -> Iterator[str]:
    for currency, balances in books.items():
        held = ", ".join(f"{account} {balance}" for account, balance in balances.items())
        yield f"The books {verb} with these {currency}: {held}."
