"""A reply from an address that is not the player's waits until the player accepts it.

Whoever sent it has the seat's link and reply address, and can forge a From line. So accepting
takes something found only in the question that we mailed: its own link, or its Message-ID.
"""

from contextlib import suppress

from sqlmodel import Session

from service import clock
from service.commands.forum_mail import COURTESIES
from service.engine.words import Line
from service.inbox.submit import MAX_TYPED, Revoked, find_sent, fingerprint, submit
from service.inputs.addresses import parse_address
from service.mail.inbound.routing import our_mail
from service.mail.reading import Incoming
from service.settings import Settings
from service.site import Site
from service.store.fast.bulk_writes import insert_if_new
from service.store.models import Address, Inbox, Player, Seat
from service.tables.tokens import open_link

_YES = ("yes", "accept", "confirm")
_WITH_YES = {*_YES, "please", "thanks", "it", "that", "this", "was", "is", "me", "i", "sent", "its"}
_LONGEST_COURTESY = 1000


def held_for_link(settings: Settings, session: Session, token: str) -> tuple[Inbox, str] | None:
    """The row, and its seat's nonce."""
    inbox_id, nonce = open_link(settings, "held", token) or (0, "")
    row = session.get(Inbox, inbox_id)
    return (row, nonce) if row and session.get_one(Seat, row.seat_id).nonce == nonce else None


def is_accepted(session: Session, held: Inbox) -> bool:
    return find_sent(session, held.seat_id, fingerprint("accepted", held.id)) is not None


def accept(site: Site, inbox_id: int, nonce: str) -> None:
    """Add the sender's address, and send the mail down the road again as the player's own.

    Raises Revoked unless `nonce`, from the question that was mailed, is still the seat's.
    """
    with site.database.writing() as session:
        held = session.get_one(Inbox, inbox_id)
        seat = session.get_one(Seat, held.seat_id, with_for_update={"read": True})
        if seat.nonce != nonce:
            raise Revoked
        player = session.get_one(Player, seat.player_id)
        with suppress(ValueError):
            # An address that is already another player's stays theirs.
            insert_if_new(
                session, Address(email=parse_address(held.sender or ""), player_id=player.id)
            )
    again = Inbox(
        **held.model_dump(include={"table_id", "seat_id", "via", "text", "key", "mark", "fault"}),
        nonce=nonce,
        fingerprint=fingerprint("accepted", held.id),
        received_at=clock.now(),
        sender=player.email if held.is_mail else None,
        errand=None if held.is_mail else "confirmed",
    )
    submit(site, again)


def _is_yes(line: str) -> bool:
    doubtful = "?" in line or line.startswith(">") or len(line) > _LONGEST_COURTESY
    words = set() if doubtful else set(Line(line).words)
    return words <= _WITH_YES and not words.isdisjoint(_YES)


def says_yes(mail: Incoming) -> bool:
    return any(map(_is_yes, mail.typed[:1000].splitlines()))


def without_yes(text: str) -> str:
    """The rest of a reply that has accepted. Left in, its "yes" could be taken for a vote."""
    if len(text) > MAX_TYPED:
        # It will be refused whole.
        return text
    return "\n".join("" if _is_yes(line) else line for line in text.split("\n")).strip("\n")


def says_more(mail: Incoming, seat: Seat) -> bool:
    """Whether it holds anything but a yes, greetings and its sender's name."""
    rest = without_yes(mail.typed)
    polite = {*_WITH_YES, *COURTESIES, *Line(seat.name).words}
    return len(rest) > _LONGEST_COURTESY or not polite.issuperset(Line(rest).words)


def accept_by_reply(site: Site, mail: Incoming) -> bool:
    """Returns whether the mail was the player's "yes" to our question."""
    if not says_yes(mail):
        return False
    with site.database.reading() as session:
        question = our_mail(session, mail.references[:1])
        if not question or question.kind != "held" or question.recipient != mail.sender:
            return False
    assert question.inbox_id
    try:
        accept(site, question.inbox_id, question.nonce or "")
    except Revoked:
        return False
    return True
