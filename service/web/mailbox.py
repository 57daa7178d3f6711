"""The local mailbox as a page. It shows every hand, so it is for this machine alone."""

import email
import heapq
from email import policy
from email.message import EmailMessage
from email.utils import format_datetime, make_msgid, parseaddr
from urllib.parse import urlsplit

from flask import Blueprint, Response, abort, redirect, request
from flask.typing import ResponseReturnValue

from service import clock
from service.mail.inbound.receive import Undeliverable, receive
from service.mail.outbound.transports import local_mailbox
from service.rendering import render
from service.settings import Settings, is_loopback
from service.web.context import current_site

_LISTED = 100
_PROXY_HEADERS = ("Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Real-IP", "Via")

blueprint = Blueprint("mailbox", __name__, url_prefix="/mailbox")


def is_safe(settings: Settings) -> bool:
    """Whether the page may exist at all."""
    return settings.is_local and not settings.relay


@blueprint.before_request
def _guard() -> None:
    # Another name that resolves to this machine is how a web page would get in (DNS rebinding).
    host = urlsplit(f"//{request.host}").hostname or ""
    proxied = any(name in request.headers for name in _PROXY_HEADERS)
    if proxied or not is_loopback(host) or not is_loopback(request.remote_addr or ""):
        abort(403, "The local mailbox opens only on the machine that runs Turnpost.")
    own = f"{request.scheme}://{request.host}"
    foreign = (
        request.headers.get("Origin", own) != own
        or not request.headers.get("Referer", f"{own}/").startswith(f"{own}/")
        or request.headers.get("Sec-Fetch-Site", "none") not in ("same-origin", "none")
    )
    if request.method == "POST" and foreign:
        abort(403, "A reply must be sent from the mailbox's own page.")


@blueprint.after_request
def _let_origin_through(response: Response) -> Response:
    # Under "no-referrer" a browser blanks the Origin that the guard needs.
    response.headers["Referrer-Policy"] = "same-origin"
    return response


def _message(key: str) -> EmailMessage:
    try:
        raw = local_mailbox(current_site().settings).get_bytes(key)
    except (KeyError, ValueError):
        abort(404, "There is no such mail.")
    return email.message_from_bytes(raw, policy=policy.default)


def _part(message: EmailMessage, subtype: str) -> str:
    part = message.get_body((subtype,))
    return part.get_content() if part else ""


@blueprint.get("/", strict_slashes=False)
def index() -> str:
    box = local_mailbox(current_site().settings)
    keys = heapq.nlargest(_LISTED, box.iterkeys(), key=_arrival)
    mails = [(key, message, _part(message, "plain")) for key in keys for message in [_message(key)]]
    return render("web/mailbox.html", mails=mails, replied="replied" in request.args)


def _arrival(key: str) -> tuple[str, str]:
    """A Maildir key starts "SECONDS.MMICROSECONDSP"."""
    seconds, _, rest = key.partition(".M")
    return seconds, rest.partition("P")[0].zfill(6)


@blueprint.get("/<key>")
def show(key: str) -> str:
    message = _message(key)
    text, has_html = _part(message, "plain"), bool(_part(message, "html"))
    return render("web/mail.html", key=key, message=message, text=text, has_html=has_html)


@blueprint.get("/<key>/html")
def html(key: str) -> Response:
    allowed = "style-src 'unsafe-inline'; frame-ancestors 'self'"
    sandbox = "sandbox allow-top-navigation-by-user-activation"
    headers = {"Content-Security-Policy": f"default-src 'none'; {allowed}; {sandbox}"}
    # No page of the site lets itself be framed, so a link must open in the main window.
    markup = _part(_message(key), "html").replace(' target="_blank"', "")
    return Response(f'{markup}<base target="_top">', headers=headers)


@blueprint.post("/<key>")
def reply(key: str) -> ResponseReturnValue:
    """Answer as a mail client would, quote and all."""
    original = _message(key)
    recipient = parseaddr(original["Reply-To"] or original["From"])[1]
    message = EmailMessage()
    message["From"], message["To"] = original["To"], recipient
    message["Subject"] = f"Re: {original['Subject'].removeprefix('Re: ')}"
    message["Date"] = format_datetime(clock.now())
    message["Message-ID"] = make_msgid(domain="localhost")
    message["In-Reply-To"] = original["Message-ID"]
    quote = "".join(f"> {line}\n" for line in _part(original, "plain").splitlines())
    attribution = f"On {original['Date']}, {original['From']} wrote:"
    message.set_content(f"{request.form.get('text', '')}\n\n{attribution}\n{quote}")
    try:
        receive(current_site(), message.as_bytes(), [recipient], original["To"])
    except Undeliverable as error:
        abort(422, str(error))
    return redirect("/mailbox/?replied", 303)
