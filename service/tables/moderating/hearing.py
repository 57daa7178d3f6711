"""Work through what a moderator has sent: one act, then "because" and the reason."""

import re

from service.addresses import without_addresses
from service.engine import Refusal
from service.engine.parser import parse
from service.engine.script import first_line
from service.rendering import render
from service.store.models import Inbox, Seat
from service.tables.caps import answers_left
from service.tables.letters import Notice, mail_moderator
from service.tables.moderating.acts import Act, commands
from service.tables.outcome import Outcome, Step, echo
from service.tables.screening import screen
from service.tables.sitting import Sitting

MAX_REASON = 1000
_BECAUSE = re.compile(r"\bbecause\b:?", re.IGNORECASE)


def hear_moderator(sitting: Sitting, moderator: Seat, row: Inbox) -> None:
    offered, understood, reason, rest = commands(list(sitting.seats)), True, "", ""
    try:
        screen(sitting.session, moderator, row)
        line, reason, rest = _parts(row)
        move = _act(sitting, moderator, line, reason)
        step = Step(typed=echo(row.text), result="applied", move=move)
    except Refusal as refusal:
        step = Step(typed=echo(row.text), result="refused", reason=str(refusal))
        understood = bool(_BECAUSE.search(row.text))
    outcome = Outcome(steps=[step], receipt=sitting.table.public_hash, understood=understood)
    outcome.record(row)
    if row.via == "mail" and answers_left(sitting.site.settings, sitting.session, row):
        text = render(
            "mail/moderator.txt", step=step, commands=offered, reason=reason, rest=echo(rest)
        )
        mail_moderator(
            sitting.site,
            sitting.session,
            moderator,
            Notice(subject=f"Table {row.table_id}", text=text),
        )
        sitting.mailed = True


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


def _act(sitting: Sitting, moderator: Seat, line: str, reason: str) -> str:
    """Returns the command as it was understood."""
    command, values = parse(line, commands(list(sitting.seats)))
    if sitting.match.result:
        raise Refusal("The game is over, and its log is closed.")
    if sitting.table.status == "halted" and command.verb not in (
        "retry",
        "resume",
        "end",
        "rollback",
    ):
        raise Refusal('The table is halted. Only "retry", "rollback" and "end" work on it.')
    getattr(Act(sitting, moderator, reason), command.verb)(**values)
    return command.write(values)
