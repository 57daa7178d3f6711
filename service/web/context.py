"""What every page needs to know about the request in hand."""

from flask import current_app, request

from service.site import Site


def current_site() -> Site:
    site: Site = current_app.extensions["site"]
    return site


def wants_json() -> bool:
    best = request.accept_mimetypes.best_match(["text/html", "application/json"])
    return request.is_json or best == "application/json"
