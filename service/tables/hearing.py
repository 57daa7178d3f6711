"""Work through one inbox row: read its commands, play them, and say what became of each."""

from collections.abc import Sequence

from service import clock
from service.engine import Command, Move, Refusal
from service.engine.examples import nearest
from service.engine.parser import opens_with
from service.engine.refusals import Prose, Stale
from service.engine.script import Kind, split
from service.engine.shared import shared_commands
from service.store.models import Address, Inbox, Seat
from service.tables.inquiries import inquiries
from service.tables.log import receipt
from service.tables.outcome import Outcome, Result, Step
from service.tables.position import questions_to_show
from service.tables.sitting import Sitting

MAX_TYPED = 50_000
MAX_SENTENCES = 500
MAX_COMMANDS = 50
_ECHOED = 300


def hear(sitting: Sitting, seat: Seat, row: Inbox) -> Outcome:
    hearing = _Hearing(sitting, seat, row)
    outcome = hearing.mail() if row.via == "mail" else Outcome(steps=[hearing.step(row.text)])
    outcome.receipt = receipt(sitting.table, seat)
    return outcome


def _echo(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= _ECHOED else f"{text[:_ECHOED]}..."


def _whole(result: Result, typed: str, reason: str) -> Outcome:
    return Outcome(steps=[Step(typed=_echo(typed), result=result, reason=reason)])


class _Hearing:
    def __init__(self, sitting: Sitting, seat: Seat, row: Inbox) -> None:
        self.sitting, self.match, self.seat, self.row = sitting, sitting.match, seat, row
        questions = self.match.questions_for(seat.name)
        self.keys = [q.key for q in questions if q.key == row.key or q.number <= row.mark]
        self.stumbled = False
        self.contested: list[str] = []
        self._look_around()

    def _look_around(self) -> None:
        sitting, name = self.sitting, self.seat.name
        self.inquiries = inquiries(sitting.session, sitting.table, self.match, name)
        questions = questions_to_show(self.match, name)
        self.offered = [command for question in questions for command in question.ask.commands]
        self.shared = shared_commands(self.match.dealer, name)

    def _understand(self, text: str) -> Move:
        return self.match.understand(self.seat.name, text, self.keys, self.inquiries)

    def mail(self) -> Outcome:
        text = self.row.text
        address = self.sitting.session.get(Address, self.row.sender or "")
        if not address or address.player_id != self.seat.player_id:
            sender = _echo(self.row.sender or "") or "an unnamed sender"
            reason = f"It came from {sender}, which is not your address, so nothing was done."
            return _whole("held", text, f"{reason} If it was you, reply from this one.")
        if len(text) > MAX_TYPED or text.count("\n") > MAX_SENTENCES:
            most = f"{MAX_TYPED:,} typed characters in {MAX_SENTENCES} lines"
            return _whole("refused", text, f"A mail may hold {most}. Nothing was done.")
        sentences = split(text, self._classify)
        commands = [sentence.text for sentence in sentences if sentence.kind is not Kind.PROSE]
        chat = [sentence.text for sentence in sentences if sentence.kind is Kind.PROSE]
        if len(commands) > MAX_COMMANDS:
            reason = f"A mail may hold {MAX_COMMANDS} commands, and this has {len(commands)}."
            return _whole("refused", text, f"{reason} Nothing was done.")
        if not commands:
            return self._nothing_understood(chat)
        steps = [self.step(command) for command in self._unrivalled(commands)]
        return Outcome(steps=steps, ignored=[_echo(sentence) for sentence in chat[:10]])

    def _classify(self, text: str) -> Kind:
        try:
            return Kind.TALK if self._understand(text).command.text_slot else Kind.COMMAND
        except Prose:
            return Kind.PROSE
        except Refusal:
            talking = [c.verb for c in (*self.offered, *self.shared) if c.text_slot]
            return Kind.TALK if opens_with(text, talking) else Kind.COMMAND

    def _unrivalled(self, commands: Sequence[str]) -> list[str]:
        """Drop repeats of one final answer, and note the questions given two different ones."""
        kept: list[str] = []
        finals: dict[str, set[str]] = {}
        for text in commands:
            try:
                move = self._understand(text)
            except Refusal:
                kept.append(text)
                continue
            if move.key and move.command.final:
                if move.text in finals.setdefault(move.key, set()):
                    continue
                finals[move.key].add(move.text)
            kept.append(text)
        self.contested = [key for key, moves in finals.items() if len(moves) > 1]
        return kept

    def _nothing_understood(self, chat: Sequence[str]) -> Outcome:
        typed = " ".join(chat)
        if not typed:
            reason = "I found nothing typed in it. Quoted text is never read as a move."
            return _whole("refused", "", reason)
        known = [c.verb for c in (*self.offered, *self.shared, *self.inquiries)]
        hint = "Put each command in a sentence of its own, with no question mark."
        for sentence in (sentence for sentence in chat if opens_with(sentence, known)):
            try:
                self._understand(sentence)
            except Refusal as refusal:
                hint = str(refusal) if "?" not in sentence else hint
                break
        outcome = _whole("refused", typed, f"I found no command in it. {hint}")
        outcome.steps[0].nearest = nearest(self.offered, typed)
        return outcome

    def step(self, text: str) -> Step:
        try:
            move = self._understand(text)
            self._admit(move)
        except Refusal as refusal:
            self.stumbled = True
            return self._refused(text, refusal)
        if move.command.answer:
            answer = move.command.answer(**move.values)
            return Step(typed=_echo(text), result="applied", move=move.text, answer=answer)
        received = clock.stamp(self.row.received_at, "milliseconds")
        self.sitting.play(move, self.row.via, {"received": received})
        self._look_around()
        return Step(typed=_echo(text), result="applied", move=move.text)

    def _admit(self, move: Move) -> None:
        if not move.question:
            return
        if self.match.is_bot(move.seat):
            raise Refusal("You have resigned, and a bot minds your seat.")
        if move.key in self.contested:
            raise Refusal("Your mail answers one question in two ways. Send the one you mean.")
        if self.stumbled:
            raise Refusal("It was not tried, because a command before it was refused.")

    def _refused(self, text: str, refusal: Refusal) -> Step:
        always = [*self.shared, *self.inquiries]
        about_the_game = not opens_with(text, [command.verb for command in always])
        if self.row.via == "link" and about_the_game and not self.keys:
            if self.row.key:
                refusal = self.match.stale(self.seat.name)
            elif isinstance(refusal, Stale) and self.offered:
                refusal = Refusal('A move must be sent with the "key" of the question it answers.')
        if isinstance(refusal, Stale):
            return Step(typed=_echo(text), result="stale", reason=str(refusal))
        similar = nearest(_meant(self.offered, text), refusal.understood or text)
        return Step(
            typed=_echo(text),
            result="refused",
            move=refusal.understood or None,
            reason=str(refusal),
            nearest=similar if about_the_game else [],
        )


def _meant(commands: Sequence[Command], text: str) -> Sequence[Command]:
    usable = [command for command in commands if not command.barred]
    return [c for c in usable if opens_with(text, [c.verb, *c.aliases])] or usable
