"""Count uses of capped things, alike for every process of the site."""

import hashlib
from datetime import timedelta

from sqlmodel import Session, col, delete, func, select

from service import clock
from service.clock import Rate
from service.store.models import Tally


def _digest(name: str) -> str:
    # Names hold addresses, which must not outlive a deleted account.
    return hashlib.sha256(name.encode(errors="replace")).hexdigest()


def used(session: Session, name: str) -> int:
    current = (Tally.name == _digest(name), Tally.expires > clock.now())
    return session.exec(select(func.count()).where(*current)).one()


def record(session: Session, name: str, lasting: timedelta) -> None:
    now = clock.now()
    # Rows that another transaction is deleting are skipped, so that two can never deadlock.
    spent = select(Tally.id).where(Tally.expires <= now).limit(10).with_for_update(skip_locked=True)
    session.exec(delete(Tally).where(col(Tally.id).in_(spent)))
    session.add(Tally(name=_digest(name), expires=now + lasting))


def spend(session: Session, caps: dict[str, Rate]) -> int:
    """Use one of each cap, unless one is used up. Returns how many were left before that."""
    left = min(rate.most - used(session, name) for name, rate in caps.items())
    for name, rate in caps.items() if left > 0 else ():
        record(session, name, rate.period)
    return max(left, 0)
