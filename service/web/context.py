"""What every page needs to know about the request in hand."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace

from flask import current_app, request
from sqlmodel import Session
from werkzeug.exceptions import NotFound

from service.inbox.wait_for_outcome import OutcomeWaiter
from service.site import Site
from service.store.models import Seat
from service.tables.events import SeenEvent
from service.tables.position import Position
from service.tables.tokens import seat_for_link


class BadLink(NotFound):
    """Its page offers a new link."""

    description = "This link opens nothing. It may be cut short, out of date, or replaced."


def current_site() -> Site:
    site: Site = current_app.extensions["site"]
    return site


def outcome_waiter() -> OutcomeWaiter:
    room: OutcomeWaiter = current_app.extensions["waiting"]
    return room


def wants_json() -> bool:
    if request.is_json or request.headers.get("Accept") == "application/json":
        return True
    best = request.accept_mimetypes.best_match(["text/html", "application/json"])
    return best == "application/json"


def linked_seat(session: Session, token: str, path: str = "s") -> Seat:
    seat = seat_for_link(current_site().settings, session, token, path)
    if seat is None:
        raise BadLink
    return seat


def version_of(position: Position, events: Sequence[SeenEvent]) -> str:
    """Changes when a page has something new to show, and only with what its reader may know."""
    return hashlib.sha256(repr((replace(position, at=""), events)).encode()).hexdigest()[:16]
