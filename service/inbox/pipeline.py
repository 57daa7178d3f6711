"""The steps that every inbox row goes through: check, read and execute, record, answer.

Players, moderators and invitees differ only in their `Handler`.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from sqlmodel import Session

from service.engine import Command, Refusal, listing
from service.inbox.channel import needs_queued_answer
from service.inbox.form_faults import explain, stop_early
from service.inbox.lost_rows import explain_loss, is_from_a_person, turned_back
from service.inbox.second_copies import is_second_copy
from service.inbox.sender_check import Unconfirmed, UnknownSender, check_sender
from service.inbox.sent_form import SentForm
from service.inbox.submit import MAX_TYPED
from service.store.models import Inbox, Seat, Table
from service.tables.files import sent_with
from service.tables.log import receipt
from service.tables.outcome import Outcome, nothing_done
from service.understanding.sentences import MAX_SENTENCES, count_sentences


class Handler(ABC):
    """The commands on offer to one kind of seat, for one row."""

    # Whether a row from an unknown sender is kept until the player accepts it, and not refused.
    holds_unknown_senders = False
    # Whether it can put a row to its sender, if what the row answers was lost in a restore.
    asks_about_lost = False
    max_sentences = MAX_SENTENCES
    # Whether the row's text still has the lines that the mail quoted.
    sees_quotes = False
    # Whether any of its commands carries files. If so, it is the one to say which were left out.
    passes_files_on = False

    @abstractmethod
    def commands(self) -> Sequence[Command]:
        """Those that the row could be, for holding a form's fields against."""

    @abstractmethod
    def execute(self) -> Outcome:
        """Read the row's text and carry it out. A refusal is a step of the outcome."""

    @abstractmethod
    def answer(self, outcome: Outcome) -> None:
        """Queue the answer. It is called only if nobody is waiting for the outcome."""


def handle_row(session: Session, table: Table, seat: Seat, row: Inbox, handler: Handler) -> Outcome:
    if is_second_copy(session, table, row):
        outcome = nothing_done("stale", "", "Another copy of this mail has been read already.")
        outcome.record(row)
        return outcome
    form = SentForm.kept_with(row)
    tapped = form if form and form.is_tapped else None
    offered = handler.commands() if tapped else ()
    try:
        check_sender(session, seat, row)
        _check_size(row.text, handler)
    except Refusal as refusal:
        held = isinstance(refusal, UnknownSender) and handler.holds_unknown_senders
        outcome = nothing_done("held" if held else "refused", row.text, str(refusal))
        if isinstance(refusal, Unconfirmed):
            outcome.steps[0].waiting = str(refusal)
    else:
        stopped = tapped and stop_early(tapped, row, offered)
        outcome = stopped or _execute(table, seat, row, handler)
        if row.files and not handler.passes_files_on:
            names = listing(f'"{file.name}"' for file in sent_with(session, row.id))
            outcome.left_out = f"Nobody was given {names}. Only a game's players can send files."
    outcome.tapped = bool(tapped)
    if tapped and outcome.result != "applied" and not outcome.faults:
        outcome.faults = explain(tapped, outcome, offered)
    outcome.receipt = receipt(table, seat)
    outcome.left_out = " ".join(filter(None, [row.left_out, outcome.left_out])) or None
    outcome.record(row)
    if needs_queued_answer(row):
        handler.answer(outcome)
    return outcome


def _execute(table: Table, seat: Seat, row: Inbox, handler: Handler) -> Outcome:
    if not row.is_lost:
        return handler.execute()
    if not (handler.asks_about_lost and is_from_a_person(row)):
        return turned_back(table, seat, row)
    outcome = handler.execute()
    explain_loss(table, seat, row, outcome)
    return outcome


def _check_size(text: str, handler: Handler) -> None:
    most = handler.max_sentences
    if len(text) <= most:
        return
    lines = (line for line in text.splitlines() if not (handler.sees_quotes and line[:1] == ">"))
    if len(text) > MAX_TYPED or count_sentences("\n".join(lines)) > most:
        raise Refusal(f"A message may hold {MAX_TYPED:,} typed characters in {most:,} sentences.")
