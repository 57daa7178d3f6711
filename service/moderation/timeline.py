"""The times that show whether a move came in time, and whether its player had a fair chance."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import ColumnElement, exists
from sqlmodel import col

from service.audit.chain import MOVE_CHANNELS
from service.engine import CLOCK
from service.engine.commands import Question
from service.engine.durations import describe_duration
from service.moderation.evidence import PAGE, Evidence, Moment
from service.moderation.history import CHANNELS, in_words
from service.store.models import Dispute, Inbox, InboxStatus, LogEntry, Outbox, OutboxStatus, Via
from service.tables.loading import replay_to
from service.tables.outcome import Outcome
from service.tables.schedule import clock_of

_FATES = {
    InboxStatus.WAITING: "It has yet to be read.",
    InboxStatus.APPLIED: "It was taken.",
    InboxStatus.REFUSED: "It was refused.",
    InboxStatus.STALE: "Its question had closed.",
    InboxStatus.HELD: "It was held, since it may not be theirs.",
}
_UNDELIVERED = {
    OutboxStatus.QUEUED: "has not left yet",
    OutboxStatus.SENDING: "has not left yet",
    OutboxStatus.MERGED: "went as part of a later mail",
    OutboxStatus.VOID: "was cancelled before it left",
    OutboxStatus.WITHHELD: "was not sent, because mail to that address is stopped",
    OutboxStatus.FAILED: "was refused by the mail server",
    OutboxStatus.BOUNCED: "bounced",
}
_MAILS = {"turn": "The turn mail", "reminder": "A reminder"}
_IS_A_COMPLAINT = exists().where(
    col(Dispute.table_id) == Inbox.table_id,
    col(LogEntry.table_id) == Dispute.table_id,
    col(LogEntry.seq) == Dispute.seq,
    col(LogEntry.inbox_id) == Inbox.id,
)
# The log keeps times to the millisecond, and the outbox more finely.
_INSTANT = timedelta(milliseconds=1)


@dataclass(frozen=True)
class Fact:
    at: datetime
    text: str
    # The page that shows more, under the moderator's link.
    path: str | None = None
    stands_out: bool = False
    attempt: Inbox | None = None


@dataclass(frozen=True)
class Timeline:
    title: str
    facts: list[Fact]
    # What did not happen, which settles a complaint as often as what did.
    notes: list[str]


def timelines(evidence: Evidence, dispute: Dispute) -> list[Timeline]:
    """For the entry, and for a default that the player may have meant, being their last move."""
    seq = col(LogEntry.seq)
    moves = (col(LogEntry.actor) == dispute.seat) & col(LogEntry.key).is_not(None)
    latest = evidence.numbers(moves & (seq < dispute.seq))[0][:1]
    missed = evidence.numbers(seq.in_(latest) & (col(LogEntry.via) == Via.CLOCK))[0]
    titles = {dispute.entry: "The times"}
    for entry in missed:
        titles.setdefault(entry, f"The deadline that {dispute.seat} last missed")
    moments = ((title, n, evidence.moment(n)) for n, title in titles.items())
    return [
        Timeline(title, *_around(evidence, dispute, n, moment))
        for title, n, moment in moments
        if moment
    ]


def _around(
    evidence: Evidence, dispute: Dispute, seq: int, moment: Moment
) -> tuple[list[Fact], list[str]]:
    """For the seat that the entry was played for, and the seat that complains."""
    named = {one.name: one.id for one in evidence.seats.values()}
    seats = [named[name] for name in dict.fromkeys((moment.actor, dispute.seat)) if name in named]
    question = _question(evidence, seq, moment.actor, moment.key)
    ending = "The clock played the default" if moment.due else "This was logged"
    last = Fact(moment.at, f"{ending}, as entry {seq}.")
    if not question:
        arrivals = _attempts(evidence, dispute, col(Inbox.id) == moment.inbox_id, None)
        return [*arrivals, last], ["No deadline applied to it."]

    first = _opening(evidence, seq, question)
    opened = evidence.time_of(first)
    is_timer = question.ask.seat == CLOCK
    start = "The timer was set." if is_timer else f"{moment.actor} was asked to move."
    mail = list(_mail(evidence, seats if is_timer else seats[:1], opened, moment.at))
    given_back = list(_time_given_back(evidence, question.ask.seat, first, seq))
    # An answer may be held up for so long that it comes after the complaint.
    is_its_answer = (col(Inbox.key) == question.key) | (col(Inbox.mark) == question.number)
    is_in_time = col(Inbox.received_at) <= dispute.opened_at
    theirs = col(Inbox.seat_id).in_(seats) & (col(Inbox.received_at) >= opened)
    is_held_up = is_its_answer & (col(Inbox.status) == InboxStatus.STALE)
    attempts = _attempts(evidence, dispute, theirs & (is_in_time | is_held_up), moment.due)
    deadline = _deadline(evidence, moment.due) if moment.due else []
    facts = [Fact(opened, start), *mail, *given_back, *deadline, *attempts, last]
    facts.append(Fact(dispute.opened_at, f"{dispute.seat} made this complaint."))

    is_partial = evidence.playing and not evidence.is_open
    notes = [
        (not moment.due, "The move came before its time had run out."),
        (not mail, "No turn mail was queued. A player can turn those off, or take a digest."),
        (not attempts and not is_partial, "Nothing arrived from them after the question opened."),
        (is_partial, "You play here, so you see only the attempts that led to public entries."),
        (len(attempts) > PAGE, "There were earlier attempts too, which are under Mail."),
        (not given_back, "No time was given back, and the clock was not stopped."),
    ]
    return sorted(facts, key=lambda fact: fact.at), [text for holds, text in notes if holds]


def _open_after(evidence: Evidence, seq: int) -> Sequence[Question]:
    match = replay_to(evidence.session, evidence.table, seq).match
    return match.questions if match else ()


def _question(evidence: Evidence, seq: int, seat: str, key: str | None) -> Question | None:
    """The one that the entry answered, if an answer was owed."""
    asked = _open_after(evidence, seq - 1) if key else ()
    return next((q for q in asked if (q.ask.seat, q.key) == (seat, key) and q.ask.owed), None)


def _opening(evidence: Evidence, seq: int, question: Question) -> int:
    """The entry that opened it. No key recurs, so a search by halves will do."""

    def is_open(after: int) -> bool:
        place = (question.ask.seat, question.key)
        return any((q.ask.seat, q.key) == place for q in _open_after(evidence, after))

    back = 2
    while back < seq and is_open(seq - back):
        back *= 2
    return bisect_left(range(seq), True, max(seq - back, 1), seq - back // 2, key=is_open)


def _deadline(evidence: Evidence, due: datetime) -> list[Fact]:
    grace = clock_of(evidence.table.timing).grace
    ended = [Fact(due + grace, f"The grace of {describe_duration(grace)} ended.")] if grace else []
    return [Fact(due, "The deadline passed.", stands_out=True), *ended]


def _mail(evidence: Evidence, seats: list[int], opened: datetime, end: datetime) -> Iterator[Fact]:
    queued = col(Outbox.queued_at)
    asks = (queued < opened + _INSTANT) | (col(Outbox.kind).in_(_MAILS) & (queued < end))
    theirs = col(Outbox.seat_id).in_(seats) & (queued >= opened) & asks
    for mail in reversed(evidence.outgoing(wanted=theirs)):
        it = f"{_MAILS.get(mail.kind, 'A mail')} to {evidence.seats[mail.seat_id or 0].name}"
        at = mail.sent_at or mail.queued_at
        if mail.status == OutboxStatus.SENT:
            yield Fact(at, f"{it} was handed over to the mail server.", "post")
        else:
            yield Fact(at, f"{it} {_UNDELIVERED[mail.status]}.", "post", stands_out=True)


def _attempts(
    evidence: Evidence, dispute: Dispute, wanted: ColumnElement[bool], due: datetime | None
) -> list[Fact]:
    rows = evidence.attempts(wanted=wanted & ~_IS_A_COMPLAINT)
    entries = evidence.entries_where(col(LogEntry.inbox_id).in_([row.id for row in rows]))
    facts = []
    for row in reversed(rows):
        name, channel = evidence.seats[row.seat_id].name, CHANNELS.get(row.via, "")
        own = [entry for entry in entries if entry.inbox_id == row.id and entry.actor == name]
        is_late = bool(due and row.received_at > due)
        if other := _other_than_a_move(evidence, row, own, name == dispute.seat):
            text, stands_out = f"{name} sent {other} {channel}".strip() + ".", False
        else:
            margin = f", which arrived {_margin(row.received_at, due)} the deadline" if due else ""
            text = f"{name} sent something {channel}".strip() + f"{margin}. {_FATES[row.status]}"
            if is_late and row.status == InboxStatus.APPLIED:
                text = text.removesuffix(".") + ", but not as the answer to this."
            is_a_move = row.status == InboxStatus.STALE or any(entry.key for entry in own)
            text += "" if is_a_move else " It need not have been a move."
            stands_out = row.status != InboxStatus.APPLIED and (is_a_move or not is_late)
        facts.append(Fact(row.received_at, text, f"post/{row.id}", stands_out, row))
    return facts


def _other_than_a_move(
    evidence: Evidence, row: Inbox, entries: Sequence[LogEntry], has_complained: bool
) -> str | None:
    """What it was instead, where the reader may know that."""
    steps = Outcome.model_validate_json(row.outcome).steps if row.outcome else []
    verbs = {step.typed.lower().partition(" ")[0].rstrip(":") for step in steps}
    if has_complained and verbs == {"dispute"}:
        return "a complaint that was not taken as it stood,"
    if row.status == InboxStatus.APPLIED and entries and len(entries) == len(steps):
        is_play = any(entry.key or entry.move == "resign" for entry in entries)
        if not is_play and all(entry.via in MOVE_CHANNELS for entry in entries):
            return "a message, and no move,"
    if evidence.mail_is_open and row.outcome and row.status == InboxStatus.REFUSED:
        outcome = Outcome.model_validate_json(row.outcome)
        if not (outcome.understood or outcome.suggestion):
            return "words in which no move was found,"
    return None


def _margin(arrived: datetime, due: datetime) -> str:
    gap = abs(arrived - due)
    length = describe_duration(gap) if gap >= timedelta(seconds=1) else "less than a second"
    return f"{length} {'after' if arrived >= due else 'before'}"


def _time_given_back(evidence: Evidence, seat: str, first: int, last: int) -> Iterator[Fact]:
    move, via = col(LogEntry.move), col(LogEntry.via)
    stops = (via == Via.HOST) & move.in_(["extend", "pause", "resume", "away", "restore"])
    absences = (via == Via.DESK) & move.startswith("away")
    entries = evidence.entries_where(col(LogEntry.seq).between(first, last) & (stops | absences))
    for told in in_words(evidence, entries[::-1]):
        entry, detail = told.entry, told.detail
        whose = detail.get("seat", entry.actor if entry.via == Via.DESK else seat)
        moved = [one["seat"] for one in detail.get("deadlines", ())]
        if seat in moved if moved else seat in (whose, CLOCK):
            text = " ".join(told.events) or told.headline
            yield Fact(datetime.fromisoformat(entry.at), text, f"entries/{entry.seq}", True)
