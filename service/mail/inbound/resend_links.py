"""Answer a player who writes to the bare address. It moves nothing, since From can be forged."""

from datetime import timedelta

from service.clock import Rate
from service.notify.overview import overview, seats_of
from service.notify.queue import Notice, queue
from service.rendering import render
from service.site import Site
from service.store.rate_limits import spend
from service.tables.seats import owner_of

_DAY = timedelta(days=1)
_A_DAY = Rate(5, _DAY)


def send_fresh_links(site: Site, sender: str, identity: str, message_id: str | None) -> bool:
    """Returns whether the sender is a player. `identity` is the same for two deliveries."""
    with site.database.writing() as session:
        if not (player := owner_of(session, sender)):
            return False
        is_new = spend(session, {f"links:{identity}": Rate(1, _DAY)})
        if not (is_new and site.allows(session, {f"links:{player.id}": _A_DAY})):
            return True
    # A player may have hundreds of tables, so no lock is held while they are read.
    with site.database.reading() as session:
        tables = overview(site, session, seats_of(session, player))
    with site.database.writing() as session:
        if player := owner_of(session, sender):
            text = render("mail/overview.txt", tables=tables, digest=False)
            notice = Notice(subject="Your Turnpost tables", text=text)
            queue(site.settings, session, "links", player.email, notice).in_reply_to = message_id
    return True
