"""A forum's posts by thread, as pages and as an mbox file, and the form that sends one."""

from typing import Any

from flask import Blueprint, Response, abort, request
from flask.typing import ResponseReturnValue
from sqlmodel import Session

from service import clock
from service.games import find_game
from service.inputs.addresses import without_addresses
from service.inputs.plain_text import plain_text
from service.mail.outbound.mbox import mbox
from service.rendering import render
from service.store.models import Inbox, Standing, Table, TableStatus
from service.tables.position import zone_of
from service.tables.posts.headings import public_id
from service.tables.posts.subjects import MAX_SUBJECT
from service.tables.posts.threads import LAST_SEQ, find_post, thread_list, thread_page
from service.tables.restores import once_for
from service.tables.results import takes_disputes
from service.tables.tokens import DISCUSSION, forum_addresses, redact
from service.web.archives import sees_whole_archive
from service.web.context import current_site, linked_seat

blueprint = Blueprint("posts", __name__)


def _opened(session: Session, table_id: str, token: str) -> dict[str, Any]:
    """What all these pages are drawn with."""
    seat = linked_seat(session, token) if token else None
    table = session.get(Table, seat.table_id if seat else plain_text(table_id))
    game = find_game(table.game, table.version) if table else None
    if not (table and game and game.capabilities.reads_prose and sees_whole_archive(table, seat)):
        abort(404, "There is no such page. The table may be private, or not have started.")
    page = f"/s/{token}" if token else f"/t/{table.id}"
    is_seated = bool(seat and seat.standing == Standing.SEATED)
    is_member = is_seated and table.status != TableStatus.FINISHED
    return {
        "table": table,
        "game": game,
        "zone": zone_of(table, seat),
        "page": page,
        "root": f"{page}/archive" if token else page,
        "forums": forum_addresses(current_site().settings, table.id, game) if is_member else None,
        "may_dispute": is_seated and takes_disputes(table, clock.now()),
        "once": once_for(table),
    }


def _number(name: str, usual: int) -> int:
    return min(max(request.args.get(name, usual, type=int), 0), LAST_SEQ)


def _drawn(template: str, context: dict[str, Any]) -> ResponseReturnValue:
    if request.path.endswith(".txt"):
        return Response(render(f"posts/{template}.txt", **context), mimetype="text/plain")
    return render(f"posts/{template}.html", **context)


@blueprint.get("/t/<table_id>/threads")
@blueprint.get("/t/<table_id>/threads.txt")
@blueprint.get("/s/<token>/archive/threads")
@blueprint.get("/s/<token>/archive/threads.txt")
def threads(table_id: str = "", token: str = "") -> ResponseReturnValue:
    words = plain_text(request.args.get("q", "")[:200])
    with current_site().database.reading() as session:
        context = _opened(session, table_id, token)
        context |= thread_list(session, context["table"].id, words, _number("before", LAST_SEQ))
    return _drawn("threads", context)


@blueprint.get("/t/<table_id>/thread/<int:number>")
@blueprint.get("/t/<table_id>/thread/<int:number>.txt")
@blueprint.get("/s/<token>/archive/thread/<int:number>")
@blueprint.get("/s/<token>/archive/thread/<int:number>.txt")
def thread(number: int, table_id: str = "", token: str = "") -> ResponseReturnValue:
    """The number may be that of any of its posts."""
    with current_site().database.reading() as session:
        context = _opened(session, table_id, token)
        table_id = context["table"].id
        post = find_post(session, table_id, number) or abort(404, "There is no such thread.")
        context |= thread_page(session, table_id, post)
    return _drawn("thread", context)


@blueprint.get("/t/<table_id>/posts.mbox")
@blueprint.get("/s/<token>/archive/posts.mbox")
def download(table_id: str = "", token: str = "") -> Response:
    site = current_site()
    with site.database.reading() as session:
        table = _opened(session, table_id, token)["table"]
    headers = {"Content-Disposition": f"attachment; filename=turnpost-{table.id}.mbox"}
    return Response(mbox(site, table), mimetype="application/mbox", headers=headers)


def take_heading(row: Inbox) -> None:
    """From the form for a post, if that is what has been sent to a seat's link."""
    if "subject" not in request.form:
        return
    row.text = without_addresses(row.text)
    row.subject = redact(plain_text(request.form["subject"][: 2 * MAX_SUBJECT])) or None
    row.forum = DISCUSSION if request.form.get("forum") == DISCUSSION else None
    if answers := request.form.get("answers", type=int):
        table_id = plain_text(request.form.get("table", "")[:20])
        row.refs = public_id(current_site().settings.domain, table_id, answers)
