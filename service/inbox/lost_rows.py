"""The answer to a row whose mail, page or key was lost in a restore. None of it is played."""

from collections.abc import Iterable, Iterator

from service.engine import Move, Numbered, barred_lines, excerpt
from service.engine.match import Match
from service.inbox.channel import channel_of
from service.store.models import Inbox, Seat, Table
from service.tables.outcome import Outcome, nothing_done
from service.tables.restores import restore_in, restored_to, what_was_lost

UNSEEN = "It answers something that was lost in a restore, so it may no longer be what you want."
RENUMBERED = "A number in it may have stood for something else before the restore."
_LOOK = "Please look at the game as it now stands."
_LONGEST_MEANING, _MOST_MEANINGS = 300, 10


def is_from_a_person(row: Inbox) -> bool:
    return channel_of(row).free_text or row.page_era is not None


def turned_back(table: Table, seat: Seat, row: Inbox) -> Outcome:
    """Where there is nothing to put to its sender."""
    if channel_of(row).free_text:
        lost = what_was_lost(table, seat, "the mail that you answered")
        return nothing_done("stale", row.text, f"{lost} If you still mean it, reply to this one.")
    lost = what_was_lost(table, seat, "the question that this key named")
    return nothing_done("stale", row.text, f"{lost} Look at the table again.")


def explain_loss(table: Table, seat: Seat, row: Inbox, outcome: Outcome) -> None:
    is_mail, outcome.lost = channel_of(row).free_text, warning_of_restore(table, seat, row)
    typed = "\n".join(line for line in row.text.split("\n") if not line.startswith(">")).strip()
    if is_mail and typed and all(step.typed != typed for step in outcome.steps):
        outcome.notice = f"You wrote:\n{barred_lines(typed)}"


def warning_of_restore(table: Table, seat: Seat, row: Inbox, meanings: Iterable[str] = ()) -> str:
    """For a row that is lost, or that has a number which may have been given out twice."""
    if row.is_lost or not (restore := restore_in(table.restore)):
        is_mail = channel_of(row).free_text
        thing = "the mail that you answered" if is_mail else "the position that your page showed"
        cause = f"{what_was_lost(table, seat, thing)} So nothing that you sent has been played."
    else:
        cause = f"{restored_to(restore.to, seat.zone or 'UTC')}, and gives lost numbers out again."
    return " ".join([cause, *list(dict.fromkeys(meanings))[:_MOST_MEANINGS], _LOOK])


def may_differ(noun: str, number: object, meaning: str) -> str:
    now = f" It is now {excerpt(meaning, _LONGEST_MEANING)}." if meaning else ""
    return f"{noun.capitalize()} {number} may no longer be the one that you meant.{now}"


def meanings_now(match: Match, move: Move) -> Iterator[str]:
    """What the move would be about, if it were played now."""
    if not move.question:
        if entry := move.values.get("entry"):
            yield may_differ("entry", entry, "")
        return
    view = match.view(move.seat)
    for slot in move.command.slots:
        meaning = match.game.describe(view, slot.name, value := move[slot.name])
        if meaning or (value is not None and isinstance(slot, Numbered)):
            yield may_differ(slot.name if isinstance(slot, Numbered) else "number", value, meaning)
    if move.command.final and not move.command.names_object:
        yield f"The question is now: {excerpt(move.question.ask.prompt, _LONGEST_MEANING)}"
