"""Every way in ends here: SMTP, IMAP, standard input, webhooks and the local mailbox."""

import re
import threading
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Literal

from service import clock
from service.inbox.submit import fingerprint
from service.inputs.addresses import canonical
from service.inputs.files import MEGABYTE
from service.inputs.plain_text import plain_text
from service.mail import loop_test
from service.mail.inbound import bounces, mistyped, new_tables, site_mail, unknown_senders
from service.mail.inbound.arrival import Arrival, destinations, with_verdict
from service.mail.inbound.confirmations import confirmed_question, says_more, without_yes
from service.mail.inbound.fresh_mail import FreshMail, game_at, identity_of
from service.mail.inbound.lists import posts as list_posts
from service.mail.inbound.lists.routing import lists_behind
from service.mail.inbound.resend_links import tell_of_refusal
from service.mail.inbound.routing import is_for_the_site
from service.mail.inbound.storing import id_or_hash, id_to_answer, store, store_list_post, text_for
from service.mail.reading import MAX_BYTES, Incoming, Unreadable, read
from service.site import Site
from service.store.models import Outbox

_HEAD = 256 * 1024
# Reading takes several times a mail's size, so large mails take turns.
_LARGE, _READING = 4 * MEGABYTE, threading.Lock()

# "answered" is for a mail that reaches no seat, and is the site's own to answer.
ReceiveResult = Literal["taken", "answered", "ignored"]
# For a mailbox that a person uses too: whether a mail is theirs, and not ours.
IsPersonal = Callable[[Incoming], bool]


class Undeliverable(Exception):
    """The mail names no seat, and is from no player."""

    def __init__(self, *, to_bare_address: bool, advice: str = "") -> None:
        super().__init__(f"This mail names no seat. Reply to one of your game's mails.{advice}")
        self.to_bare_address = to_bare_address


def receive(
    site: Site,
    raw: bytes,
    recipients: Sequence[str],
    sender: str | None = None,
    is_personal: IsPersonal | None = None,
) -> ReceiveResult:
    """On return the mail is on disk, or needs no keeping.

    `recipients` and `sender` are the envelope's, where known. Raises Unreadable or Undeliverable.
    """
    return take(site, Arrival(raw, recipients, clock.now()), sender, is_personal)


def take(
    site: Site, arrival: Arrival, sender: str | None, is_personal: IsPersonal | None = None
) -> ReceiveResult:
    raw = arrival.raw
    if not _LARGE < len(raw) <= MAX_BYTES:
        mail = _read_mail(raw, sender)
        return _route(site, mail, with_verdict(site, mail, arrival), is_personal)
    # Only its text could show that a mail with a doubtful header is a person's.
    head = replace(_read_mail(_head_of(raw), sender), kind="human")
    arrival = with_verdict(site, head, arrival)
    with _READING:
        return _route(site, _read_mail(raw, sender), arrival, is_personal)


def receive_unrefusable(
    site: Site,
    raw: bytes,
    recipients: Sequence[str],
    sender: str | None = None,
    is_personal: IsPersonal | None = None,
) -> ReceiveResult:
    """For a mail that someone else has accepted for us, so that its sender can't be refused.

    A player whose mail is past a limit is told so by mail. A stranger is told nothing.
    """
    try:
        try:
            return receive(site, raw, recipients, sender, is_personal)
        except Unreadable as error:
            arrival = Arrival(_head_of(raw), recipients, clock.now(), fault=str(error))
            return _route(site, _read_mail(arrival.raw, sender), arrival, is_personal)
    except (Unreadable, Undeliverable):
        return "ignored"


def _head_of(raw: bytes) -> bytes:
    return re.split(rb"\r?\n\r?\n", raw[:_HEAD], maxsplit=1)[0] + b"\r\n\r\n"


def _read_mail(raw: bytes, envelope_sender: str | None) -> Incoming:
    mail = read(raw, envelope_sender=envelope_sender)
    return replace(mail, sender=canonical(plain_text(mail.sender[:320])))


def _route(
    site: Site, mail: Incoming, arrival: Arrival, is_personal: IsPersonal | None
) -> ReceiveResult:
    everyone = list(map(canonical, [*arrival.recipients, *mail.recipients]))
    if loop_test.arrived(site, everyone, mail):
        return "taken"
    if lists := lists_behind(site, mail, arrival.recipients):
        # It is never refused, whatever it is, since a list drops an address that bounces.
        for followed in lists:
            for post in list_posts.take(site, followed, mail, arrival):
                store_list_post(site, post, arrival)
        return "taken"
    if mail.kind != "human":
        # Never a move, and never answered: answering a machine is how mail loops start.
        return "taken" if bounces.note(site, mail, arrival.raw, arrival.recipients) else "ignored"
    if is_personal and is_personal(mail):
        return "ignored"
    return _route_to_seats(site, mail, arrival, everyone)


def _route_to_seats(
    site: Site, mail: Incoming, arrival: Arrival, everyone: Sequence[str]
) -> ReceiveResult:
    raw, recipients, now, verdict, fault, batched = arrival
    question = confirmed_question(site, mail, recipients)
    with site.database.reading(snapshot=False) as session:
        found, tables = destinations(site.settings, session, arrival, mail)
        fresh_mail = FreshMail(site.settings, raw, mail, verdict, now, everyone)
        fresh = fresh_mail.admit(session, tables, fault)
        found += fresh.seats
        if not (found or fresh.is_repeat):
            fresh.refusals |= mistyped.corrections(site.settings, session, mail.sender, everyone)
        mail = replace(mail, left_out=f"{mail.left_out} {fresh.remark}".strip())
        games = [batched.game] if batched else [game_at(session, one.seat) for one in found]
    texts = [text_for(mail, named.seat, game) for named, game in zip(found, games, strict=True)]
    if question and question.kind == "held" and unknown_senders.accept_by_reply(site, question):
        if not any(says_more(mail, named.seat) for named in found):
            return "taken"
        # With no quotes, a post is made from the text alone.
        texts, mail = list(map(without_yes, texts)), replace(mail, quotes={})
    identity = id_or_hash(mail, raw)
    for_the_site = is_for_the_site(site.settings, everyone)
    has_a_seat = found or fresh.is_repeat
    if not has_a_seat and for_the_site and _is_about_a_new_table(site, mail, question, identity):
        return "taken"
    seats = zip(found, games, texts, strict=True)
    taken = store(site, mail, arrival, seats, fresh.doubts) or fresh.is_repeat
    sender, message_id = mail.sender, id_to_answer(mail)
    if fresh.refusals:
        tell_of_refusal(site, sender, identity_of(raw, mail), message_id, fresh.refusals, verdict)
    if taken or fresh.refusals:
        return "taken" if taken else "answered"
    if for_the_site and site_mail.take(site, mail, arrival, identity):
        return "answered"
    addressed = map(canonical, recipients or mail.recipients)
    is_bare = site.settings.address in addressed
    raise Undeliverable(to_bare_address=is_bare, advice=site_mail.advice(site) if is_bare else "")


def _is_about_a_new_table(
    site: Site, mail: Incoming, question: Outbox | None, identity: str
) -> bool:
    """If so, it has been dealt with. No table exists yet, so it has no inbox to go to."""
    once = fingerprint(identity)
    confirming = question and question.kind == "confirm"
    if question and confirming and new_tables.confirm_by_reply(site, question, once):
        return True
    return new_tables.handle_request(site, mail, once)
