"""Call a table off before its deal, and bring it back."""

from sqlmodel import Session

from service import clock
from service.lobby.gathering import Gathering
from service.notify.lobby_news import tell_guests
from service.site import Site
from service.store.models import Standing, Table, TableStatus
from service.tables.status import change_status


def call_off(site: Site, session: Session, table: Table, news: str) -> None:
    change_status(table, TableStatus.CANCELLED, clock.now())
    lobby = Gathering.at(session, table)
    # Not those who only asked through the join link, whose address may be a stranger's.
    told = lobby.standing(Standing.MODERATOR, Standing.INVITED, Standing.SEATED)
    tell_guests(site, session, table, told, news)


def bring_back(site: Site, session: Session, table: Table) -> None:
    """Everyone stands where they stood."""
    change_status(table, TableStatus.LOBBY, clock.now())
    lobby, news = Gathering.at(session, table), "The table that was called off is on again."
    awaited = lobby.standing(Standing.INVITED)
    seated = lobby.standing(Standing.SEATED)
    tell_guests(site, session, table, lobby.standing(Standing.MODERATOR), news)
    tell_guests(site, session, table, awaited, f'{news} You can reply "accept" or "decline".')
    still = 'You still have your seat. If you no longer want it, reply "withdraw".'
    tell_guests(site, session, table, seated, f"{news} {still}")
