"""Turn an outbox row into a mail."""

from email.utils import format_datetime

from sqlmodel import Session

from service.audit.chain import sign_receipt
from service.games import find_game
from service.mail import keys
from service.mail.dkim.signing import signed
from service.mail.outbound.attaching import LONGEST_TEXT, to_attach
from service.mail.outbound.bodies import Bodies, letter_parts, notice_parts
from service.mail.outbound.buttons import Links
from service.mail.outbound.mime import Headers, on_the_wire
from service.mail.outbound.posts import write_post
from service.mail.outbound.provider_headers import provider_headers
from service.mail.outbound.subjects import notice_subject, subject
from service.mail.outbound.turn_updates import TurnUpdate, UpdateWriter
from service.mail.reading.blame import ABOUT_ONE_MAIL
from service.mail.reading.markers import harmless
from service.notify.queue import Notice
from service.notify.subscribing import REQUEST
from service.settings import Settings
from service.site import Site
from service.store.fast.statements import read_only
from service.store.models import Outbox, Seat
from service.tables.tokens import (
    address_to_show,
    forum_addresses,
    reply_address,
    seat_link,
    signed_link,
    stamp_of,
)


def compose(site: Site, session: Session, row: Outbox, writer: UpdateWriter | None = None) -> bytes:
    """`writer` may be shared by a batch of rows."""
    if row.post:
        return _compose_post(site, session, row)
    message: Headers = {}
    message["From"] = f"Turnpost <{site.settings.address}>"
    message["To"] = row.recipient
    message["Date"] = format_datetime(row.queued_at)
    message["Message-ID"] = row.message_id
    root = row.table_id and f"<table.{row.table_id}@{site.settings.domain}>"
    if thread := list(filter(None, [root, row.in_reply_to])):
        message["In-Reply-To"] = thread[-1]
    message["References"] = " ".join([*thread, keys.reference_to(row)])
    message[keys.HEADER] = keys.key_of(row)
    # Sympa discards a post that has this header.
    if row.kind not in ("list", REQUEST):
        message["Auto-Submitted"] = "auto-replied" if row.in_reply_to else "auto-generated"
    message["X-Auto-Response-Suppress"] = "All"
    message |= provider_headers(site.settings, keys.key_of(row))
    if row.table_id:
        message["X-Turnpost-Table"] = row.table_id
    if row.seat_id:
        writer = writer or UpdateWriter(site, session, [row])
        letter, message["X-Turnpost-Kind"] = writer.write(row)
        newest_first = (file for event in reversed(letter.news) for file in event.files)
        files = to_attach(session, newest_first, row.seat_id) if _may_attach(row) else []
        bodies = _write_letter(site, session, row, letter, message)
        if files and len(bodies.text.encode()) > LONGEST_TEXT:
            files = []
    else:
        files, bodies = [], _write_notice(site, session, row, message)
    files += bodies.files
    return _signed(site.settings, on_the_wire(message, bodies.text, bodies.html, files))


def _compose_post(site: Site, session: Session, row: Outbox) -> bytes:
    headers, text, files = write_post(site, session, row, may_attach=_may_attach(row))
    headers |= {
        "To": row.recipient,
        "Message-ID": row.message_id,
        keys.HEADER: keys.key_of(row),
        "X-Auto-Response-Suppress": "All",
        "X-Turnpost-Table": row.table_id or "",
        **provider_headers(site.settings, keys.key_of(row)),
    }
    return _signed(site.settings, on_the_wire(headers, text, None, files))


def _may_attach(row: Outbox) -> bool:
    return row.fault not in ABOUT_ONE_MAIL


def _write_notice(site: Site, session: Session, row: Outbox, message: Headers) -> Bodies:
    notice = Notice.model_validate_json(harmless(row.letter))
    message["X-Turnpost-Kind"] = row.kind
    message["Subject"] = harmless(notice_subject(session, row, notice.subject))
    if notice.sender:
        message["From"], message["Subject"] = f"Turnpost <{notice.sender}>", notice.subject
        # On the list, the table's mail is not all one thread.
        del message["In-Reply-To"], message["References"]
        message |= (
            dict.fromkeys(("In-Reply-To", "References"), row.in_reply_to) if row.in_reply_to else {}
        )
    if reply_to := _own_address(site.settings, row) or notice.reply_to:
        message["Reply-To"] = f"Turnpost <{reply_to}>"
    if notice.unsubscribe:
        _offer_unsubscribing(message, notice.unsubscribe)
    if reply_to and row.about is not None:
        return notice_parts(notice, Links("", reply_to, ""), may_attach=_may_attach(row))
    if not notice.reply_to:
        return notice_parts(notice, may_attach=_may_attach(row))
    links = Links(
        seat_link(site, session, _as_queued(row)),
        notice.reply_to,
        row.table_id or "",
        stamp=stamp_of(row.message_id),
    )
    return notice_parts(notice, links, may_attach=_may_attach(row))


def _as_queued(row: Outbox) -> Seat:
    """Enough of its seat to make tokens, which open nothing if the seat has since changed hands."""
    seat = read_only(Seat, ())
    vars(seat).update(id=row.seat_id or row.notice_seat_id or 0, nonce=row.nonce or "")
    return seat


def _own_address(settings: Settings, row: Outbox) -> str | None:
    """A reply to one of these must show that its writer has read this very mail."""
    is_keyed = row.kind in ("held", "confirm") or row.about is not None
    return keys.address_of(settings, row) if is_keyed else None


def _offer_unsubscribing(message: Headers, link: str) -> None:
    message["List-Unsubscribe"] = f"<{link}>"
    message["List-Unsubscribe-Post"] = "List-Unsubscribe=One-Click"


def _signed(settings: Settings, raw: bytes) -> bytes:
    if not settings.dkim_key:
        return raw
    return signed(raw, settings.domain, settings.dkim_selector, settings.dkim_key)


def _write_letter(
    site: Site, session: Session, row: Outbox, letter: TurnUpdate, message: Headers
) -> Bodies:
    if (safe := harmless(dumped := letter.model_dump_json())) != dumped:
        letter = TurnUpdate.model_validate_json(safe)
    position = letter.position
    seat = _as_queued(row)
    # The table's id tells a reply's subject from a move that was typed there.
    about = f"{position.title}, table {position.table} ({position.seat})"
    about = f"{harmless(letter.headline)} - {about}" if letter.headline else about
    message["Subject"] = subject(about, position.table_title, owes_move=position.owes_move)
    reply_to = _own_address(site.settings, row) or reply_address(
        site.settings, seat, row.message_id, row.mark, row.suggestion
    )
    message["Reply-To"] = f"Turnpost <{reply_to}>"
    signature = sign_receipt(site.signing_key(session), position.table, position.receipt)
    _offer_unsubscribing(message, seat_link(site, session, seat, "unsubscribe"))
    held = row.inbox_id if row.kind == "held" else None
    accept_link = signed_link(site, session, "held", held, seat) if held else None
    fresh_to = address_to_show(site.settings, position.table)
    forums = forum_addresses(site.settings, position.table, find_game(position.game))
    links = Links(
        seat_link(site, session, seat),
        reply_to,
        position.table,
        fresh_to,
        forums,
        stamp_of(row.message_id),
    )
    return letter_parts(letter, links, signature, accept_link, may_attach=_may_attach(row))
