"""Every inbound mail ends here: find its seat, and store what was typed."""

import logging
import re
from collections.abc import Sequence

from sqlmodel import Session, col, select

from service import clock
from service.mail.reading import Incoming, read
from service.settings import Settings
from service.site import Site
from service.store.models import Inbox, Outbox, Seat
from service.tables.letters import Letter
from service.tables.submit import fingerprint, storable, submit
from service.tables.tokens import Addressee, addressee

_REPLY_PREFIXES = re.compile(r"^(?:\s*(?:re|aw|sv|r)\s*:)+", re.IGNORECASE)
# An encoded word ("=?") could smuggle a line break into the header of our answer.
_MESSAGE_ID = re.compile(r"<(?!.*=\?)[!-;=?-~]{1,250}>")

log = logging.getLogger(__name__)


class Undeliverable(Exception):
    """The mail names no seat. The message is for its sender."""


def is_ours(site: Site, recipient: str) -> bool:
    """The bare address counts too: bounces come to it, and so does mail that lost its token."""
    with site.database.reading() as session:
        known = addressee(site.settings, session, recipient)
    return bool(known) or recipient.lower() == site.settings.address


def receive(site: Site, raw: bytes, recipients: Sequence[str], sender: str | None = None) -> None:
    """On return the mail is on disk, or needs no keeping. Raises Unreadable or Undeliverable.

    `recipients` and `sender` are the envelope's.
    """
    mail = read(raw, envelope_sender=sender)
    if mail.kind != "human":
        # Answering a machine is how mail loops start.
        log.info("Dropped an automatic mail (%s)", mail.kind)
        return
    with site.database.reading() as session:
        found = _addressees(site.settings, session, recipients, mail)
    if not found:
        raise Undeliverable("This mail names no seat. Reply to one of your game's mails.")
    for seat, mark in found:
        text = mail.typed if mail.typed.strip() else _move_in_subject(mail, seat)
        identity = mail.message_id or raw.hex()
        row = Inbox(
            table_id=seat.table_id,
            seat_id=seat.id,
            fingerprint=fingerprint("mail", identity, mail.sender, text, mark),
            received_at=clock.now(),
            via="mail",
            text=text,
            mark=mark,
            sender=storable(mail.sender[:320]),
            # It goes back out in a header, so only a well-formed one is kept.
            message_id=mail.message_id if _MESSAGE_ID.fullmatch(mail.message_id) else None,
        )
        submit(site, row, raw)


def _addressees(
    settings: Settings, session: Session, envelope: Sequence[str], mail: Incoming
) -> list[Addressee]:
    for addresses in (envelope, mail.recipients[:20]):
        named = filter(None, (addressee(settings, session, address) for address in addresses))
        # Of two addresses for one seat, the later one answers more questions.
        if seats := {found.seat.id: found for found in sorted(named, key=lambda a: a.mark)}:
            return list(seats.values())
    # Some servers strip the plus part. The mail being answered names the seat just as well.
    for message_id in filter(_MESSAGE_ID.fullmatch, mail.references[:20]):
        ours = (Outbox.message_id == message_id, col(Outbox.seat_id).is_not(None))
        if answered := session.exec(select(Outbox).where(*ours)).first():
            seat = session.get_one(Seat, answered.seat_id)
            return [Addressee(seat, Letter.model_validate_json(answered.letter).mark)]
    return []


def _move_in_subject(mail: Incoming, seat: Seat) -> str:
    """What an empty mail says, unless its subject is still the one we wrote."""
    return "" if seat.table_id in mail.subject else _REPLY_PREFIXES.sub("", mail.subject).strip()
