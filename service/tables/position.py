"""A table as one seat sees it. Mail, pages and JSON are all made from this."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlmodel import Session

from service import clock
from service.engine.commands import CLOCK, Question
from service.engine.examples import examples
from service.engine.match import Match, plain
from service.store.models import Seat, Table
from service.tables.loading import open_questions
from service.tables.log import receipt

Dues = Mapping[tuple[str, str], datetime | None]


@dataclass(frozen=True)
class Offered:
    usage: str
    help: str
    examples: list[str]


@dataclass(frozen=True)
class Asked:
    key: str
    prompt: str
    due: str | None
    default: str | None
    commands: list[Offered]
    examples: list[str]


@dataclass(frozen=True)
class Awaited:
    seat: str
    due: str


@dataclass(frozen=True)
class Timer:
    """Something that the clock will do, such as end the round."""

    what: str
    due: str


@dataclass(frozen=True)
class Position:
    table: str
    game: str
    title: str
    # None for a spectator.
    seat: str | None
    seats: list[str]
    resigned: list[str]
    status: str
    winners: list[str]
    ending: str | None
    view: Any
    asks: list[Asked]
    awaited: list[Awaited]
    timers: list[Timer]
    receipt: str
    at: str


def stored_dues(session: Session, table: Table) -> Dues:
    return {place: row.due for place, row in open_questions(session, table).items()}


def questions_to_show(match: Match, seat: str) -> list[Question]:
    """A seat that a bot minds is asked nothing."""
    return [] if match.is_bot(seat) else match.questions_for(seat)


def position(table: Table, match: Match, dues: Dues, seat: Seat | None) -> Position:
    name = seat.name if seat else None
    questions = questions_to_show(match, name) if name else []
    return Position(
        table=table.id,
        game=table.game,
        title=match.game.title,
        seat=name,
        seats=list(match.dealer.seats),
        resigned=list(match.dealer.books.resigned),
        status="paused" if table.status == "halted" else table.status,
        winners=match.result.winners if match.result else [],
        ending=match.result.reason if match.result else None,
        view=plain(match.view(name)),
        asks=[_asked(question, dues[question.ask.seat, question.key]) for question in questions],
        awaited=[Awaited(awaited, _earliest(dues, awaited)) for awaited in match.awaited()],
        timers=[
            Timer(question.ask.prompt, clock.stamp(due))
            for question in match.questions_for(CLOCK)
            if (due := dues[CLOCK, question.key])
        ],
        receipt=receipt(table, seat),
        at=clock.stamp(clock.now()),
    )


def _asked(question: Question, due: datetime | None) -> Asked:
    commands = [command for command in question.ask.commands if examples([command], 1)]
    shown = 3 if len(commands) == 1 else 1
    return Asked(
        key=question.key,
        prompt=question.ask.prompt,
        due=clock.stamp(due) if due else None,
        default=question.ask.default,
        commands=[
            Offered(c.usage, c.help, examples([c], shown) if c.slots else []) for c in commands
        ],
        examples=examples(commands),
    )


def _earliest(dues: Dues, seat: str) -> str:
    return clock.stamp(min(due for (name, _), due in dues.items() if name == seat and due))
