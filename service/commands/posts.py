"""Publish a member's message, at a game whose mail is a forum."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import timedelta
from functools import partial
from typing import NamedTuple

from sqlmodel import select

from service.clock import Rate
from service.commands.executor import CommandExecutor
from service.commands.post_text.known import Known
from service.commands.post_text.quotes import Publishable
from service.engine import EVERYONE, Line, Refusal, Said
from service.engine.parser import opens_with
from service.inputs.quoted_lines import without_entry_marks
from service.inputs.sign_offs import without_sign_off
from service.store.models import LogEntry, Seat
from service.tables.archive import StoredArchive
from service.tables.outcome import Outcome, Step, not_done, nothing_done
from service.tables.posts.headings import Answered, answered_by, is_for_the_members
from service.tables.posts.subjects import bare, own_subject
from service.tables.posts.threads import latest_post_at
from service.tables.tokens import table_address

COURTESIES = {
    *("hi", "hello", "hey", "dear", "all", "everyone", "folks", "thanks", "thank", "you", "many"),
    *("cheers", "regards", "kind", "best", "wishes", "yours", "bye"),
}
# A responder that does not say that it is one answers every post at once, its own included.
_AT_ONCE, _QUICK_REPLIES = timedelta(minutes=1), Rate(30, timedelta(days=1))
_MOST_ENTRIES, _MOST_NOTED = 1000, 3

_GIVES_AWAY = "since the mail may give away a vote, a card or a private word."
_WITHHELD = (
    f"Your talk was shown to nobody, {_GIVES_AWAY} "
    'To publish it all the same, send it behind "post:".'
)
_ONLY_FILES = "(This post has only files.)"
_NOT_POSTED = f"Your mail was not passed on to the members, {_GIVES_AWAY}"
_NOT_DISCUSSED = f"{_NOT_POSTED} To publish it all the same, post it from your page."
_TOO_QUICK = (
    f"To rule out a mail loop, only {_QUICK_REPLIES.most} of your posts in a day may come within a "
    "minute of another post. Please send this one again."
)


class Findings(NamedTuple):
    """What the reader has found in a message."""

    # The sentences that were no command.
    talk: str
    # Whether it held any command or lookup, carried out or not.
    acted: bool = False
    # Whether one of those was an action of the game that all may know of.
    acted_in_public: bool = False
    # Whether it may give away a secret.
    private: bool = False
    # The commands that files might go with, other than the talk.
    letters: Sequence[str] = ()


def has_chat(seat: Seat, talk: str) -> bool:
    """Whether it has words other than greetings and the sender's name."""
    names = Line(f"{seat.name} {seat.own_name}").words
    return bool(set(Line(talk).words) - {*COURTESIES, *names})


def publish(executor: CommandExecutor, found: Findings) -> Step | None:
    """Call it once for a message, after its actions. It gives None if the message is no post."""
    locked, seat, row = executor.locked, executor.seat, executor.row
    answered, names = answered_by(locked.session, row), names_of(executor)
    talk = without_sign_off(found.talk, names)
    has_talk = not found.acted or has_chat(seat, talk)
    # With "post:" the writer has said which part is for everyone.
    is_posted = bool(locked.posts)
    shows_actions = found.acted_in_public and is_for_the_members(row, answered)
    if not has_talk and (is_posted or seat.muted or not shows_actions or _only_asks(executor)):
        return None
    if found.private or _has_acted_in_private(executor) or _subject_is_secret(executor, answered):
        if has_talk:
            return not_done(talk, _WITHHELD)
        row.left_out = " ".join(filter(None, [row.left_out, _NOT_POSTED]))
        return None
    if not found.acted and _is_too_quick(executor):
        return not_done(talk, _TOO_QUICK)
    return _post(executor, answered, talk if is_posted else None, found.letters)


def discuss(executor: CommandExecutor) -> Outcome:
    """Publish a message to the discussion forum, where nothing is an action."""
    locked, row = executor.locked, executor.row
    parts = [said for said in parts_of(executor, row.text) if said.typed.strip()]
    if not (parts or executor.attachments.files):
        return nothing_done("refused", "", "I found nothing typed, so nothing was posted.")
    answered = answered_by(locked.session, row)
    if any(_is_private(executor, said) for said in parts) or _subject_is_secret(executor, answered):
        return nothing_done("refused", _typed(row.text), _NOT_DISCUSSED)
    if _is_too_quick(executor):
        return nothing_done("refused", _typed(row.text), _TOO_QUICK)
    step = _post(executor, answered, None, ())
    address = table_address(locked.site.settings, row.table_id)
    why = f"Nothing in the {row.forum} forum is an action. To act, send it to {address}."
    noted = [not_done(said.typed, why) for said in parts if said.commands and not said.doubt]
    return Outcome(steps=[step], unheeded=noted[:_MOST_NOTED], understood=step.result == "applied")


def _post(
    executor: CommandExecutor, answered: Answered, only: str | None, letters: Sequence[str]
) -> Step:
    """The whole mail, or `only` that text."""
    row, moved = executor.row, executor.moved
    quotes = Publishable(Known(executor, answered.post), answered, partial(_is_secret, executor))
    written = without_entry_marks(only or row.written or row.text)
    text = quotes.text(written, names_of(executor), is_reply=bool(row.refs))
    if not (text or executor.attachments.files):
        return not_done(_typed(row.text), "It is only a sign-off, and those are not published.")
    post = executor.match.game.post(text or _ONLY_FILES)
    executor.share_files([*letters, post])
    step = executor.execute(post)
    # A post alone is no move, so the caps on answers apply to it.
    executor.moved = moved
    if step.result == "applied":
        # The writer has a copy of it all.
        subject = [*executor.locked.posts.values()][-1].subject
        step.move, step.topic, row.written = f"{post.split()[0]} {subject}", None, None
    return step


def names_of(executor: CommandExecutor) -> str:
    seat = executor.seat
    return f"{seat.name} {seat.own_name} {executor.row.sender_name or ''}"


def _typed(text: str) -> str:
    return "\n".join(line for line in text.split("\n") if not line.startswith(">"))


def parts_of(executor: CommandExecutor, text: str) -> Iterator[Said]:
    """Each is read only as it is taken, from the position as it is by then."""
    match, locked = executor.match, executor.locked
    archive = StoredArchive(locked.session, locked.table.id)
    return match.game.read(
        without_entry_marks(text), lambda: match.view(executor.seat.name), archive
    )


def _only_asks(executor: CommandExecutor) -> bool:
    """Whether all that the game has read in the mail is questions to its archive."""
    lookups = [lookup.verb for lookup in executor.match.game.lookups]
    meant = [said for said in parts_of(executor, executor.row.text) if not said.plain]
    texts = [text for said in meant for text in said.commands or [said.typed]]
    return bool(texts) and all(opens_with(text, lookups) for text in texts)


def _is_secret(executor: CommandExecutor, text: str) -> bool:
    return any(said.sensitive for said in parts_of(executor, text))


def _is_private(executor: CommandExecutor, said: Said) -> bool:
    """A private word that is sent to the wrong address must not reach everyone."""
    for text in [said.typed] if said.plain and not said.doubt else said.commands:
        with suppress(Refusal):
            move = executor.understand(text)
            if move.note or (move.question and not move.command.public):
                return True
    return said.sensitive


def _subject_is_secret(executor: CommandExecutor, answered: Answered) -> bool:
    subject = bare(own_subject(executor.row.subject, executor.row.table_id))
    is_known = answered.post and subject == bare(answered.post.subject)
    return bool(subject) and not is_known and _is_secret(executor, subject)


def _has_acted_in_private(executor: CommandExecutor) -> bool:
    """The post holds the mail's actions too, so the log has the last word on whether it may."""
    # Those that wait for a yes are not in the log yet.
    held = map(executor.move_in, executor.likely[0] if executor.likely else ())
    if any(move and move.question and not move.command.public for move in held):
        return True
    table = executor.locked.table
    sealed = select(LogEntry.seq).where(
        LogEntry.table_id == table.id,
        LogEntry.seq > table.last_seq - _MOST_ENTRIES,
        LogEntry.inbox_id == executor.row.id,
        LogEntry.actor == executor.seat.name,
        LogEntry.readers != EVERYONE,
    )
    return executor.locked.session.exec(sealed.limit(1)).first() is not None


def _is_too_quick(executor: CommandExecutor) -> bool:
    locked, row = executor.locked, executor.row
    latest = latest_post_at(locked.session, locked.table.id)
    if row.from_list or not latest or row.received_at - latest > _AT_ONCE:
        return False
    return not locked.site.allows(locked.session, {f"quick:{executor.seat.id}": _QUICK_REPLIES})
