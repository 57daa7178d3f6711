"""Going back to an earlier entry, by appending one. The undone entries stay in the log."""

from collections.abc import Mapping
from dataclasses import dataclass

from service.engine import BANK
from service.engine.dealer import Transfer
from service.engine.match import Match


@dataclass(frozen=True)
class KeptOnRollback:
    """What a rollback does not undo: who has joined, who plays each seat, and the counts."""

    seats: list[str]
    bots: list[str]
    minded: list[str]
    contenders: list[str]
    asked: dict[str, int]
    numbered: dict[str, int]
    # If not 0, it sets the dice on a new course.
    reshuffle: int

    @classmethod
    def out_of(cls, match: Match, reshuffle: int) -> "KeptOnRollback":
        books = match.dealer.books
        seats = map(list, (books.seats, books.bots, books.minded, match.dealer.contenders))
        everyone, bots, minded, present = seats
        return cls(everyone, bots, minded, present, match.asked, dict(books.numbered), reshuffle)

    def into(self, match: Match) -> None:
        books = match.dealer.books
        books.bots, books.minded = list(self.bots), list(self.minded)
        books.numbered = dict(self.numbered)
        for seat in self.seats:
            # Where members return they do so by joining. Elsewhere their seat is kept.
            by_joining = match.game.capabilities.members_return
            present = match.dealer.contenders if by_joining else books.seats
            if seat in self.contenders and seat not in present:
                match.join(seat)
            elif seat not in books.seats:
                books.seats.append(seat)
                books.resigned.append(seat)
        books.resigned = [seat for seat in books.resigned if seat not in self.contenders]
        books.shuffle = self.reshuffle or books.shuffle
        match.renumber(self.asked)


def in_force(targets: Mapping[int, int], at: int) -> list[int]:
    """The rollbacks that stand at that entry, newest first. One may have undone another.

    `targets` has, under each rollback's entry, the entry that it went back to.
    """
    found = []
    for seq in sorted(targets, reverse=True):
        if seq <= at:
            found.append(seq)
            at = targets[seq]
    return found


def undone(targets: Mapping[int, int], at: int) -> list[range]:
    """The entries that no longer count, as of that one."""
    return [range(targets[seq] + 1, seq) for seq in in_force(targets, at)]


def reversals(now: Match, then: Match) -> list[Transfer]:
    """They pass through the Bank, so that no statement shows who else has held a card."""
    before, after = now.dealer.books.balances, then.dealer.books.balances
    changes = [
        (account, asset, then.dealer.balance(account, asset) - now.dealer.balance(account, asset))
        for account in sorted({*before, *after} - {BANK})
        for asset in sorted({*before.get(account, {}), *after.get(account, {})})
    ]
    out = [
        Transfer(account, BANK, asset, -n, "reversal", "Rollback")
        for account, asset, n in changes
        if n < 0
    ]
    back = [
        Transfer(BANK, account, asset, n, "reversal", "Rollback")
        for account, asset, n in changes
        if n > 0
    ]
    return out + back
