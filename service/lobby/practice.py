"""Deal a visitor a game against bots, within the caps, and delete it when it has had its time."""

from datetime import datetime, timedelta
from functools import cache

from sqlmodel import Session, col, delete, func, select

from service import clock
from service.audit.replay import Timing
from service.clock import Rate
from service.engine import Refusal
from service.engine.durations import describe_duration
from service.engine.game import AnyGame
from service.inputs.networks import network_of
from service.lobby.create import bots, deal, open_table, seat_at_once, take_seat
from service.settings import Settings
from service.site import Site
from service.store.dialects import lock_names
from service.store.models import Inbox, RawMail, Seat, Table
from service.store.rate_limits import left
from service.tables.practice import KEPT
from service.tables.seats import add_seat

_NAME = "guest"
# The second keeps one visitor from taking all of the site's room, an hour at a time.
_FROM_ONE_NETWORK = {
    "an hour": Rate(10, timedelta(hours=1)),
    "a day": Rate(30, timedelta(days=1)),
}


class TooMany(Exception):
    """This visitor has had their share."""


class NoRoom(Exception):
    """The site has as many practice games as it keeps."""


def is_offered(settings: Settings, game: AnyGame) -> bool:
    return bool(settings.practice_tables) and _suits_practice(game)


def _size(game: AnyGame) -> int:
    return game.usual_players or max(game.min_players, min(2, game.max_players))


@cache
def _suits_practice(game: AnyGame) -> bool:
    can = game.capabilities
    if can.needs_people or can.reads_prose or not can.gives_advice:
        return False
    try:
        game.settle_options([_NAME, *(bot.name for bot in bots(_size(game) - 1))], {})
    except Refusal:
        # It can't be played without an organiser's choices.
        return False
    return True


def start_practice(site: Site, game: AnyGame, address: str) -> Seat:
    """`address` is the visitor's IP address. Raises TooMany or NoRoom."""
    caps = {f"practice:{per}:{network_of(address)}": per for per in _FROM_ONE_NETWORK}
    # A flood of refusals must not queue for the lock that moves need.
    with site.database.reading() as session:
        _check_caps(site, session, caps)
    with site.database.writing() as session:
        lock_names(session, ["practice"])
        _check_caps(site, session, caps)
        site.allows(session, {name: _FROM_ONE_NETWORK[per] for name, per in caps.items()})
        timing, until = Timing(deadline="none"), clock.now() + KEPT
        table = open_table(
            site, session, game, timing, {}, (), messages="off", practice_until=until
        )
        seat = add_seat(session, table, _NAME, None)
        take_seat(session, table, seat, is_visitor=True)
        for bot in bots(_size(game) - 1):
            seat_at_once(session, table, bot)
        deal(site, session, table)
    return seat


def _check_caps(site: Site, session: Session, caps: dict[str, str]) -> None:
    for name, per in caps.items() if site.settings.rate_limits else ():
        if not left(session, name, rate := _FROM_ONE_NETWORK[per]):
            raise TooMany(
                f"One network may start {rate.most} practice games in {per}, and yours has. "
                "Go on with one that you have begun, or try again later."
            )
    until, now = col(Table.practice_until), clock.now()
    first: datetime
    alive, first = session.exec(select(func.count(), func.min(until)).where(until > now)).one()  # type: ignore[assignment]
    if alive >= site.settings.practice_tables:
        raise NoRoom(
            "This site has as many practice games as it has room for. "
            f"The next place comes free in {describe_duration(first - now)}."
        )


def delete_old_practice(site: Site) -> bool:
    """One table, so that moves can go on in between. Returns whether there was one."""
    old = select(Table.id).where(col(Table.practice_until) <= clock.now()).limit(1)
    with site.database.reading() as session:
        if not session.exec(old).first():
            return False
    with site.database.writing() as session:
        if table_id := session.exec(old.with_for_update(skip_locked=True)).first():
            _delete(session, table_id)
    return bool(table_id)


def _delete(session: Session, table_id: str) -> None:
    # The inbox is indexed by seat, and not by table.
    posted = col(Inbox.seat_id).in_(select(Seat.id).where(Seat.table_id == table_id))
    session.exec(delete(RawMail).where(col(RawMail.inbox_id).in_(select(Inbox.id).where(posted))))
    for rows in reversed(Table.metadata.sorted_tables):
        if "table_id" in rows.c:
            theirs = posted if rows.name == Inbox.__tablename__ else rows.c.table_id == table_id
            session.exec(delete(rows).where(theirs))
    session.exec(delete(Table).where(col(Table.id) == table_id))
