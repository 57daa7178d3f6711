"""Bring a matter to someone who can act on it."""

from sqlmodel import Session

from service.notify.queue import Notice, tell_moderators
from service.site import Site
from service.store.models import Table
from service.tables.loading import moderators_of


def ask_for_a_ruling(site: Site, session: Session, table: Table, notice: Notice) -> str:
    """Returns a sentence that tells the player who has been asked."""
    tell_moderators(site, session, table.id, notice)
    if moderators_of(session, table.id):
        return "It changes nothing until a moderator rules on it."
    return (
        "This table has no moderator, so nobody has been asked to rule on it. Only the site's "
        "operator can, and you would have to write to them yourself."
    )
