"""Work through what a moderator has sent: one act, then "because" and the reason."""

import re

from service.engine import Refusal
from service.engine.parser import parse
from service.engine.sentences import first_line
from service.inbox.sender_check import check_sender
from service.inputs.addresses import without_addresses
from service.moderation.commands import ModeratorCommands, commands
from service.notify.queue import Notice, mail_moderator
from service.notify.reply_limits import answers_left
from service.rendering import render
from service.store.models import Inbox, Seat
from service.tables.locked_table import LockedTable
from service.tables.outcome import Outcome, Step, echo

MAX_REASON = 1000
_BECAUSE = re.compile(r"\bbecause\b:?", re.IGNORECASE)


def handle_moderator(locked: LockedTable, moderator: Seat, row: Inbox) -> None:
    offered, understood, reason, rest = commands(list(locked.seats)), True, "", ""
    try:
        check_sender(locked.session, moderator, row)
        line, reason, rest = _parts(row)
        move = _act(locked, moderator, line, reason)
        step = Step(typed=echo(row.text), result="applied", move=move)
    except Refusal as refusal:
        step = Step(typed=echo(row.text), result="refused", reason=str(refusal))
        understood = bool(_BECAUSE.search(row.text))
    outcome = Outcome(steps=[step], receipt=locked.table.public_hash, understood=understood)
    outcome.record(row)
    if row.via == "mail" and answers_left(locked.site.settings, locked.session, row):
        text = render(
            "mail/moderator.txt", step=step, commands=offered, reason=reason, rest=echo(rest)
        )
        mail_moderator(
            locked.site,
            locked.session,
            moderator,
            Notice(subject=f"Table {row.table_id}", text=text),
        )
        locked.mailed = True


def _parts(row: Inbox) -> tuple[str, str, str]:
    """The command, the reason, and the rest of the reason's paragraph, which is left out.

    The command is the line up to "because". In a mail the reason ends with that line, unless the
    line was wrapped, since a signature may stand right under it and the log is kept for good.
    """
    typed, reason, rest = row.text, "", ""
    if found := _BECAUSE.search(typed):
        start = typed.rfind("\n", 0, found.start()) + 1
        paragraph = re.split(r"\n\s*\n", typed[found.end() :].strip())[0]
        # The first line is as long as the mail client saw it, with the command before it.
        lead = typed[start : typed.index(paragraph, found.end())].rpartition("\n")[2]
        own, rest = first_line(lead + paragraph) if row.is_mail else (lead + paragraph, "")
        reason = without_addresses(" ".join(own.removeprefix(lead).split()))
    if not found or not reason or len(reason) > MAX_REASON:
        raise Refusal(
            f'Write the command, then "because" and a reason of up to {MAX_REASON} characters.'
        )
    return typed[: found.start()].strip().rpartition("\n")[2].rstrip(" ,"), reason, rest


def _act(locked: LockedTable, moderator: Seat, line: str, reason: str) -> str:
    """Returns the command as it was understood."""
    command, values = parse(line, commands(list(locked.seats)))
    if locked.match.result:
        raise Refusal("The game is over, and its log is closed.")
    if locked.table.status == "halted" and command.verb not in (
        "retry",
        "resume",
        "end",
        "rollback",
    ):
        raise Refusal('The table is halted. Only "retry", "rollback" and "end" work on it.')
    getattr(ModeratorCommands(locked, moderator, reason), command.verb)(**values)
    return command.write(values)
