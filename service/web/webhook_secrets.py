"""Check that a post comes from the operator's provider."""

import hashlib
import hmac
from datetime import timedelta

from flask import request

from service import clock
from service.store import rate_limits
from service.web.context import current_site
from service.web.webhook_refusals import refuse

# Longer than Mailgun goes on retrying.
_MAILGUN_WINDOW = timedelta(hours=12)
_OFF = "This webhook is not turned on."
_SET_PASSWORD = "Set TURNPOST_WEBHOOK_PASSWORD to the password that the provider was given."
_SET_KEY = "Set TURNPOST_MAILGUN_KEY to Mailgun's HTTP webhook signing key, not to an API key."


def require_password() -> None:
    """By HTTP Basic with any user name, or as a bearer token."""
    password = current_site().settings.webhook_password or refuse(404, _OFF, _SET_PASSWORD)
    # Werkzeug would take a bearer token with an = inside it for a list of parameters.
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    # It would also fail at a Basic token that is not ASCII.
    basic = request.authorization.password if token.isascii() and request.authorization else ""
    given = token.strip() if scheme.lower() == "bearer" else basic or ""
    if not hmac.compare_digest(given.encode(errors="replace"), password.encode()):
        refuse(401, f"The password is {'wrong' if given else 'missing'}.", _SET_PASSWORD)


def mailgun_key() -> str:
    return current_site().settings.mailgun_key or refuse(404, _OFF, _SET_KEY)


def require_mailgun_signature(
    key: str, timestamp: bytes, token: bytes, signature: bytes, content: bytes
) -> None:
    expected = hmac.new(key.encode(), timestamp + token, "sha256").hexdigest()
    if not timestamp.isdigit() or not hmac.compare_digest(expected.encode(), signature):
        refuse(401, "The signature is wrong.", _SET_KEY)
    if abs(clock.now().timestamp() - float(timestamp)) > _MAILGUN_WINDOW.total_seconds():
        refuse(401, "The signature is too old.", "Check this machine's clock.")
    # The signature does not cover the content, so it is tied here to the first that it came with.
    name = f"mailgun:{expected}"
    with_content = f"{name}:{hashlib.sha256(content).hexdigest()}"
    with current_site().database.writing() as session:
        if not rate_limits.used(session, name):
            for seen in (name, with_content):
                rate_limits.record(session, seen, 2 * _MAILGUN_WINDOW)
        elif not rate_limits.used(session, with_content):
            refuse(401, "The signature has been used for another post.")
