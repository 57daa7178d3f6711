"""What a seat's mail says. It is put together once, when it is sent, from the table as it is."""

from collections.abc import Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace
from datetime import timedelta

from pydantic import BaseModel, ValidationError
from sqlmodel import Session, col, select

from service import clock
from service.audit.chain import secret_commitment
from service.deadlines.extensions import ROUTINE_DELAY, with_lost_time
from service.engine.match import Match
from service.mail.outbound.buttons import Option, grave_verbs, moves_to_offer, readings_to_offer
from service.notify.consent_advice import consent_advice, consenting_at
from service.notify.examples import with_sensible_examples
from service.notify.queue import MAX_NEWS, MAX_NEWS_CHARACTERS, OwedUpdate
from service.notify.summaries import summary_of
from service.site import Site
from service.store.dialects import among
from service.store.fast.statements import columns, fetch, read_only
from service.store.models import Address, OpenQuestion, Outbox, Seat, Table
from service.tables.events import NewsReader, SeenEvent, newest_within
from service.tables.outcome import Outcome
from service.tables.position import Dues, Position, position
from service.tables.shown_match import shown_match
from service.tables.suggestions import Suggestion, open_suggestion

# Mail that has waited less than this is no backlog.
LATE = timedelta(seconds=10)

_SEATS = select(*columns(Seat)).where(among(Seat.id, "ids"))
_TABLES = select(*columns(Table)).where(among(Table.id, "ids"))
_DUES = select(OpenQuestion.table_id, OpenQuestion.seat, OpenQuestion.key, OpenQuestion.due).where(
    among(OpenQuestion.table_id, "ids"), col(OpenQuestion.due).is_not(None)
)


class TurnUpdate(BaseModel):
    position: Position
    news: list[SeenEvent]
    # Whether older events were left out of `news`.
    cut: bool = False
    outcome: Outcome | None = None
    # Readings that a reply of "yes" or a number plays, in a question or in a reminder.
    suggestion: Suggestion | None = None
    readings: list[Option] = []
    # By the key of their question: the moves that get a button.
    buttons: dict[str, list[Option]] = {}
    # Given in a seat's first mail.
    summary: str | None = None
    secret_commitment: str | None = None
    last_answer: bool = False
    reminder: bool = False
    headline: str = ""
    preface: str = ""
    advice: str = ""


def buttons_for(seen: Position, match: Match) -> dict[str, list[Option]]:
    keys = () if seen.pause == "paused" else [ask.key for ask in seen.asks]
    questions = match.questions_for(seen.seat or "")
    return {q.key: moves_to_offer(q) for q in questions if q.key in keys}


class NoLongerTheirs(Exception):
    """The seat has changed hands since the mail was queued, so its reader may not see it."""


class UpdateWriter:
    """For a batch of outbox rows, from one snapshot. Each table is loaded once."""

    def __init__(self, site: Site, session: Session, rows: Sequence[Outbox]) -> None:
        self._site, self._session = site, session
        owed = [row for row in rows if row.seat_id]
        seat_ids, table_ids = [row.seat_id for row in owed], list({row.table_id for row in owed})
        seats = fetch(session, _SEATS, ids=seat_ids) if owed else ()
        tables = fetch(session, _TABLES, ids=table_ids) if owed else ()
        self._seats = {row[0]: read_only(Seat, row) for row in seats}
        self._tables = {row[0]: read_only(Table, row) for row in tables}
        self._dues: dict[str, Dues] = {table_id: {} for table_id in self._tables}
        for table_id, seat, key, due in fetch(session, _DUES, ids=table_ids) if owed else ():
            self._dues[table_id][seat, key] = due
        self._consenting = consenting_at(session, table_ids)
        self._matches: dict[str, Match] = {}
        self._borrowed = ExitStack()
        self._updates: dict[str, OwedUpdate] = {}
        for row in owed:
            # One that can't be read fails by itself, when it is written.
            with suppress(ValidationError):
                self._updates[row.message_id] = OwedUpdate.model_validate_json(row.letter)
        expected = (
            (row.seat_id, update.after, update.last)
            for row in owed
            if row.seat_id and (update := self._updates.get(row.message_id))
        )
        self._news = NewsReader(session, MAX_NEWS + 1, expected)

    def give_back(self) -> None:
        """Leave its games in memory for the next move. After a fault, they are better dropped."""
        self._borrowed.close()

    def write(self, row: Outbox) -> tuple[TurnUpdate, str]:
        """The letter, and its kind: a question may have closed since it was queued."""
        seat = self._seats[row.seat_id]
        update = self._updates.get(row.message_id) or OwedUpdate.model_validate_json(row.letter)
        table, delay = self._tables[seat.table_id], clock.now() - row.queued_at
        if seat.nonce != row.nonce and not self._still_holds(row.recipient, seat):
            raise NoLongerTheirs
        seen, kind = self._position(table, seat, row.mark), row.kind
        if kind in ("turn", "reminder") and not seen.asks:
            kind = "update"
        if kind in ("turn", "reminder") or delay <= ROUTINE_DELAY:
            seen = replace(seen, at=clock.stamp(row.queued_at))
            seen = with_lost_time(seen, delay) if delay > ROUTINE_DELAY else seen
        news = update.news + self._news.between(seat, update.after, update.last)
        if delay > LATE:
            news += self._news.between(seat, seat.mailed_event, table.last_event)
        shown = newest_within(news[-MAX_NEWS:], MAX_NEWS_CHARACTERS)
        match, suggestion = self._matches[table.id], self._suggestion(seat, row)
        is_warned = bool(suggestion and suggestion.warning)
        letter = TurnUpdate(
            position=seen,
            news=shown,
            cut=len(shown) < len(news),
            outcome=update.outcome,
            suggestion=suggestion,
            readings=readings_to_offer(suggestion, grave_verbs(table, match, seat))
            if suggestion
            else [],
            buttons=buttons_for(seen, match),
            summary=None if update.after else summary_of(match.game),
            secret_commitment=None if update.after else secret_commitment(table.secret),
            last_answer=update.last_answer,
            reminder=update.reminder,
            headline=update.headline,
            preface="" if is_warned else (update.outcome and update.outcome.lost) or update.preface,
            advice=consent_advice(seen, self._consenting[table.id]),
        )
        return letter, kind

    def _suggestion(self, seat: Seat, row: Outbox) -> Suggestion | None:
        keys = self._matches[seat.table_id].open_keys(seat.name)
        found = open_suggestion(seat, keys, clock.now()) if row.suggestion else None
        return found if found and found.number == row.suggestion else None

    def _still_holds(self, email: str, seat: Seat) -> bool:
        address = self._session.get(Address, email)
        return address is not None and address.player_id == seat.player_id

    def _position(self, table: Table, seat: Seat, mark: int) -> Position:
        if table.id not in self._matches:
            shown = shown_match(self._site, self._session, table)
            self._matches[table.id] = self._borrowed.enter_context(shown)
        match = self._matches[table.id]
        seen = position(table, match, self._dues[table.id], seat, examples=1)
        # A later question has a mail of its own, and this one's reply address can't answer it.
        if later := {q.key for q in match.answerable(seat.name) if q.number > mark}:
            asks = [ask for ask in seen.asks if ask.key not in later]
            answered = [ask for ask in seen.answered if ask.key not in later]
            seen = replace(seen, asks=asks, answered=answered)
        return with_sensible_examples(seen, match)
