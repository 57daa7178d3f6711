"""The reader for a game that `reads_prose`: carry out a message's actions, and publish its talk."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import chain

from service.commands import posts
from service.commands.executor import CommandExecutor
from service.commands.forum_questions import Questions
from service.commands.plain_requests import request_in
from service.commands.reader import Reader
from service.commands.table.dispute_wording import DISPUTE, may_be_talk, plain_wordings
from service.engine import Line, Move, Refusal, Said
from service.engine.parser import opens_with, speaks_of_self
from service.engine.refusals import Prose, Stale
from service.inputs.sign_offs import without_signed_contacts
from service.tables.outcome import Outcome, Step, echo, not_done, nothing_done
from service.tables.posts.headings import answered_by, is_for_the_members
from service.tables.posts.subjects import is_reply, own_subject
from service.tables.suggestions import MAX_READINGS
from service.understanding.choosing import opens_as_a_choice

MAX_SENTENCES, MAX_ACTIONS = 2000, 150
_UNSURE = 'It could be part of the talk. If you mean it, write "I resign".'
# A longer sentence that opens like a command, and is none, is talk.
_LONGEST_SLIP = 5
# A reply with more words than this is written for the members.
_LONGEST_ANSWER = 15
_LONGEST_VERB, _LONGEST_GIST = 30, 300
_LIKELY = "I am not sure that I have read it rightly."
_WHICH = "I can't tell whether that is a yes or a no. It was shown to nobody."
_NOT_FOR_ALL = "It came with your answer to my question, so it was shown to nobody."
_MAY_BE_TALK = "It could be part of the talk, so it has opened no dispute."
_PREVIEW = "preview "
_ONE_AT_A_TIME = "By link, send one action at a time."


def _parts_of_mail(executor: CommandExecutor, text: str) -> Iterator[Said]:
    """A fresh mail's subject may open an action that its text goes on with. That is never sure."""
    row = executor.row
    subject = "" if row.refs or executor.has_chosen else own_subject(row.subject, row.table_id)
    if ":" in subject and not is_reply(subject):
        parts = posts.parts_of(executor, f"{subject}\n\n{text}")
        first = next(parts, Said(""))
        typed = first.typed.removeprefix(subject).strip()
        if first.likely and typed and first.typed.startswith(subject):
            verb = first.likely[0][0].split()[0]
            own = (c for s in posts.parts_of(executor, text) for c in chain(s.commands, *s.likely))
            if not any(opens_with(command, [verb]) for command in own):
                return chain([replace(first, typed=typed)], parts)
    return posts.parts_of(executor, text)


def _why_not(said: Said) -> str:
    return said.fault or said.doubt


def _preview(executor: CommandExecutor, text: str) -> Outcome:
    """Put a form's command to its sender, however sure its reading is."""
    first, *others = [said for said in posts.parts_of(executor, text) if said.typed.strip()] or [
        Said(text)
    ]
    if others:
        reason = f'I can\'t tell what belongs to it from here on: "{echo(others[0].typed)}"'
        return nothing_done("refused", text, reason)
    questions = Questions(executor)
    first = replace(first, likely=first.likely or [first.commands or [text]])
    if first.fault or not (readings := questions.readings(first)):
        return nothing_done("refused", text, first.fault or questions.obstacle(first))
    questions.ask(readings, first.preview)
    questions.conclude()
    return nothing_done("refused", "", "Check it, and then send it with the button above.")


def _read_command(executor: CommandExecutor, text: str) -> Outcome:
    """It is read like a mail, but holds one action and no talk."""
    if text.startswith(_PREVIEW) and text != _PREVIEW:
        return _preview(executor, text.removeprefix(_PREVIEW))
    with suppress(Refusal):
        # What a form or a program sends is the command itself, and needs no interpreting.
        if executor.understand(text).text.split() == text.split():
            return Outcome(steps=[executor.execute(text)])
    parts = [said for said in posts.parts_of(executor, text) if said.typed.strip()]
    meant = [said for said in parts if said.commands or said.likely or _why_not(said)]
    if not parts or (parts[0].plain and not parts[0].doubt and not meant):
        return Outcome(steps=[executor.execute(text)])
    if len(meant) != 1 or not meant[0].commands:
        questions = Questions(executor)
        if len(meant) == 1 and meant[0].likely and (readings := questions.readings(meant[0])):
            questions.ask(readings, meant[0].preview)
            questions.conclude()
        reasons = [_why_not(said) or _LIKELY for said in meant if not said.commands]
        reason = next(iter(reasons), _ONE_AT_A_TIME if meant else "That is not a command.")
        return nothing_done("refused", text, reason)
    commands = meant[0].commands[:MAX_ACTIONS]
    executor.share_files(commands)
    return Outcome(steps=_play(executor, commands))


def _is_only_text(move: Move, typed: str) -> bool:
    """ "Flag day is coming" opens like a command that takes any words. Those need a colon."""
    slots = move.command.slots
    return len(slots) == 1 and bool(move.command.text_slot) and ":" not in typed[:_LONGEST_VERB]


@dataclass
class _Message:
    executor: CommandExecutor
    questions: Questions
    steps: list[Step] = field(default_factory=list)
    unheeded: list[Step] = field(default_factory=list)
    talk: str = ""
    private: bool = False
    acted_in_public: bool = False
    # It is carried out last, so that a farewell is still published.
    leaving: bool = False
    # The commands that files might go with, other than the talk.
    letters: list[str] = field(default_factory=list)

    def commands_in(self, said: Said) -> Sequence[str]:
        return said.commands or self._in_its_own_words(said) or self._meant(said)

    def _in_its_own_words(self, said: Said) -> list[str]:
        """An attempt that, from its verb on, is a command of the game just as it stands."""
        if len(said.gists) != 1 or len(said.typed) > _LONGEST_GIST or len(self.steps) > MAX_ACTIONS:
            return []
        text = said.gists[0].rstrip(".! ")
        is_typed = set(Line(text).words[:1]) <= set(Line(said.typed).words)
        move = self.executor.move_in(text) if is_typed else None
        is_public = move and move.question and move.command.public
        return [text] if move and is_public and not _is_only_text(move, text) else []

    def take(self, said: Said) -> None:
        if said.on_behalf and not self.executor.move_in(said.commands[0]):
            said = replace(said, likely=self.questions.readings(said))
        said = self._unless_a_dispute(said)
        commands = self.commands_in(said)
        self.private = self.private or said.sensitive
        is_the_games = said.attempt and commands and commands != ["resign"]
        self.acted_in_public |= bool(said.commands or said.fault or is_the_games)
        is_open = said.attempt and (not commands or (said.doubt and commands != ["resign"]))
        if said.fault or said.likely or is_open:
            self._leave_undone(
                replace(said, likely=[commands]) if commands and not said.likely else said
            )
            return
        doubt = said.doubt
        amid_talk = commands == ["resign"] and posts.has_chat(self.executor.seat, self.talk)
        if amid_talk and not speaks_of_self(Line(said.typed).words):
            doubt = doubt or _UNSURE
        if doubt and (commands or not said.plain):
            self.unheeded.append(not_done(said.typed, doubt))
        if doubt or said.remark or not commands:
            self.talk += said.gap + said.typed
        refused = [command for command in commands if not doubt and self._is_refused(command)]
        if refused and said.attempt and not said.plain:
            self.questions.keep(said.attempt, [refused])

    def _unless_a_dispute(self, said: Said) -> Said:
        """A sentence that only opens like a dispute is posted, and its writer is asked."""
        is_like_one = said.plain and opens_with(said.typed, [DISPUTE])
        move = self.executor.move_in(said.typed) if is_like_one else None
        if not (move and may_be_talk(said.typed, move, self.executor.match.dealer.seats)):
            return said
        if said.doubt:
            return Said(said.typed, gap=said.gap)
        readings = [[reading] for reading in plain_wordings(said.typed, move)]
        return Said(said.typed, gap=said.gap, likely=readings, doubt=_MAY_BE_TALK)

    def _leave_undone(self, said: Said) -> None:
        self.talk += "" if said.fault else said.gap + said.typed
        if self._is_full(said.typed):
            return
        readings = self.questions.readings(said)
        if readings:
            self.questions.ask(readings, said.preview)
        moves = (self.executor.move_in(reading[0]) for reading in readings)
        self.private |= any(move and not move.command.public for move in moves)
        reason = (_why_not(said) or _LIKELY) if readings else self.questions.obstacle(said)
        self.steps.append(not_done(said.typed, reason))
        if said.attempt:
            # An officer could count it with one tap, and never see that it had a condition.
            kept = [] if said.conditional else readings or said.likely
            self.questions.keep(said.attempt, kept, asked=bool(readings))

    def _is_refused(self, command: str) -> bool:
        """Carry it out. One that is held for a yes, or is past the limit, is not refused."""
        self.leaving = self.leaving or command == "resign"
        if command == "resign" or self._is_full(command):
            return False
        held = self.executor.likely
        self.steps.append(step := self.executor.execute(command))
        return step.result != "applied" and self.executor.likely is held

    def _is_full(self, text: str) -> bool:
        if len(self.steps) == MAX_ACTIONS:
            reason = f"A mail may hold {MAX_ACTIONS} actions. None from here on was tried."
            self.steps.append(not_done(text, reason))
        return len(self.steps) > MAX_ACTIONS

    def _meant(self, said: Said) -> list[str]:
        """The sentence, if it is a shared command. It notes whether that is one for few eyes."""
        if not said.plain:
            return []
        try:
            move = self.executor.understand(said.typed)
        except Prose:
            return []
        except Refusal as refusal:
            if said.attempt and not said.sensitive:
                return []
            # "Show me the rule" opens like a move that is not on offer.
            length, stale = len(Line(said.typed).words), isinstance(refusal, Stale)
            meant = length <= 2 if stale else length <= _LONGEST_SLIP or said.sensitive
            self.private = self.private or meant
            return [said.typed] if meant else []
        command = move.command
        if move.question and _is_only_text(move, said.typed):
            return []
        if command.verb in [lookup.verb for lookup in self.executor.match.game.lookups]:
            # The game has found it to be no lookup: "Rule 113 protects newcomers."
            return []
        self.private = self.private or not (command.public or command.answer)
        return ["resign" if command.verb == "resign" else said.typed]

    def _ask_about_a_request(self, talk: str) -> None:
        executor = self.executor
        verbs = [DISPUTE, "resign"]
        handled = chain((step.move or "" for step in self.steps), *executor.likely)
        if self.leaving or any(opens_with(text, verbs) for text in handled):
            return
        if not (request := request_in(executor, talk, may_be_a_move=bool(executor.likely))):
            return
        if not request.command:
            self.unheeded.append(not_done(request.words, request.reason))
            return
        # A yes to an action of the game must not open a dispute as well.
        executor.likely = [*executor.likely[: MAX_READINGS - 1], [request.command]]
        self.steps.append(not_done(request.words, request.reason))

    def conclude(self) -> Outcome:
        executor, talk = self.executor, self.talk.strip("\n").removeprefix(" ")
        self._ask_about_a_request(talk)
        acted = bool(self.steps) or self.leaving
        if not (acted or talk):
            return nothing_done("refused", "", "I found nothing typed. Quotes are never acted on.")
        if executor.has_chosen and not acted:
            return nothing_done("refused", talk, _NOT_FOR_ALL)
        asked = None if acted or not opens_as_a_choice(talk) else executor.asked()
        if asked and asked.number == executor.row.suggestion:
            return nothing_done("refused", talk, _WHICH).model_copy(update={"suggestion": asked})
        self.questions.conclude()
        found = posts.Findings(talk, acted, self.acted_in_public, self.private, self.letters)
        post = None if executor.has_chosen else posts.publish(executor, found)
        self.steps += [post] if post else []
        if post and post.result == "applied" and not (acted or self.unheeded):
            self.unheeded += _still_owed(executor, talk)
        notice = self.questions.flag(is_private=self.private)
        self.steps += [executor.execute("resign")] if self.leaving else []
        return Outcome(
            steps=self.steps,
            unheeded=self.unheeded[:20],
            notice=notice,
            ignored=[echo(talk)] if talk and not post else [],
            understood=acted or self.steps[-1].result == "applied",
        )


def _still_owed(executor: CommandExecutor, talk: str) -> list[Step]:
    """A few words in reply to a mail that asks for something may have been meant as the answer."""
    row, questions = executor.row, executor.match.questions_for(executor.seat.name)
    owed = [q.ask.prompt for q in questions if q.ask.owed and q.key in executor.keys]
    if not owed or len(Line(talk).words) > _LONGEST_ANSWER:
        return []
    if is_for_the_members(row, answered_by(executor.locked.session, row)):
        return []
    return [not_done(talk, f"It was posted, and did nothing else. Still open: {' '.join(owed)}")]


def _read_message(executor: CommandExecutor, text: str) -> Outcome:
    message = _Message(executor, Questions(executor))
    text = without_signed_contacts(text, posts.names_of(executor))
    if executor.attachments.files:
        # Each action is carried out as it is read, so a first reading finds those that want a file.
        parts = (
            said for said in posts.parts_of(executor, text) if not (_why_not(said) or said.likely)
        )
        trial = _Message(executor, message.questions)
        message.letters = [c for said in parts for c in trial.commands_in(said)]
        executor.share_files(message.letters)
    for said in _parts_of_mail(executor, text):
        message.take(said)
    return message.conclude()


def _play(executor: CommandExecutor, commands: Sequence[str]) -> list[Step]:
    return list(map(executor.execute, commands))


READER = Reader(_read_message, _read_command, _play, MAX_SENTENCES)
