"""Create a table, and join one through its link."""

from collections.abc import Callable, Mapping, Sequence
from typing import TypeVar

from flask import Blueprint, abort, redirect, request
from flask.typing import ResponseReturnValue

from service import clock
from service.audit.replay import Timing
from service.engine import Refusal, whole_number
from service.engine.game import AnyGame
from service.engine.worded import Worded, field_of
from service.games import all_games, find_game
from service.inputs.addresses import parse_address
from service.inputs.guest_lists import parse_addresses
from service.inputs.plain_text import plain_text
from service.lobby import plans
from service.lobby.anonymity import parse_messages
from service.lobby.gathering import Gathering
from service.lobby.plans import Plan
from service.mail.inbound import new_tables
from service.notify.invitations import about
from service.tables.followed_lists import read_terms
from service.tables.schedule import checked_deadline, usual_timing
from service.tables.seat_names import checked_name, name_for
from service.tables.titles import checked_title
from service.tables.tokens import DISCUSSION, table_for_join_link
from service.web import nomic_import
from service.web.context import BadLink, current_site
from service.web.home import tiles
from service.web.lobbies import lobby_context
from service.web.sessions import check_csrf, page, signed_in

T = TypeVar("T")


blueprint = Blueprint("organisers", __name__)


blueprint.before_request(check_csrf)


@blueprint.route("/new", defaults={"name": None})
@blueprint.route("/new/<name>", methods=["GET", "POST"])
def new(name: str | None) -> ResponseReturnValue:
    site, me = current_site(), signed_in()
    if not plans.may_organise(site.settings, me.email):
        abort(403, "This site's operator has not let you create tables.")
    if name is None:
        return page("web/which_game.html", tiles=tiles())
    game = next((game for game in all_games() if game.name == name), None) or abort(404)
    typed = {field: plain_text(value) for field, value in request.form.items()}
    if request.method != "POST":
        name = name_for("", me.email, [])
        return _form(game, {"name": name, "deadline": game.usual_deadline, "away": "30d"})
    doubts: Sequence[str] = ()
    try:
        nomic_import.take_uploads(request.files, typed)
        plan, remarks = nomic_import.with_members(_plan(game, typed), me.email, typed)
        plan = plans.with_people_named(plan, me.email)
        plans.check_addresses(site, plan)
        doubts = nomic_import.doubts_of(plan)
        if typed.get("do") == "preview":
            preview = nomic_import.preview_of(me.email, plan, remarks)
            return _form(game, typed, preview=preview, doubts=doubts)
        if doubts and "go-on" not in typed:
            raise Refusal(
                "The ruleset may have been misread. See the doubts below its box.",
                field="option-ruleset",
            )
        table_id = plans.organise(site, me.email, plan)
    except Refusal as refusal:
        return _form(game, typed, fault=_with_its_option(game, str(refusal)), doubts=doubts), 422
    nomic_import.leave_remarks(plan, remarks)
    return redirect(f"/me/tables/{table_id}", 303)


def _with_its_option(game: AnyGame, fault: str) -> str:
    """A game's refusal of an option has the option's name in quotes."""
    named = (f"option-{option.name}" for option in game.options if f'"{option.name}"' in fault)
    return Worded(fault, field=field_of(fault) or next(named, ""))


def _form(
    game: AnyGame,
    typed: Mapping[str, str],
    fault: str | None = None,
    preview: Sequence[str] = (),
    doubts: Sequence[str] = (),
) -> str:
    shown = {"typed": typed, "fault": fault, "preview": preview, "doubts": doubts}
    return page("web/new.html", game=game, **shown)


def _plan(game: AnyGame, typed: Mapping[str, str]) -> Plan:
    def field(name: str, label: str, parse: Callable[[str], T], default: T) -> T:
        try:
            return parse(text) if (text := typed.get(name, "").strip()) else default
        except ValueError as error:
            raise Refusal(f"{label}: {error}.", field=name) from error

    usual, count = usual_timing(game), whole_number(0, 100)
    period = "Voting period" if game.capabilities.governs_itself else "Time for a move"
    options = {option.name: typed.get(f"option-{option.name}", "") for option in game.options}
    moderators = field("moderator", "Moderator", parse_addresses, list[tuple[str, str]]())
    lists = [
        field("follow", "Your present list", read_terms, None),
        field("discussion", "Discussion list", lambda text: read_terms(text, DISCUSSION), None),
    ]
    with about("name"):
        name = checked_name(own, ()) if (own := typed.get("name", "").strip()) else None
    return Plan(
        game=game.name,
        title=checked_title(typed.get("title", "")),
        name=name,
        phrase=typed.get("phrase", "").strip()[:200],
        guests=field("guests", "Invitations", parse_addresses, []),
        bots=field("bots", "Bots", count, 0),
        open_seats=field("open_seats", "Seats for the join link", count, 0),
        timing=Timing(
            deadline=field("deadline", period, checked_deadline, usual.deadline),
            grace_seconds=field("grace", "Grace", clock.parse_seconds, usual.grace_seconds),
            away_seconds=field("away", "Time away", clock.parse_seconds, usual.away_seconds),
            misses=field("misses", "Misses", count, usual.misses),
        ),
        options={name: text for name, text in options.items() if text.strip()},
        moderators=[address for _, address in moderators[:3]],
        public="public" in typed,
        anonymous="anonymous" in typed,
        messages=field("messages", "Messages", parse_messages, "signed"),
        list_address=field("list", "Mailing list", parse_address, "") or None,
        lists=list(filter(None, lists)),
    )


@blueprint.route("/join/<token>", methods=["GET", "POST"])
def join(token: str) -> ResponseReturnValue:
    site = current_site()
    with site.database.reading() as session:
        table = table_for_join_link(site.settings, session, token)
        if table is None:
            raise BadLink
        shown = lobby_context(Gathering.at(session, table)) | {"typed": request.form}
    try:
        if request.method == "POST":
            name, email = (plain_text(request.form.get(field, "")) for field in ("name", "email"))
            plans.apply_for_seat(site, table.id, name, email)
            return page("web/applied.html", email=email.strip())
    except Refusal as refusal:
        return page("web/join.html", fault=str(refusal), **shown), 422
    return page("web/join.html", fault=None, **shown)


@blueprint.route("/confirm/<token>", methods=["GET", "POST"])
def confirm(token: str) -> str:
    asked = new_tables.read_request(current_site(), token)
    if asked is None:
        raise BadLink
    if request.method != "POST":
        return page("web/confirm.html", plan=asked.plan, game=find_game(asked.plan.game))
    table_id = new_tables.confirm(current_site(), asked)
    return page(
        "web/message.html", title=f"Table {table_id} is set up", text="The deal comes by mail."
    )
