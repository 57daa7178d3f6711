"""A reply from an address that is not the player's waits until the player accepts it.

Whoever sent it has the seat's link and reply address, and can forge a From line. So accepting
takes something found only in the question that we mailed: its own link, or its key.
"""

from contextlib import suppress

from sqlmodel import Session

from service import clock
from service.inbox.channel import channel_of
from service.inbox.submit import Revoked, find_sent, fingerprint, submit_again
from service.inputs.addresses import parse_address
from service.settings import Settings
from service.site import Site
from service.store.fast.bulk_writes import insert_if_new
from service.store.models import Address, Inbox, InboxStatus, Outbox, Player, Seat
from service.store.rate_limits import forget
from service.tables.tokens import open_link


def held_for_link(settings: Settings, session: Session, token: str) -> tuple[Inbox, str] | None:
    """The row, and its seat's nonce."""
    inbox_id, nonce = open_link(settings, "held", token) or (0, "")
    # After a restore, the id may be that of a row which was never held.
    if not (row := session.get(Inbox, inbox_id)) or row.status != InboxStatus.HELD:
        return None
    return (row, nonce) if session.get_one(Seat, row.seat_id).nonce == nonce else None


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
        # A person has answered, so the questions so far were no mail loop.
        forget(session, [f"held:{seat.id}", f"held:{held.sender}"])
        with suppress(ValueError):
            # An address that is already another player's stays theirs.
            insert_if_new(
                session, Address(email=parse_address(held.sender or ""), player_id=player.id)
            )
    from_a_stranger = channel_of(held).names_sender
    again = Inbox(
        **held.model_dump(include={"subject", "refs", "forum", "written", "from_list", "source"}),
        **held.model_dump(include={"table_id", "seat_id", "via", "text", "key", "mark", "fault"}),
        **held.model_dump(
            include={"suggestion", "written_at", "left_out", "message_id", "sender_name"}
        ),
        nonce=nonce,
        fingerprint=fingerprint("accepted", held.id),
        received_at=clock.now(),
        sender=player.email if from_a_stranger else None,
        errand=None if from_a_stranger else "confirmed",
    )
    submit_again(site, again, held)


def accept_by_reply(site: Site, question: Outbox) -> bool:
    """The player has said yes to this mail. Returns whether it still spoke for the seat."""
    assert question.inbox_id
    try:
        accept(site, question.inbox_id, question.nonce or "")
    except Revoked:
        return False
    return True
