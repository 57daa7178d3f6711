"""Answer a player who writes to the bare address. It moves nothing, since From can be forged."""

from datetime import timedelta

from sqlmodel import Session, col, select

from service import broker
from service.clock import Rate
from service.rendering import render
from service.site import Site
from service.store.models import Address, Player, Seat, Table
from service.store.tallies import spend
from service.tables.letters import Notice, queue
from service.tables.loading import load_match
from service.tables.position import position, stored_dues
from service.tables.tokens import reply_address, seat_link

_DAY = timedelta(days=1)
_A_DAY = Rate(5, _DAY)
_MOST_TABLES = 50


def send_fresh_links(site: Site, sender: str, identity: str, message_id: str | None) -> bool:
    """Returns whether the sender is a player. `identity` is the same for two deliveries."""
    with site.database.writing() as session:
        address = session.get(Address, sender)
        if not address:
            return False
        caps = {f"links:{identity}": Rate(1, _DAY)}
        caps |= {f"links:{address.player_id}": _A_DAY} if site.settings.rate_limits else {}
        if spend(session, caps):
            player = session.get_one(Player, address.player_id)
            text = render("mail/links.txt", tables=_tables(site, session, player))
            notice = Notice(subject="Your Turnpost tables", text=text)
            queue(site.settings, session, "links", player.email, notice).in_reply_to = message_id
    site.bell.ring(broker.SEND)
    return True


def _tables(site: Site, session: Session, player: Player) -> list[dict[str, object]]:
    """Those that wait on the player come first."""
    live = (
        select(Seat, Table)
        .join(Table)
        .where(Seat.player_id == player.id, Table.status != "finished")
    )
    found = []
    for seat, table in session.exec(live.order_by(col(Seat.id).desc()).limit(_MOST_TABLES)).all():
        match = load_match(session, table)
        entry: dict[str, object] = {
            "position": position(table, match, stored_dues(session, table), seat),
            "link": seat_link(site, session, seat),
            "address": reply_address(site.settings, seat, match.times_asked(seat.name)),
        }
        found.append((seat.name not in match.awaited(), entry))
    return [entry for _, entry in sorted(found, key=lambda pair: pair[0])]
