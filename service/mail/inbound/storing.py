"""Turn a mail into an inbox row for each seat that it reaches."""

import hashlib
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress

from service.engine.game import AnyGame
from service.inbox.submit import MAX_TYPED, Revoked, fingerprint, submit
from service.inputs.files import TooLarge, as_uploads
from service.inputs.plain_text import plain_text
from service.mail.inbound import post_fields
from service.mail.inbound.arrival import Arrival
from service.mail.inbound.fresh_mail import game_at, identity_of, tables_named
from service.mail.inbound.lists.posts import ListPost
from service.mail.inbound.lists.routing import is_also_for_list
from service.mail.inbound.lost_mail import source_of_mail
from service.mail.inbound.routing import MESSAGE_ID, is_for_the_site
from service.mail.reading import Incoming
from service.mail.reading.banners import without_tag
from service.mail.reading.quoting.interleave import threaded
from service.settings import Settings
from service.site import Site
from service.store.models import Inbox, Seat, Via
from service.tables.posts.subjects import is_reply
from service.tables.tokens import Addressee, redact

_REPLY_PREFIXES = re.compile(r"^(?:\s*(?:re|aw|sv|r)\s*:)+", re.IGNORECASE)


def id_to_answer(mail: Incoming) -> str | None:
    """It goes back out in a header, so only a well-formed one is kept."""
    return mail.message_id if MESSAGE_ID.fullmatch(mail.message_id) else None


def id_or_hash(mail: Incoming, raw: bytes) -> str:
    return mail.message_id or hashlib.sha256(raw).hexdigest()


def store(
    site: Site,
    mail: Incoming,
    arrival: Arrival,
    texts: Iterable[tuple[Addressee, AnyGame | None, str]],
    doubts: Mapping[int, str],
) -> bool:
    """Returns whether any seat has taken it. A seat with `doubts` must confirm it first."""
    taken = False
    for named, game, text in texts:
        row = _row_for(site.settings, mail, arrival, named, game, text)
        if game and game.capabilities.reads_prose:
            row.doubt = doubts.get(named.seat.id)
        if not all(is_for_the_site(site.settings, [one]) for one in mail.recipients):
            with site.database.reading(snapshot=False) as session:
                # The list gives it to the members, and then to us again.
                row.from_list = is_also_for_list(session, row.table_id, row.forum, mail)
        with suppress(Revoked):
            _submit(site, row, named, mail, arrival)
            taken = True
    return taken


def _row_for(
    settings: Settings,
    mail: Incoming,
    arrival: Arrival,
    named: Addressee,
    game: AnyGame | None,
    text: str,
) -> Inbox:
    if mail.written_at and tables_named(settings, arrival.recipients, mail):
        # With its token taken off it could come again as a fresh mail, so it is known as one now.
        once = identity_of(arrival.raw, mail)
    else:
        files = [hashlib.sha256(content).hexdigest() for _, content in mail.files]
        identity = id_or_hash(mail, arrival.raw)
        once = fingerprint("mail", identity, mail.sender, text, named.mark, *files)
    row = _row(mail, arrival, named, text, once)
    if game and game.capabilities.reads_prose:
        post_fields.describe(row, mail)
        post_fields.choose_forum(settings, row, [*arrival.recipients, *mail.recipients])
    return row


def store_list_post(site: Site, post: ListPost, arrival: Arrival) -> None:
    mail = post.mail
    with site.database.reading(snapshot=False) as session:
        game = game_at(session, post.named.seat)
    # The subject of a post is its thread's, and never a move.
    text = text_for(mail, post.named.seat, game) if mail.typed.strip() else ""
    row = _row(mail, arrival._replace(verdict=post.verdict), post.named, text, post.identity)
    post_fields.describe(row, mail)
    row.from_list, row.forum, row.doubt = True, post.forum, post.doubt
    with suppress(Revoked):
        _submit(site, row, post.named, mail, arrival)


def _row(mail: Incoming, arrival: Arrival, named: Addressee, text: str, once: str) -> Inbox:
    row = Inbox(
        table_id=named.seat.table_id,
        seat_id=named.seat.id,
        fingerprint=once,
        received_at=arrival.at,
        written_at=min(mail.written_at, arrival.at) if mail.written_at else None,
        left_out=redact(mail.left_out) or None,
        via=Via.MAIL,
        text=text,
        mark=named.mark,
        suggestion=named.suggestion,
        sender=mail.sender,
        sender_name=plain_text(mail.sender_name[:100]) or None,
        message_id=id_to_answer(mail),
        fault=arrival.fault,
        nonce=named.seat.nonce,
    )
    if arrival.verdict:
        arrival.verdict.record(row)
    return row


def _submit(site: Site, row: Inbox, named: Addressee, mail: Incoming, arrival: Arrival) -> None:
    """If its files can't be kept, none of the mail is played, and the answer says why."""
    if arrival.batched and not mail.files:
        arrival.batched.to_store.append((row, mail.without_files))
        return
    with site.database.reading(snapshot=False) as session:
        row.source = source_of_mail(site.settings, session, named, mail)
    try:
        uploads = as_uploads((redact(name), content) for name, content in mail.files)
        submit(site, row, mail.without_files, uploads)
    except TooLarge as refusal:
        row.fault = f"Nothing in your mail was played, and its files were not kept. {refusal}"
        again = Inbox(**row.model_dump(exclude={"id"}))
        submit(site, again, mail.without_files)


def text_for(mail: Incoming, seat: Seat, game: AnyGame | None) -> str:
    is_forum = game and game.capabilities.reads_prose
    if not mail.typed.strip():
        # The subject of a reply to a post is someone else's words.
        is_own = not (is_forum and (mail.references or is_reply(without_tag(mail.subject))))
        return _move_in_subject(mail, seat) if is_own else ""
    if is_forum and mail.quotes:
        return threaded(mail, MAX_TYPED)
    return mail.exactly() if game and game.verbatim else mail.typed


def _move_in_subject(mail: Incoming, seat: Seat) -> str:
    """What an empty mail says, unless its subject is still the one we wrote."""
    return "" if seat.table_id in mail.subject else subject_as_text(mail)


def subject_as_text(mail: Incoming) -> str:
    return without_tag(_REPLY_PREFIXES.sub("", without_tag(mail.subject)).strip())
