"""Read what a guest has sent to a table that is gathering."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from service import clock
from service.engine import Command, Line, Refusal, Text
from service.engine.parser import parse
from service.engine.worded import Worded
from service.inbox.channel import channel_of
from service.inbox.choices import choice_made
from service.inputs.personal_names import given_name
from service.store.models import Inbox, Seat, Standing
from service.tables.outcome import Outcome, not_done
from service.tables.suggestions import suggest
from service.understanding.message import read
from service.understanding.scene import Scene

_LONGEST_PHRASE = 200
ACCEPT = Command(
    "accept",
    "Take the seat. A phrase goes into the shuffle, so that the host can't pick the deal.",
    [Text("phrase", optional=True, example="any words you like")],
)
DECLINE = Command("decline", "Turn the invitation down.", aliases=("no", "no thank you"))
_ANSWERS = [
    ACCEPT,
    Command("yes", "", aliases=("join", "im in", "count me in", "yes i accept", "sure")),
    DECLINE,
    Command("withdraw", "Give up your seat."),
]
_NAME = Command("name", "Choose your name at the table.", [Text("name", example="Ann")])
COMMANDS = [*_ANSWERS, _NAME]
# A line of a mail. It is read apart, since it may stand beside any answer.
_NAMING = re.compile(
    r"(?:^|(?<=[.,] ))(?:(?i:please) )?(?:(?i:name|rename(?: me(?: to)?)?|my name is):? +"
    r"|(?P<loose>(?i:call me) (?![a-z])))(?P<name>[^\n]{1,60})$",
    re.M,
)
# The page's form sends a name and a phrase in one command, each behind these words.
NAME_LEAD, PHRASE_LEAD = "under the name", "with the phrase"
NAME_FIELD, PHRASE_FIELD = "slot0", "slot1"
_PARTS = re.compile(rf"(?:{NAME_LEAD} (.+?)(?: {PHRASE_LEAD} |$)|{PHRASE_LEAD} )?(.*)", re.I | re.S)
_DOUBTS = {"not", "cannot", "cant", "wont", "decline", "apologies", "sorry", "but", "unable"}
_HOW = 'Answer "accept" or "decline", with nothing that says otherwise.'
_HOW_SEATED = (
    'You have a seat, and the game has not started yet. Until it does, you can send "withdraw", '
    'or "name" and a new name.'
)


@dataclass(frozen=True)
class Reply:
    # As it was understood.
    move: str
    # None if it only chooses a name.
    wants_in: bool | None = None
    name: str | None = None
    phrase: str = ""


def read_reply(seat: Seat, row: Inbox) -> Reply | Outcome:
    """The reply, or the question to put if that is only likely."""
    text, how = row.text[:2000], _HOW_SEATED if seat.standing == Standing.SEATED else _HOW
    if isinstance(chosen := choice_made(seat, row, ()), Outcome):
        return chosen
    if chosen and chosen.commands:
        return _checked(_reply_in(chosen.commands), how)
    if not channel_of(row).free_text:
        return _checked(_reply_in([text]), how)
    # A nomic's mail keeps the lines that it quotes.
    text = re.sub(r"(?m)^[ \t]*>.*\n?", "", text)
    naming = _NAMING.search(text)
    names = [f"name {naming['name'].strip()}"] if naming else []
    rest = _NAMING.sub("", text, count=1)
    meaning = read(rest, Scene(_ANSWERS, owed=_ANSWERS[:3], writer=seat.own_name))
    if meaning.likely:
        likely = [[*names, _plainly(reading[0])] for reading in meaning.likely]
        doubt = meaning.held[0][1]
    else:
        reply = _checked(_reply_in([*names, *meaning.sure]), how)
        is_loose = bool(naming and naming["loose"])
        if not (second_look := _doubt(reply, seat, rest, is_loose=is_loose)):
            return reply
        likely, doubt = second_look
    readings = [list(reading) for reading in dict.fromkeys(map(tuple, likely))]
    suggestion = suggest(seat, readings, (), clock.now())
    return Outcome(steps=[not_done(text, doubt)], suggestion=suggestion)


def _reply_in(commands: Sequence[str]) -> Reply | None:
    """An answer, a name, or one of each. None for anything else."""
    moves, answers, names, phrase = [], [], [], ""
    for typed in commands:
        try:
            command, values = parse(typed, COMMANDS)
        except Refusal:
            return None
        moves.append(command.write(values))
        if command.verb == "name":
            names.append(values["name"].strip(' ."“”!'))
            continue
        answers.append(command.verb in ("accept", "yes"))
        if parts := _PARTS.fullmatch(values.get("phrase") or ""):
            names, phrase = [*names, *filter(None, [parts[1]])], parts[2]
    if not moves or len(answers) > 1 or len(names) > 1:
        return None
    return Reply("; ".join(moves), next(iter(answers), None), next(iter(names), None), phrase)


def _checked(reply: Reply | None, how: str) -> Reply:
    if not reply:
        raise Refusal(how)
    if (length := len(reply.phrase)) > _LONGEST_PHRASE:
        reason = f"Your phrase has {length} characters, and the most is {_LONGEST_PHRASE}."
        raise Refusal(Worded(reason, field=PHRASE_FIELD))
    return reply


def _doubt(
    reply: Reply, seat: Seat, text: str, *, is_loose: bool
) -> tuple[list[list[str]], str] | None:
    """For a mail whose commands are exact, and may yet mean something else."""
    words, answer = Line(text).words, ["accept"] * bool(reply.wants_in)
    # "Accept my apologies, I can't" is no phrase for the shuffle.
    if reply.wants_in and not _DOUBTS.isdisjoint(words):
        return [["decline"], ["accept"]], "Part of it says otherwise."
    is_plain = "withdraw" in words or "decline" in words
    if reply.wants_in is False and seat.standing == Standing.SEATED and not is_plain:
        return [["withdraw"]], "That would give up your seat."
    if not reply.name and (as_name := re.fullmatch(r"as (\S+?)[.!]?", reply.phrase, re.I)):
        return [[f"name {as_name[1]}", "accept"], [reply.move]], "That may be a name, or a phrase."
    # "Call me Monday" chooses no name, and nor does a signature's "Name: Ann Smith".
    is_loose = is_loose or " " in (reply.name or "")
    if is_loose and reply.wants_in is not False and (name := given_name(reply.name or "")):
        readings = [[f"name {name}", *answer], answer]
        return list(
            filter(None, readings)
        ), "I am not sure that you meant a name, which is one word."
    return None


def _plainly(answer: str) -> str:
    """A suggestion that read "yes" could not be told from the yes that chooses it."""
    return "accept" if answer == "yes" else answer
