"""Answer a player who writes to the bare address. It moves nothing, since From can be forged."""

from datetime import timedelta

from service import broker
from service.clock import Rate
from service.mail.overview import overview, seats_of
from service.rendering import render
from service.site import Site
from service.store.models import Address, Player
from service.store.tallies import spend
from service.tables.letters import Notice, queue

_DAY = timedelta(days=1)
_A_DAY = Rate(5, _DAY)


def send_fresh_links(site: Site, sender: str, identity: str, message_id: str | None) -> bool:
    """Returns whether the sender is a player. `identity` is the same for two deliveries."""
    with site.database.writing() as session:
        address = session.get(Address, sender)
        if not address:
            return False
        is_new = spend(session, {f"links:{identity}": Rate(1, _DAY)})
        if is_new and site.allows(session, {f"links:{address.player_id}": _A_DAY}):
            player = session.get_one(Player, address.player_id)
            tables = overview(site, session, seats_of(session, player))
            text = render("mail/overview.txt", tables=tables, digest=False)
            notice = Notice(subject="Your Turnpost tables", text=text)
            queue(site.settings, session, "links", player.email, notice).in_reply_to = message_id
    site.bell.ring(broker.SEND)
    return True
