"""The queue of whoever is signed in. A seat's link is not enough, since it leads to consoles."""

from urllib.parse import quote, urlsplit

from flask import Blueprint, redirect, request
from flask.typing import ResponseReturnValue
from sqlmodel import Session

from service import clock
from service.accounts.browsers import lock_account
from service.engine.durations import describe_duration
from service.games import find_game
from service.moderation.matters import Matter
from service.moderation.queue import queue_of
from service.store.models import Seat
from service.tables.loading import lock_table
from service.tables.moderators import appoint
from service.tables.tokens import seat_link
from service.web.context import current_site
from service.web.sessions import check_csrf, page, signed_in

blueprint = Blueprint("queue", __name__)
blueprint.before_request(check_csrf)

_PLACES = {
    "dispute": "/disputes/{}",
    "halt": "#halt",
    "mail": "/post",
    "seat": "#seat-{}",
    "late": "?seat={}#log",
    "act": "#act-{}",
}


@blueprint.get("/me/queue")
def show() -> str:
    site, me, now = current_site(), signed_in(), clock.now()
    with site.database.reading() as session:
        rows = [
            {
                "matter": matter,
                "office": office,
                "game": find_game(matter.table.game, matter.table.version).title,
                "age": describe_duration(now - matter.since),
                "link": _place_of(session, matter, seat) if seat else None,
            }
            for matter, office, seat in queue_of(site.settings, session, me)
        ]
    return page("web/queue.html", rows=rows, is_settled="settled" in request.args)


@blueprint.post("/me/queue")
def take_up() -> ResponseReturnValue:
    """For an organiser or a member of staff who has no seat at that table yet."""
    site, me = current_site(), signed_in()
    with site.database.writing() as session:
        for matter, office, seat in queue_of(site.settings, session, me):
            if matter.key == request.form.get("matter"):
                if not seat and office:
                    table = lock_table(session, matter.table.id)
                    seat = appoint(session, table, lock_account(session, me), office)
                assert seat
                return redirect(_place_of(session, matter, seat), 303)
    return redirect("/me/queue?settled", 303)


def _place_of(session: Session, matter: Matter, seat: Seat) -> str:
    console = urlsplit(seat_link(current_site(), session, seat)).path
    return console + _PLACES[matter.kind].format(quote(matter.about))
