"""Commands that ask about a table and change nothing."""

from sqlmodel import Session

from service.engine import Command, Number, listing
from service.engine.match import Match
from service.engine.shared import shared_commands
from service.ledger.statements import payments, statement
from service.rendering import render, rules_text
from service.store.models import Table
from service.tables.log import told
from service.tables.position import questions_to_show

USUAL = 100
_COUNT = [Number("count", 1, 2000, optional=True)]


def inquiries(session: Session, table: Table, match: Match, seat: str) -> list[Command]:
    def show_help() -> str:
        asked = [c for question in questions_to_show(match, seat) for c in question.ask.commands]
        always = [*commands, *shared_commands(match.dealer, seat)]
        return render("answers/help.txt", asked=asked, always=always)

    def show_status() -> str:
        if match.result:
            return "The game is over."
        return f"The table is waiting for {listing(match.awaited()) or 'nobody'}."

    def show_log(count: int | None) -> str:
        return render("answers/log.txt", events=told(session, table, seat, count or USUAL))

    commands = [
        *match.game.inquiries(match.view(seat)),
        Command("status", "Get the current position.", answer=show_status),
        Command("help", "List what you can type.", answer=show_help),
        Command("rules", "Get the rules of the game.", answer=lambda: rules_text(match.game)),
        Command("log", f"Get the last {USUAL} events, or COUNT of them.", _COUNT, answer=show_log),
        *(_books(session, table, match, seat) if match.game.currencies else ()),
    ]
    return commands


def _books(session: Session, table: Table, match: Match, seat: str) -> list[Command]:
    def show_ledger(count: int | None) -> str:
        postings = statement(session, table.id, match, seat, count or USUAL)
        return render("answers/ledger.txt", postings=postings)

    def show_report(count: int | None) -> str:
        paid = payments(session, table.id, match.game.currencies, count or USUAL)
        return render("answers/report.txt", payments=paid, standings=match.standings())

    return [
        Command("ledger", "Get your statement.", _COUNT, aliases=["statement"], answer=show_ledger),
        Command(
            "report", "Get the Dealer's report of trades and fees.", _COUNT, answer=show_report
        ),
    ]
