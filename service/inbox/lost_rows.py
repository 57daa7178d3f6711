"""The answer to a row whose mail, page or key was lost in a restore. None of it is played."""

from service.engine import barred_lines
from service.inbox.channel import channel_of
from service.store.models import Inbox, Seat, Table
from service.tables.outcome import Outcome, nothing_done
from service.tables.restores import what_was_lost

UNSEEN = "It answers something that was lost in a restore, so it may no longer be what you want."
RENUMBERED = (
    "The site has been restored from a backup since what you answered, and a number in this may "
    "have stood for something else before. Please check what it means now."
)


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
    is_mail = channel_of(row).free_text
    thing = "the mail that you answered" if is_mail else "the position that your page showed"
    outcome.lost = (
        f"{what_was_lost(table, seat, thing)} So nothing that you sent has been played. Please "
        "look at the game as it now stands."
    )
    typed = "\n".join(line for line in row.text.split("\n") if not line.startswith(">")).strip()
    if is_mail and typed and all(step.typed != typed for step in outcome.steps):
        outcome.notice = f"You wrote:\n{barred_lines(typed)}"
