"""After a delay, a seat gets one mail with all its news, and not a flood of stale turns."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta

from sqlmodel import Session, col, select

from service import clock
from service.store.direct import constant, fetch
from service.store.models import Outbox, Seat, Table
from service.store.portable import among
from service.tables.fairness import ROUTINE_DELAY, with_lost_time
from service.tables.letters import MAX_NEWS, Letter
from service.tables.loading import load_match
from service.tables.news import told
from service.tables.outcome import Outcome
from service.tables.position import position, stored_dues

# Mail that has waited less than this is no backlog, and goes out as it was written.
_LATE = timedelta(seconds=10)
_MAX_ANSWERS = 20
_PUT_OFF = select(Outbox.seat_id).where(
    among(Outbox.seat_id, "seats"),
    col(Outbox.status) == constant("queued"),
    col(Outbox.attempts) > 0,
)


def _is_late(mail: Outbox) -> bool:
    return bool(mail.attempts) or clock.now() - mail.queued_at > _LATE


def seats_behind(session: Session, due: Sequence[Outbox]) -> set[int | None]:
    """Of the seats that this mail is for, those with late mail: among it, or put off till later."""
    seats = [mail.seat_id for mail in due if mail.seat_id]
    put_off = fetch(session, _PUT_OFF, seats=seats) if seats else ()
    return {mail.seat_id for mail in due if _is_late(mail)} | {row[0] for row in put_off}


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
    if len(waiting) < 2 or not any(map(_is_late, waiting)):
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
    outcomes = [letter.outcome for letter in letters if letter.outcome]
    changes = {
        "news": news[-MAX_NEWS:],
        "cut": len(news) > MAX_NEWS or any(letter.cut for letter in letters),
        "outcome": _as_one(outcomes) if outcomes else None,
        "last_answer": any(letter.last_answer for letter in letters),
        "after": letters[0].after,
        "secret_commitment": letters[0].secret_commitment,
    }
    return letters[-1].model_copy(update=changes)


def _as_one(outcomes: Sequence[Outcome]) -> Outcome:
    # The newest answer is given whole, as it would have been on time.
    most = max(_MAX_ANSWERS, len(outcomes[-1].steps))
    return Outcome(
        steps=[step for outcome in outcomes for step in outcome.steps][-most:],
        ignored=[text for outcome in outcomes for text in outcome.ignored][-most:],
        unheeded=[step for outcome in outcomes for step in outcome.unheeded][-most:],
    )


def up_to_date(session: Session, row: Outbox) -> tuple[Letter, str]:
    """The row's letter and kind. One that has waited shows the table as it is now."""
    letter, kind = Letter.model_validate_json(row.letter), row.kind
    if (delay := clock.now() - row.queued_at) <= ROUTINE_DELAY:
        return letter, kind
    seat = session.get_one(Seat, row.seat_id)
    table = session.get_one(Table, seat.table_id)
    if delay > _LATE and seat.nonce == row.nonce and table.status != "halted":
        match = load_match(session, table)
        if match.times_asked(seat.name) == row.mark:
            # Otherwise a newer mail is on its way, and this one must not answer its questions.
            current = position(table, match, stored_dues(session, table), seat)
            letter.position = replace(current, at=letter.position.at)
            letter.news += told(session, table, seat.name, MAX_NEWS, after=seat.mailed_event)
            kind = kind if current.asks or kind not in ("turn", "reminder") else "update"
    if kind in ("turn", "reminder"):
        letter.position = with_lost_time(letter.position, delay)
    return letter, kind
