"""Handle a row from a moderator: one command, then "because" and the reason."""

import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import dropwhile

from service.engine import Command, Line, Refusal
from service.engine.parser import parse
from service.engine.refusals import Prose
from service.inbox.channel import channel_of
from service.inbox.choices import choice_made
from service.inbox.lost_rows import RENUMBERED, UNSEEN, may_differ, warning_of_restore
from service.inbox.pipeline import Handler
from service.inputs.addresses import without_addresses
from service.moderation.acting import take_act
from service.moderation.acts import commands
from service.moderation.acts.clock import term_of_pause
from service.moderation.powers import usable_acts
from service.notify.queue import Notice, mail_moderator
from service.notify.reply_limits import answers_left
from service.rendering import render
from service.store.models import Inbox, Seat
from service.tables.locked_table import LockedTable
from service.tables.outcome import Outcome, echo, not_done
from service.tables.restores import names_a_later_entry
from service.tables.suggestions import suggest, withdraw
from service.understanding.lines import first_line, greets
from service.understanding.message import read
from service.understanding.scene import Scene

MAX_REASON = 1000
_MOST_CLAUSES = 8
_BECAUSE = re.compile(r"\bbecause\b:?", re.IGNORECASE)
_OF = re.compile(r"^of (?!course\b)", re.IGNORECASE)
_BREAK = re.compile(r"[,;:.] +|(?<! ) +(?:[-–—]|since|as) +")
_PRONOUN = re.compile(r"\b(?:him|her|them)\b", re.IGNORECASE)
_GREETING = re.compile(r"^(hi|hello|hey)\b[\w ]{0,20}[,!.] +", re.IGNORECASE)


class ModeratorHandler(Handler):
    asks_about_lost = True

    def __init__(self, locked: LockedTable, moderator: Seat, row: Inbox) -> None:
        self._locked, self._moderator, self._row = locked, moderator, row
        self._reason = self._left_out = ""

    def commands(self) -> list[Command]:
        return commands(list(self._locked.seats))

    def execute(self) -> Outcome:
        chosen = choice_made(self._moderator, self._row, ())
        if isinstance(chosen, Outcome):
            return chosen
        is_chosen = bool(chosen and chosen.commands)
        text = chosen.commands[0] if chosen and is_chosen else self._row.text
        is_mail = channel_of(self._row).free_text and not is_chosen
        offered = self.commands()
        try:
            if (
                is_mail
                and not _BECAUSE.search(text)
                and (question := self._unreasoned(text, offered))
            ):
                return question
            line, self._reason, self._left_out = _parts(text, is_mail=is_mail)
            _refuse_a_second_command(text, offered)
            line = _GREETING.sub("", line)
            if is_mail and (question := self._question(text, line, offered)):
                return question
            if self._row.source and not is_chosen and (question := self._restored(line, offered)):
                return question
            self._reason = _OF.sub("", self._reason)
            step = take_act(self._locked, self._moderator, line, self._reason)
        except Refusal as refusal:
            understood = bool(_BECAUSE.search(text))
            return Outcome(steps=[not_done(text, str(refusal))], understood=understood)
        withdraw(self._moderator)
        return Outcome(steps=[step.model_copy(update={"typed": echo(text)})])

    def _restored(self, line: str, offered: Sequence[Command]) -> Outcome | None:
        """If a restore may have changed what the command means."""
        (command, values), is_lost = parse(line, offered), self._row.is_lost
        if not (is_lost or names_a_later_entry(self._locked.table, values)):
            return None
        doubt = UNSEEN if is_lost else RENUMBERED
        return self._ask(line, doubt, [command.write(values)], self._reason)

    def _question(self, text: str, line: str, offered: Sequence[Command]) -> Outcome | None:
        """If the command is only likely. The reason is the moderator's own, and is not read."""
        before, after = _BECAUSE.split(text, maxsplit=1)
        above, below = before.strip().rpartition("\n")[0], first_line(after.strip())[1]
        meaning = read(f"{above}\n{line}\n{below}", Scene(offered, people=list(self._locked.seats)))
        acts = [reading[0] for reading in meaning.likely]
        return self._ask(line, meaning.held[0][1], acts, self._reason) if acts else None

    def _unreasoned(self, text: str, offered: Sequence[Command]) -> Outcome | None:
        """With no "because", the words on one side of a comma may be the reason."""
        scene = Scene(offered, people=list(self._locked.seats))
        lines = dropwhile(lambda one: not one.strip() or greets(one), text.splitlines())
        own, below = first_line("\n".join(lines))
        line = " ".join(own.split())
        self._left_out = f"{line[MAX_REASON:]} {below}".strip()
        for act, reason in _acts_and_reasons(line[:MAX_REASON]):
            names = [name for name in scene.people if name.casefold() in Line(reason).words]
            meaning = read(_PRONOUN.sub(names[0], act) if len(names) == 1 else act, scene)
            if acts := meaning.sure[:1] or [reading[0] for reading in meaning.likely]:
                acts = [move.text for one in acts if (move := scene.move_in(one))]
                return self._ask(line, 'It has no "because".', acts, reason) if acts else None
        return None

    def _fault_in(self, act: str) -> str:
        """What a yes to it would be refused for, as far as its words show."""
        try:
            command, values = parse(act, self.commands())
            if command.verb == "pause":
                term_of_pause(self._locked, values["when"])
        except Refusal as refusal:
            return str(refusal)
        # One word may be "off" or "nobody".
        address = values.get("address") or ""
        is_prose = " " in address and "@" not in address
        return f'"{address}" is not a mail address.' if is_prose else ""

    def _ask(self, typed: str, doubt: str, acts: Sequence[str], reason: str) -> Outcome:
        faults = {act: self._fault_in(act) for act in acts}
        if not (acts := [act for act, fault in faults.items() if not fault]):
            return Outcome(steps=[not_done(typed, next(iter(faults.values())))], understood=False)
        readings = [[f"{act} because {without_addresses(reason)}"] for act in acts]
        warning = self._warning(acts) if self._row.source else ""
        suggestion = suggest(self._moderator, readings, (), self._locked.now, warning=warning)
        return Outcome(steps=[not_done(typed, doubt)], suggestion=suggestion)

    def _warning(self, acts: Sequence[str]) -> str:
        table, meanings = self._locked.table, []
        for act in acts:
            with suppress(Refusal):
                if names_a_later_entry(table, values := parse(act, self.commands())[1]):
                    meanings.append(may_differ("entry", values["entry"], ""))
        if not (meanings or self._row.is_lost):
            return ""
        return warning_of_restore(table, self._moderator, self._row, meanings)

    def answer(self, outcome: Outcome) -> None:
        site, session = self._locked.site, self._locked.session
        if answers_left(site.settings, session, self._row):
            text = render(
                "mail/moderator.txt",
                outcome=outcome,
                commands=usable_acts(session, self._locked.table, self._moderator, self.commands()),
                reason=self._reason,
                rest=echo(self._left_out),
            )
            notice = Notice(
                subject=f"Table {self._row.table_id}", text=text, suggestion=outcome.suggestion
            )
            mail_moderator(site, session, self._moderator, notice)


def _acts_and_reasons(line: str) -> list[tuple[str, str]]:
    """The ways to part a line. Where the act lies among other clauses, the reason is all of it."""
    first, *rest = _BREAK.split(line, maxsplit=1)
    if not rest:
        return []
    clauses = _BREAK.split(rest[0])
    if len(clauses) == 1:
        return [(first, rest[0]), (rest[0], first)]
    return [(first, rest[0]), *((act, line) for act in clauses[:_MOST_CLAUSES])]


def _parts(typed: str, *, is_mail: bool) -> tuple[str, str, str]:
    """The command, the reason, and the rest of the reason's paragraph, which is left out.

    The command is the line up to "because". In a mail the reason ends with that line, unless the
    line was wrapped, since a signature may stand right under it and the log is kept for good.
    """
    reason, rest = "", ""
    if found := _BECAUSE.search(typed):
        start = typed.rfind("\n", 0, found.start()) + 1
        paragraph = re.split(r"\n\s*\n", typed[found.end() :].strip())[0]
        # The first line is as long as the mail client saw it, with the command before it.
        lead = typed[start : typed.index(paragraph, found.end())].rpartition("\n")[2]
        whole = lead + paragraph
        own, rest = first_line(whole) if is_mail else (whole, "")
        reason = without_addresses(" ".join(own.removeprefix(lead).split()))
    if not found or not reason or len(reason) > MAX_REASON:
        raise Refusal(
            f'Write the command, then "because" and a reason of up to {MAX_REASON} characters.',
            tapped=f"Give a reason of up to {MAX_REASON:,} characters.",
            field="because",
        )
    return typed[: found.start()].strip().rpartition("\n")[2].rstrip(" ,"), reason, rest


def _refuse_a_second_command(text: str, offered: Sequence[Command]) -> None:
    reasoned = [
        line[: found.start()] for line in text.splitlines() if (found := _BECAUSE.search(line))
    ]
    for line in reasoned[1:]:
        try:
            parse(line.rstrip(" ,"), offered)
        except Prose:
            continue
        except Refusal:
            pass
        raise Refusal("It holds more than one command, so none was done. Send each on its own.")
