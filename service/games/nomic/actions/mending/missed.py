"""What looked like an action and was not carried out: first its writer's to settle, then queued."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from service.engine import (
    EVERYONE,
    Ask,
    Command,
    Dealer,
    Dice,
    Move,
    Passage,
    Refusal,
    barred_lines,
    excerpt,
    listing,
    unbarred,
)
from service.games.nomic.actions.builders import (
    Handlers,
    about,
    action,
    find,
    reason_slot,
    since_version_2,
    timer,
)
from service.games.nomic.actions.currencies import currencies
from service.games.nomic.actions.mending import counting
from service.games.nomic.actions.office import officers, powers
from service.games.nomic.ruleset.drafts import MAX_DRAFT, in_brief
from service.games.nomic.state import Missed, NomicState

SHELF, POWER = "missed", "actions"
MAX_OPEN, MAX_OPEN_EACH, MAX_WORDS, MAX_READING = 200, 20, 1000, 100
# Of the readings of all that are open, since every checkpoint holds them.
_MAX_HELD = 500_000
_MEANS = "\nmeans:\n"
# No command opens with the first, and no line behind a bar can be the second.
_SEVERAL, _AND = "these:\n", "\nand:\n"
_SHOWN = 300


@dataclass(frozen=True)
class Flagged:
    words: str
    reading: tuple[str, ...] = ()

    def __str__(self) -> str:
        if not self.reading:
            return self.words
        return _MEANS.join([self.words, *map(barred_lines, self.reading)])


def flag(words: str, reading: Sequence[str] = ()) -> str:
    """The command that opens a missed action. `reading` is the commands that it may have meant."""
    flagged = Flagged(excerpt(words, MAX_WORDS), tuple(reading))
    fits = len(str(flagged)) <= _FLAGGED.most and len(reading) <= MAX_READING
    return f"flag: {flagged if fits else flagged.words}"


def count_as(number: int, reading: Sequence[str]) -> str:
    """The command that counts a missed action as these commands."""
    several = _SEVERAL + _AND.join(map(barred_lines, reading))
    return f"count {number} as {reading[0] if len(reading) == 1 else several}"


def _counted_as(missed: Missed, text: str | None) -> list[str]:
    if text and text.startswith(_SEVERAL):
        return [unbarred(block).strip() for block in text.removeprefix(_SEVERAL).split(_AND)]
    return [text] if text else missed.reading


@dataclass(frozen=True)
class _FlagSlot(Passage):
    def settle(self, found: str) -> Any:
        words, *blocks = super().settle(found).split(_MEANS)
        reading = (unbarred(block).strip() for block in blocks[:MAX_READING])
        return Flagged(excerpt(words.strip(": "), MAX_WORDS) or "...", tuple(filter(None, reading)))

    def write(self, value: Any) -> str:
        return str(value)

    def sample(self, dice: Dice) -> Any:
        return Flagged(self.example)

    def every(self) -> list[Any]:
        return [Flagged(self.example)]


_FLAGGED = _FlagSlot("words", example="I push the boulder.", most=MAX_DRAFT + 5 * MAX_WORDS)


def owed(state: NomicState) -> str | None:
    numbers = [str(missed.number) for missed in state.missed if missed.queued]
    if not numbers:
        return None
    count, dismiss = f"count {numbers[0]}", f"dismiss {numbers[0]}"
    how = f'"{count}", "{count} as ...", "{count} as done" or "{dismiss} because ..."'
    return f"Rule on missed action {listing(numbers)}: {how}."


def timers(state: NomicState) -> Iterator[Ask]:
    for missed in (missed for missed in state.missed if not missed.queued):
        prompt = f"Missed action {missed.number} goes to the officers"
        yield timer("queue missed", missed.number, prompt, state.period("answer period"))


def flag_command(state: NomicState, seat: str) -> Command:
    def check(words: Flagged) -> str | None:
        held = sum(len(command) for missed in state.missed for command in missed.reading)
        too_long = held + sum(map(len, words.reading)) > _MAX_HELD
        return "The queue of missed actions is full." if too_long else None

    own = sum(missed.author == seat for missed in state.missed)
    full = f"{MAX_OPEN} missed actions may be open at once, and {MAX_OPEN_EACH} of yours."
    barred = full if own >= MAX_OPEN_EACH or len(state.missed) >= MAX_OPEN else None
    help_ = "Have an officer look at an action of yours that the table did not carry out."
    command = action("flag", help_, [_FLAGGED], check=check, barred=barred, daily=100)
    return since_version_2(state, command)


def commands(state: NomicState, dealer: Dealer, seat: str) -> Iterator[Command]:
    def countable(missed: int, command: str | None) -> str | None:
        item = find(state.missed, missed)
        if len(reading := _counted_as(item, command)) > MAX_READING:
            return f"A missed action can count as {MAX_READING} commands at most."
        try:
            counting.moves(state, dealer, item, reading)
        except Refusal as refusal:
            return str(refusal)
        return None

    def explained(missed: int, reason: str | None) -> str | None:
        is_own = find(state.missed, missed).author == seat
        return None if reason or is_own else f'Say why: "dismiss {missed} because ...".'

    is_officer = seat in powers.holders(state, POWER)
    meant = Passage("command", lead="as", optional=True, example=counting.DONE, most=MAX_DRAFT)
    help_ = 'Carry out a missed action, as of when it was sent. "as done" only records it.'
    count = about(
        "count", help_, "missed", state.missed, "action", meant, check=countable, minor=False
    )
    yield powers.needing(state, seat, POWER, count)
    theirs = [missed for missed in state.missed if is_officer or missed.author == seat]
    reason, help_ = replace(reason_slot(), optional=True), "Close a missed action as no action."
    which = "action" if is_officer else "action of yours"
    dismiss = about("dismiss", help_, "missed", theirs, which, reason, check=explained)
    yield since_version_2(state, dismiss)


def _flag(state: NomicState, dealer: Dealer, move: Move) -> None:
    seat, flagged = move.seat, move["words"]
    if any((m.author, m.words) == (seat, flagged.words) for m in state.missed):
        return
    held = {name: n for name in currencies(dealer) if (n := dealer.balance(seat, name)) > 0}
    then = [proposal.number for proposal in state.proposals], held
    missed = Missed(
        dealer.number(SHELF), seat, flagged.words, [*flagged.reading], state.report, *then
    )
    state.missed.append(missed)
    dealer.file(SHELF, missed.number, text=_described(missed, MAX_DRAFT), status="WITH ITS WRITER")


def _described(missed: Missed, most: int = _SHOWN) -> str:
    meant = listing(f'"{in_brief(command, most)}"' for command in missed.reading)
    reading = f"It may mean {meant}." if meant else "The table has no reading of it."
    head = f"Missed action {missed.number} by {missed.author}: {excerpt(missed.words, 70)}"
    whole = f"{missed.words}\n" if len(missed.words) > 70 else ""
    return f"{head}\n{barred_lines(whole + reading)}"


def _queue(state: NomicState, dealer: Dealer, move: Move) -> None:
    missed = find(state.missed, move["number"])
    missed.queued, who = True, powers.who_may(state, POWER)
    dealer.tell(f"{_described(missed)}\n{barred_lines(who)}", to=EVERYONE)
    dealer.file(SHELF, missed.number, text=f"Its writer has not answered. {who}", status="QUEUED")


def _close(state: NomicState, dealer: Dealer, missed: Missed, text: str, status: str) -> None:
    state.missed.remove(missed)
    dealer.file(SHELF, missed.number, text=text, status=status)


def note_move(state: NomicState, dealer: Dealer, move: Move) -> None:
    """A member who does what a missed action of theirs may have meant has settled that much."""
    theirs = [missed for missed in state.missed if missed.author == move.seat]
    if not theirs:
        return
    subject, akin = counting.subject(move), counting.akin(state, dealer, move)
    for missed in theirs:
        if move.command.topic == counting.VOTING and subject not in missed.since:
            missed.since = [*missed.since, subject][-MAX_READING:]
        settled = (c for c in missed.reading if counting.is_about(move, c, akin))
        if command := next(settled, None):
            missed.reading.remove(command)
            if not missed.reading:
                _close(state, dealer, missed, f"{move.seat} has done it since.", "DONE")
            # One move settles one of two like payments.
            if move.command.topic != counting.VOTING:
                return


def _count(state: NomicState, dealer: Dealer, move: Move) -> None:
    missed = find(state.missed, move["missed"])
    reading = _counted_as(missed, move["command"])
    counted_as = listing(f'"{excerpt(command, _SHOWN)}"' for command in reading)
    details = f"{missed.author} wrote: {missed.words}\nIt counts as {counted_as}, as of then."
    act = officers.minute(state, dealer, move, f"counts missed action {missed.number}", details)
    _close(state, dealer, missed, f"Act {act.number} counts it as {counted_as}.", "COUNTED")
    dealer.tell(f"Your missed action {missed.number} is counted.", to=missed.author, urgent=True)
    act.undo = counting.play(state, dealer, missed, reading, f"act {act.number}")


def _dismiss(state: NomicState, dealer: Dealer, move: Move) -> None:
    missed = find(state.missed, move["missed"])
    if missed.author == move.seat:
        text = f"{move.seat} withdraws missed action {missed.number}."
        dealer.tell(text, to=EVERYONE if missed.queued else move.seat)
        _close(state, dealer, missed, text, "WITHDRAWN")
        return
    details = f"{missed.author} wrote: {missed.words}\nReason: {move['reason']}"
    act = officers.minute(state, dealer, move, f"dismisses missed action {missed.number}", details)
    dealer.tell(f"Your missed action {missed.number} is dismissed.", to=missed.author, urgent=True)
    act.dismissed = replace(missed, reading=[c for c in missed.reading if len(c) <= _SHOWN])
    _close(state, dealer, missed, f"Act {act.number} dismisses it.", "DISMISSED")


def review(state: NomicState, dealer: Dealer) -> None:
    """At each report."""
    since = state.report - officers.CHALLENGE_REPORTS
    for missed in [missed for missed in state.missed if missed.queued and missed.report <= since]:
        text = f"Missed action {missed.number} by {missed.author} lapses, with no ruling on it."
        dealer.tell(text, to=EVERYONE)
        _close(state, dealer, missed, text, "LAPSED")


HANDLERS: Handlers = {"flag": _flag, "queue missed": _queue, "count": _count, "dismiss": _dismiss}
