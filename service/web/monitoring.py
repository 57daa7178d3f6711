"""What a load balancer and Prometheus ask."""

import hmac
import logging

from flask import Blueprint, Response, abort, request
from sqlalchemy.exc import SQLAlchemyError
from werkzeug.datastructures import WWWAuthenticate
from werkzeug.exceptions import Unauthorized

from service.ops import keys
from service.store import schema
from service.store.models import SiteValue
from service.web.context import current_site

blueprint = Blueprint("monitoring", __name__)

log = logging.getLogger(__name__)


@blueprint.get("/healthz")
def healthz() -> dict[str, str]:
    with current_site().database.reading() as session:
        session.get_one(SiteValue, "signing_key")
    return {"status": "ok"}


@blueprint.get("/readyz")
def readyz() -> tuple[dict[str, str], int]:
    """Redis and the relay are left out: without them this process still takes moves."""
    site = current_site()
    parts = dict.fromkeys(("database", "schema", "keys"), "unknown")
    parts["storing"] = "ok" if site.intake.works else "failing"
    try:
        with site.database.reading() as session:
            revision = schema.revision_of(session.connection())
            parts["database"], parts["schema"] = "ok", _schema_state(revision)
            if parts["schema"] == "ok":
                parts["keys"] = "ok" if keys.are_current(site.settings, session) else "outdated"
    except SQLAlchemyError as error:
        log.error("The database failed: %s", error)
        parts["database"] = "down"
    ready = set(parts.values()) == {"ok"}
    return {"status": "ready" if ready else "not ready", **parts}, 200 if ready else 503


def _schema_state(revision: str | None) -> str:
    if revision == schema.revisions()[0]:
        return "ok"
    return "older" if revision is None or revision in schema.revisions() else "newer"


@blueprint.get("/metrics")
def metrics() -> Response:
    site = current_site()
    token = site.settings.metrics_token or abort(404)
    scheme, _, given = request.headers.get("Authorization", "").partition(" ")
    matches = hmac.compare_digest(given.strip().encode("latin-1", "replace"), token.encode())
    if scheme.lower() != "bearer" or not matches:
        reason = "Send the header Authorization: Bearer, and then TURNPOST_METRICS_TOKEN."
        raise Unauthorized(reason, www_authenticate=WWWAuthenticate("bearer"))
    # Imported here, since most sites are never scraped.
    from prometheus_client import generate_latest

    from service.ops.metrics import Figures

    text = generate_latest(Figures(site))
    return Response(text, content_type="text/plain; version=0.0.4; charset=utf-8")
