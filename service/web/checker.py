"""The second checker: as a file for Node, and as a page that holds all it needs."""

import base64
import hashlib

from flask import Blueprint, Response

from service.rendering import TEMPLATES, render

blueprint = Blueprint("checker", __name__)

_SOURCE = TEMPLATES / "web" / "checker.mjs"


@blueprint.get("/checker.mjs")
def source() -> Response:
    return Response(_SOURCE.read_bytes(), mimetype="text/javascript")


@blueprint.get("/checker")
def page() -> Response:
    """Its script, style and policy are inside it, so that a saved copy works with no site."""
    script = _SOURCE.read_text(encoding="utf-8") + render("web/scripts/checker_page.js")
    style = render("web/checker.css")
    policy = (
        f"default-src 'none'; script-src {_only(script)}; style-src {_only(style)}; "
        "img-src data:; form-action 'none'; base-uri 'none'"
    )
    html = render("web/checker.html", script=script, style=style, policy=policy)
    return Response(html, headers={"Content-Security-Policy": f"{policy}; frame-ancestors 'none'"})


def _only(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
