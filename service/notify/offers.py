"""Mail about the offer of a seat: the invitation, and how it has ended."""

from typing import Any

from sqlmodel import Session, col, func, select, update

from service import clock
from service.audit.replay import Timing
from service.engine import EVERYONE
from service.games import find_game
from service.notify.queue import Notice, mail_moderator, mail_seat
from service.notify.summaries import summary_of
from service.rendering import render
from service.site import Site
from service.store.models import (
    LogEntry,
    OfferState,
    Outbox,
    OutboxStatus,
    Seat,
    Table,
    Via,
)
from service.tables.founding import rules_path
from service.tables.loading import lock_table, seats_at
from service.tables.moderators import title_of
from service.tables.offers import INVITATION, Offer, ended_unannounced, offer_to
from service.tables.tokens import seat_link

_AT_ONCE = 100
_FOR_A_MODERATOR = {
    OfferState.ACCEPTED: "has accepted, and now plays the seat",
    OfferState.DECLINED: "has declined",
    OfferState.WITHDRAWN: "is no longer asked, since the seat has been settled in another way",
    OfferState.UNDELIVERED: "could not be reached by mail",
    OfferState.EXPIRED: "has not answered in time",
}


def particulars(session: Session, offer: Offer) -> dict[str, Any]:
    """What someone who is asked may know. They may refuse, so no alias is named to them."""
    table = session.get_one(Table, offer.seat.table_id)
    game, entries = find_game(table.game, table.version), LogEntry.table_id == table.id
    deal = select(LogEntry.at).where(entries, LogEntry.via == Via.HOST, LogEntry.move == "start")
    # Even the number of private moves may be a secret.
    moves = select(func.count()).where(
        entries, col(LogEntry.key).is_not(None), LogEntry.readers == EVERYONE
    )
    names = [] if table.anonymous else seats_at(session, table)
    return {
        "table": table,
        "game": game,
        "summary": summary_of(game),
        "timing": Timing.model_validate_json(table.timing),
        "rules": rules_path(game, table),
        "giver": None if (by_id := offer.row.moderator_id) else offer.seat.own_name,
        "office": title_of(session.get_one(Seat, by_id)) if by_id else None,
        "seat_name": None if table.anonymous else offer.seat.name,
        "others": [name for name in names if name != offer.seat.name],
        "began": session.exec(deal.order_by(col(LogEntry.seq)).limit(1)).one(),
        "moves": session.exec(moves).one(),
        "expires": clock.stamp(offer.row.expires_at),
        "zone": session.get_one(Seat, offer.row.guest_id).zone or "UTC",
    }


def send_invitation(site: Site, session: Session, guest: Seat, by: str | None) -> None:
    """`by` is the address of whoever asks, if that may be told."""
    facts = particulars(session, offer_to(session, guest.id))
    link = seat_link(site, session, guest)
    notice = Notice(
        subject=f"Will you take over a seat? {facts['game'].title}, table {guest.table_id}",
        text=render("mail/offer.txt", **facts, by=by, link=link, base=site.base_url(session)),
        button=("Accept or decline", link),
        replies=["accept", "decline"],
        unsubscribe=seat_link(site, session, guest, "unsubscribe"),
    )
    mail_seat(site, session, INVITATION, guest, notice)


def close_offer(
    site: Site, session: Session, offer: Offer, state: OfferState, *, by: Seat | None = None
) -> None:
    """Whoever made it is told, unless it is closed `by` them. The table must be locked."""
    row, seat = offer.row, offer.seat
    if row.state != OfferState.OPEN:
        return
    row.state = state
    unsent = update(Outbox).where(
        col(Outbox.notice_seat_id) == row.guest_id, col(Outbox.status) == OutboxStatus.QUEUED
    )
    session.exec(unsent.values(status=OutboxStatus.VOID, due=None))
    if by and by.id == (row.moderator_id or seat.id):
        return
    if row.moderator_id and state in _FOR_A_MODERATOR:
        text = f"{row.address or 'The person whom you asked'} {_FOR_A_MODERATOR[state]}."
        notice = Notice(subject=f"Table {seat.table_id}: the seat of {seat.name}", text=text)
        mail_moderator(site, session, session.get_one(Seat, row.moderator_id), notice)
    elif ending := offer._replace(state=state).ending:
        link = seat_link(site, session, seat)
        notice = Notice(
            subject=f"Table {seat.table_id}: the seat is still yours",
            text=f"{ending} The seat is still yours, and so are its deadlines. You can ask "
            f"someone again, on your page:\n{link}",
            button=("Open your page", link),
        )
        mail_seat(site, session, "update", seat, notice)


def close_ended_offers(site: Site) -> bool:
    """Those that have run out, bounced or lapsed. Returns whether there may be more."""
    with site.database.reading() as session:
        ended = [(o.seat.table_id, o.row.guest_id) for o in ended_unannounced(session, _AT_ONCE)]
    for table_id, guest_id in ended:
        with site.database.writing() as session:
            lock_table(session, table_id)
            if not (offer := offer_to(session, guest_id)).is_open:
                close_offer(site, session, offer, offer.state)
    return len(ended) == _AT_ONCE
