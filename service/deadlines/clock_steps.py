"""Mend what was recorded while the clock ran ahead, once it has been set back.

No deadline comes forward, since its player may have been told of it.
"""

from datetime import datetime, timedelta
from typing import Any

from sqlmodel import Session, col, delete, update

from service.store.models import OpenQuestion, Outage, Outbox, Pulse, Table

# Each holds a time that has passed. In the future it would earn extensions, or hold up work.
_PAST: list[tuple[Any, str]] = [
    (Table, "resume_at"),
    (Table, "stopped_at"),
    (OpenQuestion, "opened_at"),
    (OpenQuestion, "credited_to"),
    (Outbox, "queued_at"),
    (Outbox, "sent_at"),
    (Outage, "end"),
]
# No mail is put off for longer, and no look at a deadline that is held.
_LONGEST_WAIT = timedelta(minutes=5)


def bring_back(session: Session, now: datetime, reached: datetime) -> None:
    """The clock had reached that time, and now gives an earlier one."""
    # First, so that an outage which is recorded meanwhile leaves a pulse ahead, and is mended next.
    session.exec(update(Pulse).where(col(Pulse.at) > now).values(at=now))
    session.exec(delete(Outage).where(col(Outage.start) >= now))
    for model, name in _PAST:
        session.exec(update(model).where(getattr(model, name) > now).values({name: now}))
    put_off = col(Outbox.due) > now + _LONGEST_WAIT
    session.exec(update(Outbox).where(put_off).values(due=now))
    held = col(OpenQuestion.wake_at).between(reached - _LONGEST_WAIT, reached + _LONGEST_WAIT)
    session.exec(update(OpenQuestion).where(held).values(wake_at=now))
