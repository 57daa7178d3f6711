"""What every page needs to know about the request in hand."""

from flask import abort, current_app, request
from sqlmodel import Session

from service.site import Site
from service.store.models import Seat
from service.tables.tokens import seat_for_link

BAD_LINK = "This link opens no seat. It may have been cut short: try your latest mail."


def current_site() -> Site:
    site: Site = current_app.extensions["site"]
    return site


def wants_json() -> bool:
    best = request.accept_mimetypes.best_match(["text/html", "application/json"])
    return request.is_json or best == "application/json"


def linked_seat(session: Session, token: str, path: str = "s") -> Seat:
    seat = seat_for_link(current_site().settings, session, token, path)
    if seat is None:
        abort(404, BAD_LINK)
    return seat
