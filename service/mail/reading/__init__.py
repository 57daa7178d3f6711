"""Turns the raw bytes of an inbound mail into what its sender typed."""

from email import message_from_bytes
from email.utils import getaddresses

from .incoming import Incoming, Report, Unreadable

__all__ = ["CLOSING", "MAX_BYTES", "OPENING", "Incoming", "Report", "Unreadable", "read"]

MAX_BYTES = 25 * 1024 * 1024
OPENING = "[Turnpost]"
CLOSING = "[End of Turnpost mail]"


def read(raw: bytes, *, envelope_sender: str | None = None) -> Incoming:
    if len(raw) > MAX_BYTES:
        raise Unreadable("The mail is larger than 25 MB.")
    mail = message_from_bytes(raw)
    bodies = [
        p.get_payload(decode=True) for p in mail.walk() if p.get_content_type() == "text/plain"
    ]
    text = bodies[0].decode(errors="replace") if bodies and isinstance(bodies[0], bytes) else ""
    lines = [line for line in text.split(OPENING)[0].splitlines() if not line.startswith(">")]
    names = ("To", "Cc", "Delivered-To", "X-Original-To", "Envelope-To")
    to = getaddresses([str(value) for name in names for value in mail.get_all(name, [])])
    automatic = envelope_sender == "" or mail.get("Auto-Submitted", "no") != "no"
    parents = f"{mail.get('References', '')} {mail.get('In-Reply-To', '')}".split()
    return Incoming(
        kind="auto-reply" if automatic else "human",
        typed="\n".join(lines).strip(),
        sender=getaddresses([str(mail.get("From", "")) or "<>"])[0][1].lower(),
        subject=str(mail.get("Subject", "")),
        message_id=str(mail.get("Message-ID", "")).strip(),
        date=str(mail.get("Date", "")),
        recipients=tuple(address.lower() for _, address in to),
        references=tuple(dict.fromkeys(reversed(parents))),
        report=None,
    )
