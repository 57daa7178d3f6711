"""Turns the raw bytes of an inbound mail into what its sender typed."""

from . import headers, mime, reports
from .automatic import classify
from .body import typed_text
from .incoming import Incoming, Kind, Report, Unreadable
from .limits import MAX_BYTES
from .markers import CLOSING, OPENING

__all__ = ["CLOSING", "MAX_BYTES", "OPENING", "Incoming", "Report", "Unreadable", "read"]


def read(raw: bytes, *, envelope_sender: str | None = None) -> Incoming:
    """Read any bytes as a mail, or raise Unreadable if they are past a limit.

    An `envelope_sender` of "" is a null return path. With None, the Return-Path header is used.
    """
    mail = mime.parse(raw)
    kind = classify(mail, envelope_sender)
    typed, quotes = typed_text(mail) if kind == "human" else ("", {})
    return Incoming(
        kind=kind,
        typed=typed,
        quotes=quotes,
        sender=headers.sender(mail),
        subject=headers.subject(mail),
        message_id=headers.message_id(mail),
        date=headers.one_line(mail.header("date")),
        recipients=headers.recipients(mail),
        references=headers.references(mail),
        report=_report(mail, kind),
    )


def _report(mail: mime.Part, kind: Kind) -> Report | None:
    if kind == "bounce":
        return reports.bounce(mail)
    if kind == "complaint":
        return reports.complaint(mail)
    return None
