"""Decide who is owed a mail, and queue what it will say."""

import secrets

from pydantic import BaseModel
from sqlmodel import Session, select

from service import clock
from service.audit.chain import secret_commitment
from service.settings import Settings
from service.store.models import Inbox, Moderator, Outbox, Player, Seat
from service.tables.caps import answers_left
from service.tables.log import Told, told
from service.tables.outcome import Outcome
from service.tables.position import Position, position
from service.tables.sitting import Sitting

MAX_NEWS = 200


class Letter(BaseModel):
    """A mail to a seat. It is frozen when queued, so that a retry says the same."""

    position: Position
    news: list[Told]
    # Whether older events were left out of `news`.
    cut: bool
    outcome: Outcome | None
    mark: int
    # Given in a seat's first mail.
    secret_commitment: str | None
    # True on the last answer before a cap is reached.
    last_answer: bool = False

    def kind(self, newly_asked: bool) -> str:
        if self.outcome and self.outcome.result != "applied":
            return "held" if self.outcome.result == "held" else "refusal"
        owed = any(ask.due for ask in self.position.asks)
        return "turn" if newly_asked or (owed and self.outcome) else "update"


class Notice(BaseModel):
    """A mail in plain text that acts for no one seat."""

    subject: str
    text: str


def queue_letters(settings: Settings, sitting: Sitting, heard: Inbox | None = None) -> bool:
    """At most one mail for each seat. Returns whether any was queued."""
    match, session, queued = sitting.match, sitting.session, False
    asked = {name for name in sitting.newly_asked() if not match.is_bot(name)}
    answers = answers_left(settings, session, heard) if heard and heard.via == "mail" else 0
    for seat in (seat for seat in sitting.seats.values() if seat.player_id):
        reply = heard if heard and heard.seat_id == seat.id and answers else None
        following = match.result or not match.is_bot(seat.name)
        if reply or seat.name in asked or (following and seat.name in sitting.alerted):
            letter = _write(sitting, seat, reply)
            letter.last_answer = bool(reply) and answers == 1
            email = session.get_one(Player, seat.player_id).email
            mail = queue(settings, session, letter.kind(seat.name in asked), email, letter)
            mail.table_id, mail.seat_id = seat.table_id, seat.id
            if reply:
                mail.inbox_id, mail.in_reply_to = reply.id, reply.message_id
            queued = True
    return queued


def _write(sitting: Sitting, seat: Seat, reply: Inbox | None) -> Letter:
    table = sitting.table
    news = told(sitting.session, table, seat.name, MAX_NEWS + 1, after=seat.mailed_event)
    first, seat.mailed_event = not seat.mailed_event, table.last_event
    return Letter(
        position=position(table, sitting.match, sitting.dues, seat),
        news=news[-MAX_NEWS:],
        cut=len(news) > MAX_NEWS,
        outcome=Outcome.model_validate_json(reply.outcome) if reply and reply.outcome else None,
        mark=sitting.match.times_asked(seat.name),
        secret_commitment=secret_commitment(table.secret) if first else None,
    )


def queue(
    settings: Settings, session: Session, kind: str, recipient: str, content: Letter | Notice
) -> Outbox:
    now = clock.now()
    mail = Outbox(
        kind=kind,
        recipient=recipient,
        message_id=f"<{secrets.token_hex(16)}@{settings.domain}>",
        letter=content.model_dump_json(),
        queued_at=now,
        due=now,
    )
    session.add(mail)
    return mail


def tell_moderators(settings: Settings, session: Session, table_id: str, notice: Notice) -> None:
    for moderator in session.exec(select(Moderator).where(Moderator.table_id == table_id)).all():
        queue(settings, session, "moderator", moderator.email, notice).table_id = table_id
