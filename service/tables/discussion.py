"""Work through a message to a forum: carry out its actions in order, and publish its talk."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import timedelta

from service.clock import Rate
from service.engine import Forum, Line, Refusal, Said
from service.engine.refusals import Prose, Stale
from service.engine.script import count_sentences
from service.store.tallies import spend
from service.tables.archive import StoredArchive
from service.tables.hearing import Hearing
from service.tables.outcome import Outcome, Step, echo, not_done, nothing_done
from service.tables.submit import MAX_TYPED

MAX_SENTENCES, MAX_ACTIONS = 2000, 150
# It also ends a loop between two responders that do not say that they are machines.
POSTS = Rate(30, timedelta(days=1))
_COURTESIES = {
    *("hi", "hello", "hey", "dear", "all", "everyone", "folks", "thanks", "thank", "you", "many"),
    *("cheers", "regards", "kind", "best", "wishes", "yours", "bye"),
}
_WITHHELD = (
    "Your talk was shown to nobody, since the same mail holds something private. Send it alone, "
    'or begin it with "post:".'
)
_ONE_AT_A_TIME = "By link, send one action at a time."


def _parts(hearing: Hearing) -> Iterator[Said]:
    game, sitting = hearing.match.game, hearing.sitting
    assert isinstance(game, Forum)
    archive = StoredArchive(sitting.session, sitting.table.id)
    return game.read(hearing.row.text, lambda: hearing.match.view(hearing.seat.name), archive)


def _too_long(text: str) -> Outcome | None:
    typed = "\n".join(line for line in text.splitlines() if not line.startswith(">"))
    if len(text) > MAX_TYPED or count_sentences(typed) > MAX_SENTENCES:
        most = f"{MAX_TYPED:,} typed characters in {MAX_SENTENCES:,} sentences"
        return nothing_done("refused", text, f"A message may hold {most}.")
    return None


def hear_by_link(hearing: Hearing) -> Outcome:
    """It is read like a mail, but holds one action and no talk."""
    text = hearing.row.text
    if refused := _too_long(text):
        return refused
    with suppress(Refusal):
        # What a form or a program sends is the command itself, and needs no interpreting.
        if hearing.understand(text).text.split() == text.split():
            return Outcome(steps=[hearing.step(text)])
    parts = [said for said in _parts(hearing) if said.typed.strip()]
    meant = [said for said in parts if said.commands or said.fault or said.doubt]
    if not parts or (parts[0].plain and not parts[0].doubt and not meant):
        return Outcome(steps=[hearing.step(text)])
    if len(meant) != 1 or not meant[0].commands:
        reasons = [said.fault or said.doubt for said in meant if not said.commands]
        reason = next(iter(reasons), _ONE_AT_A_TIME if meant else "That is not a command.")
        return nothing_done("refused", text, reason)
    return Outcome(steps=[hearing.step(command) for command in meant[0].commands[:MAX_ACTIONS]])


@dataclass
class _Message:
    hearing: Hearing
    steps: list[Step] = field(default_factory=list)
    unheeded: list[Step] = field(default_factory=list)
    talk: str = ""
    private: bool = False

    def take(self, said: Said) -> None:
        is_command = said.plain and self._is_command(said)
        commands = [said.typed] if is_command else said.commands
        self.private = self.private or said.sensitive
        if said.fault:
            self.steps.append(not_done(said.typed, said.fault))
            return
        if said.doubt and (is_command or not said.plain):
            self.unheeded.append(not_done(said.typed, said.doubt))
        if said.doubt or said.remark or not commands:
            self.talk += said.gap + said.typed
        for command in () if said.doubt else commands:
            if len(self.steps) < MAX_ACTIONS:
                self.steps.append(self.hearing.step(command))
            elif len(self.steps) == MAX_ACTIONS:
                reason = f"A mail may hold {MAX_ACTIONS} actions. None from here on was tried."
                self.steps.append(not_done(command, reason))

    def _is_command(self, said: Said) -> bool:
        """It also notes whether the command is one for few eyes."""
        try:
            command = self.hearing.understand(said.typed).command
        except Prose:
            return False
        except Refusal as refusal:
            # "Show me the rule" opens like a move that is not on offer, and is only talk.
            meant = not isinstance(refusal, Stale) or len(Line(said.typed).words) <= 2
            self.private = self.private or meant
            return meant or said.sensitive
        self.private = self.private or not (command.public or command.answer)
        return True

    def publish(self) -> None:
        sitting, seat, game = self.hearing.sitting, self.hearing.seat, self.hearing.match.game
        assert isinstance(game, Forum)
        moved = self.hearing.moved
        if self.private:
            self.steps.append(not_done(self.talk, _WITHHELD))
        elif sitting.site.settings.rate_limits and not spend(
            sitting.session, {f"posts:{seat.id}": POSTS}
        ):
            self.steps.append(not_done(self.talk, f"You may post {POSTS.most} times a day."))
        else:
            self.steps.append(self.hearing.step(game.post(self.talk.strip("\n").removeprefix(" "))))
        # Talk alone is no move, so the caps on answers apply to it.
        self.hearing.moved = moved


def hear_message(hearing: Hearing) -> Outcome:
    if refused := _too_long(hearing.row.text):
        return refused
    message = _Message(hearing)
    for said in _parts(hearing):
        message.take(said)
    words = set(Line(message.talk).words) - _COURTESIES - set(Line(hearing.seat.name).words)
    acted = bool(message.steps)
    if words or (message.talk.strip() and not acted):
        message.publish()
    elif not acted:
        return nothing_done("refused", "", "I found nothing typed. Quoted text is never acted on.")
    return Outcome(
        steps=message.steps,
        unheeded=message.unheeded[:20],
        ignored=[echo(message.talk)] if message.talk.strip() and acted and not words else [],
        understood=acted or message.steps[-1].result == "applied",
    )
