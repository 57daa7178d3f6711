"""What a newcomer sees: the games, their rules and pictures, and a game to practise with."""

from dataclasses import dataclass

from flask import Blueprint, Response, abort, current_app, redirect, request, session
from flask.typing import ResponseReturnValue

from service import clock
from service.engine import describe_duration, excerpt
from service.engine.game import AnyGame
from service.games import all_games
from service.lobby import practice
from service.notify.summaries import has_own_summary, opening_of, summary_of
from service.rendering import render, rules_text
from service.store.models import Table, TableStatus
from service.tables.tokens import seat_for_link, seat_link
from service.web.context import current_site, linked_seat
from service.web.rules_html import rules_html
from service.web.sessions import check_csrf, page

_REMEMBERED = 6

blueprint = Blueprint("home", __name__)


@dataclass(frozen=True)
class Tile:
    game: AnyGame
    line: str
    may_practise: bool


def _tile(game: AnyGame) -> Tile:
    line = game.tagline or excerpt(opening_of(game), 140)
    return Tile(game, line, practice.is_offered(current_site().settings, game))


def tiles() -> list[Tile]:
    return list(map(_tile, all_games()))


def _game(name: str) -> AnyGame:
    found = (game for game in all_games() if game.name == name)
    return next(found, None) or abort(404, "This site has no game by that name.")


@blueprint.get("/")
def front() -> str:
    has_mailbox = "mailbox" in current_app.blueprints
    return page("web/home.html", tiles=tiles(), under_way=_under_way(), mailbox=has_mailbox)


def _under_way() -> list[tuple[str, str, str]]:
    """The link, game and age of each practice game that this browser has yet to finish."""
    site, titles = current_site(), {game.name: game.title for game in all_games()}
    found = []
    for token in session.get("practice", ()):
        with site.database.reading() as reading:
            seat = seat_for_link(site.settings, reading, token)
            table = reading.get_one(Table, seat.table_id) if seat else None
        is_kept = table and table.practice_until and table.practice_until > clock.now()
        if table and is_kept and table.status == TableStatus.PLAYING and table.game in titles:
            age = describe_duration(clock.now() - table.created_at)
            found.append((f"/s/{token}", titles[table.game], age))
    return found


@blueprint.get("/rules/<name>")
def rules(name: str) -> str:
    return _rules_page(_game(name), back=None)


@blueprint.get("/s/<token>/rules")
def rules_of_a_table(token: str) -> str:
    """The same page, with the way back to the seat in place of the ways to a new game."""
    with current_site().database.reading() as reading:
        table = reading.get_one(Table, linked_seat(reading, token).table_id)
    return _rules_page(_game(table.game), back=f"/s/{token}")


def _rules_page(game: AnyGame, back: str | None) -> str:
    # The page has a heading of its own.
    text = rules_text(game).removeprefix(f"# {game.title}\n")
    summary = summary_of(game) if has_own_summary(game) else ""
    shown = {"tile": _tile(game), "summary": summary, "rules": rules_html(text)}
    return page("web/rules.html", back=back, **shown)


@blueprint.get("/pictures/<name>.svg")
def picture(name: str) -> Response:
    drawing = render(f"games/{_game(name).name}/picture.svg")
    return Response(drawing, mimetype="image/svg+xml", headers={"Cache-Control": "max-age=600"})


@blueprint.post("/practice/<name>")
def practise(name: str) -> ResponseReturnValue:
    check_csrf()
    return _deal(_game(name))


@blueprint.post("/s/<token>/practice")
def practise_again(token: str) -> ResponseReturnValue:
    with current_site().database.reading() as reading:
        table = reading.get_one(Table, linked_seat(reading, token).table_id)
    return _deal(_game(table.game))


def _deal(game: AnyGame) -> ResponseReturnValue:
    site = current_site()
    if not site.settings.practice_tables:
        return _refused("This site has no practice games.", 403)
    if not practice.is_offered(site.settings, game):
        return _refused(f"{game.title} needs other people, so it has no practice game.", 403)
    try:
        seat = practice.start_practice(site, game, request.remote_addr or "")
    except practice.TooMany as refusal:
        return _refused(str(refusal), 429)
    except practice.NoRoom as refusal:
        return _refused(str(refusal), 503)
    with site.database.reading() as reading:
        token = seat_link(site, reading, seat).rpartition("/")[2]
    session["practice"] = [token, *session.get("practice", ())][:_REMEMBERED]
    session.permanent = True
    return redirect(f"/s/{token}", 303)


def _refused(reason: str, status: int) -> ResponseReturnValue:
    return page("web/no_practice.html", reason=reason, under_way=_under_way()), status
