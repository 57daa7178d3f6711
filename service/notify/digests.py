"""One mail a day for all the tables at which a player has asked for a digest."""

import logging

from sqlmodel import and_, col, or_, select, update

from service import clock
from service.notify.outbox_rows import new_message_id
from service.notify.overview import overview, seats_of
from service.notify.queue import MAX_NEWS, MAX_NEWS_CHARACTERS, Notice, queue
from service.rendering import render
from service.site import Site
from service.store.errors import is_outage
from service.store.models import Player, Seat, Table, TableStatus
from service.tables.events import NewsReader, newest_within
from service.tables.schedule import next_digest
from service.tables.tokens import seat_link

_WORTH_A_LOOK = and_(
    Seat.notify == "digest",
    or_(Table.status == TableStatus.PLAYING, col(Seat.mailed_event) < Table.last_event),
    Table.status != TableStatus.HALTED,
)

log = logging.getLogger(__name__)


def queue_digests(site: Site) -> None:
    with site.database.reading() as session:
        players = session.exec(select(Player).where(col(Player.digest_at) <= clock.now())).all()
    for player in players:
        try:
            _queue_digest(site, player)
        except Exception as error:
            if is_outage(error):
                raise
            log.exception("The digest of player %s can't be made", player.id)


def _queue_digest(site: Site, player: Player) -> None:
    # It is written from one snapshot, since no table is locked meanwhile.
    with site.database.reading() as session:
        seats = seats_of(session, player, _WORTH_A_LOOK)
        message_id = new_message_id(site.settings)
        summaries = overview(site, session, seats, examples=True, message_id=message_id)
        reader = NewsReader(session, MAX_NEWS)
        for summary in summaries:
            seat = summary.seat
            news = reader.between(seat, seat.mailed_event, summary.table.last_event)
            summary.news = newest_within(news, MAX_NEWS_CHARACTERS // len(summaries))
            summary.left_out = len(news) - len(summary.news)
        notice = None
        if any(
            summary.news or summary.left_out or summary.waits_on_player for summary in summaries
        ):
            notice = Notice(
                subject="Your Turnpost digest",
                text=render("mail/overview.txt", tables=summaries, digest=True),
                unsubscribe=seat_link(site, session, summaries[0].seat, "unsubscribe"),
            )
    zone = player.zone or next((seat.zone for seat, _ in seats if seat.zone), None)
    unchanged = (col(Player.id) == player.id, col(Player.digest_at) == player.digest_at)
    with site.database.writing() as session:
        claim = update(Player).where(*unchanged).values(digest_at=next_digest(zone, clock.now()))
        # Of several workers, only one finds the time unchanged.
        if not session.exec(claim).rowcount:
            return
        if notice:
            queue(site.settings, session, "digest", player.email, notice).message_id = message_id
        for seat, table in seats:
            behind = (col(Seat.id) == seat.id, col(Seat.mailed_event) < table.last_event)
            session.exec(update(Seat).where(*behind).values(mailed_event=table.last_event))
