"""Inbound mail posted by a provider. Each route exists only once its secret is set.

A wrong secret gets 401, which every provider retries, so mail waits while a setting is mended.
"""

import hashlib
import hmac
from collections.abc import Callable
from datetime import timedelta

from flask import Blueprint, abort, request
from werkzeug.datastructures import WWWAuthenticate
from werkzeug.exceptions import Unauthorized

from service import clock
from service.mail.inbound import webhook_formats
from service.mail.inbound.receive import receive_unrefusable
from service.mail.inbound.webhook_formats import Delivery, Fields
from service.store import rate_limits
from service.web.context import current_site

# Longer than Mailgun goes on retrying.
_MAILGUN_WINDOW = timedelta(hours=12)

blueprint = Blueprint("webhooks", __name__, url_prefix="/inbound")


@blueprint.post("/postmark")
def postmark() -> dict[str, str]:
    _require_password()
    return _store(lambda: webhook_formats.postmark(request.get_data()))


@blueprint.post("/sendgrid")
def sendgrid() -> dict[str, str]:
    _require_password()
    return _store(lambda: webhook_formats.sendgrid(_fields()))


@blueprint.post("/mailgun/mime")
def mailgun() -> dict[str, str]:
    key = current_site().settings.mailgun_key or abort(404)
    fields = _fields()
    _require_mailgun_signature(key, fields)
    return _store(lambda: webhook_formats.mailgun(fields))


def _fields() -> Fields:
    try:
        return webhook_formats.form_fields(
            request.get_data(), request.mimetype_params.get("boundary")
        )
    except ValueError:
        abort(400, "The body is not a well-formed form.")


def _store(unpack: Callable[[], Delivery]) -> dict[str, str]:
    try:
        delivery = unpack()
    except ValueError as error:
        abort(400, f"This is not the provider's inbound mail: {error}")
    fate = receive_unrefusable(current_site(), *delivery)
    return {"result": "ignored" if fate == "ignored" else "received"}


def _require_password() -> None:
    password = current_site().settings.webhook_password or abort(404)
    given = (request.authorization and request.authorization.password) or ""
    if not hmac.compare_digest(given.encode(errors="replace"), password.encode()):
        challenge = WWWAuthenticate("basic", {"realm": "Turnpost"})
        raise Unauthorized("The password is wrong.", www_authenticate=challenge)


def _require_mailgun_signature(key: str, fields: Fields) -> None:
    timestamp, token = fields.get("timestamp", b""), fields.get("token", b"")
    expected = hmac.new(key.encode(), timestamp + token, "sha256").hexdigest().encode()
    if not timestamp.isdigit() or not hmac.compare_digest(expected, fields.get("signature", b"")):
        abort(401, "The signature is wrong.")
    if abs(clock.now().timestamp() - float(timestamp)) > _MAILGUN_WINDOW.total_seconds():
        abort(401, "The signature is too old.")
    # The signature does not cover the mail, so it is tied here to the first one it came with.
    name = f"mailgun:{expected.decode()}"
    content = hashlib.sha256(
        fields.get("body-mime", b"") + fields.get("recipient", b"")
    ).hexdigest()
    with current_site().database.writing() as session:
        if not rate_limits.used(session, name):
            for seen in (name, f"{name}:{content}"):
                rate_limits.record(session, seen, 2 * _MAILGUN_WINDOW)
        elif not rate_limits.used(session, f"{name}:{content}"):
            abort(401, "The signature has been used for another mail.")
