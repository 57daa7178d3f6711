"""Things that a moderator may want to look into. None is proof, and none has a penalty."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations, groupby

from sqlmodel import col

from service.engine import counted
from service.ledger.statements import dated_rows
from service.moderation.evidence import Evidence
from service.store.models import LedgerRow
from service.tables.seats import mailboxes
from service.tables.undoing import stands

_REPEATED = 3


@dataclass(frozen=True)
class Hint:
    text: str
    # Those to look at.
    entries: Sequence[int] = ()


def hints(evidence: Evidence) -> list[Hint]:
    shared = _shared_addresses(evidence) if evidence.knows_people else []
    return [*map(Hint, shared), *_repeated_trades(evidence)]


def _veiled(address: str) -> str:
    return f"{address[0]}...@{address.partition('@')[2]}"


def _shared_addresses(evidence: Evidence) -> list[str]:
    theirs = {seat.name: mailboxes(evidence.session, seat) for seat in evidence.seats.values()}
    return [
        f"{one} and {other} share the mailbox {_veiled(min(shared))}."
        for one, other in combinations(theirs, 2)
        if (shared := theirs[one] & theirs[other])
    ]


def _repeated_trades(evidence: Evidence) -> list[Hint]:
    """Who traded and who won prizes is public. The cards are named only if the game is open."""
    query = (
        dated_rows(evidence.table.id)
        .where(
            col(LedgerRow.kind).in_(["trade", "prize"]), stands(evidence.session, evidence.table)
        )
        .order_by(col(LedgerRow.seq), col(LedgerRow.position))
    )
    rows = [row for row, _ in evidence.session.exec(query)]
    prizes = Counter[str]()
    trades: dict[tuple[str, ...], list[list[LedgerRow]]] = {}
    for (_, kind), group in groupby(rows, lambda row: (row.seq, row.kind)):
        moved = list(group)
        if kind == "trade":
            trades.setdefault(tuple(sorted((moved[0].source, moved[0].target))), []).append(moved)
        else:
            for row in moved:
                prizes[row.target] += row.amount
    found = []
    for pair, theirs in (
        (pair, theirs) for pair, theirs in trades.items() if len(theirs) >= _REPEATED
    ):
        poorer, richer = sorted(pair, key=lambda name: prizes[name])
        lopsided = "Lopsided: " if prizes[richer] > 3 * prizes[poorer] else ""
        text = (
            f"{lopsided}{richer} and {poorer} have made {counted(len(theirs), 'trade')} with each "
            f"other, and have won {prizes[richer]} and {prizes[poorer]} points in prizes."
        )
        if evidence.is_open:
            got = {
                name: " ".join(r.asset for t in theirs for r in t if r.target == name)
                for name in pair
            }
            text += f" {richer} got {got[richer]}. {poorer} got {got[poorer]}."
        found.append(Hint(text, [trade[0].seq for trade in theirs if evidence.is_open]))
    return found
