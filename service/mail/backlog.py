"""After a delay, a seat gets one mail with all its news, and not a flood of stale turns."""

from collections.abc import Sequence
from datetime import timedelta

from sqlmodel import Session, col, select

from service import clock
from service.store.models import Outbox
from service.tables.letters import MAX_NEWS, Letter
from service.tables.outcome import Outcome

# Mail that has waited less than this is no backlog, and goes out as it was written.
_LATE = timedelta(seconds=10)
_MAX_ANSWERS = 20


def consolidate(session: Session, row: Outbox) -> Outbox:
    """The mail to send for this one: itself, or its seat's newest with the rest folded in."""
    # A question about a held mail has its own link and Message-ID, so it stays apart.
    if not row.seat_id or row.kind == "held":
        return row
    waiting = session.exec(
        select(Outbox)
        .where(Outbox.seat_id == row.seat_id, Outbox.status == "queued", Outbox.kind != "held")
        .where(Outbox.recipient == row.recipient)
        .order_by(col(Outbox.id))
        .with_for_update(skip_locked=True)
    ).all()
    late = any(mail.attempts or clock.now() - mail.queued_at > _LATE for mail in waiting)
    if len(waiting) < 2 or not late:
        return row
    *older, newest = waiting
    letter = _folded([Letter.model_validate_json(mail.letter) for mail in waiting])
    asked = bool(letter.position.asks) and any(mail.kind == "turn" for mail in waiting)
    newest.letter, newest.kind = letter.model_dump_json(), "turn" if asked else letter.kind(False)
    newest.in_reply_to = next(filter(None, (mail.in_reply_to for mail in waiting[::-1])), None)
    for mail in older:
        mail.status, mail.due = "merged", None
    return newest


def _folded(letters: Sequence[Letter]) -> Letter:
    news = [event for letter in letters for event in letter.news]
    steps = [step for letter in letters if letter.outcome for step in letter.outcome.steps]
    changes = {
        "news": news[-MAX_NEWS:],
        "cut": len(news) > MAX_NEWS or any(letter.cut for letter in letters),
        "outcome": Outcome(steps=steps[-_MAX_ANSWERS:]) if steps else None,
        "secret_commitment": letters[0].secret_commitment,
    }
    return letters[-1].model_copy(update=changes)
