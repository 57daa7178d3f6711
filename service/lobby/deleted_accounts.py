"""Free the seats that deleted accounts had in a lobby, and find it an organiser."""

from sqlmodel import Session

from service.lobby.calling_off import call_off
from service.lobby.gathering import Gathering
from service.lobby.plans import may_organise
from service.lobby.seating import leave
from service.notify.invitations import roles_at
from service.notify.lobby_news import tell_guests, tell_organiser
from service.site import Site
from service.store.models import Player, Seat, Standing, Table, TableStatus
from service.tables.aliases import ERASED
from service.tables.held_names import set_aside
from service.tables.loading import replay_to


def clear_deleted_accounts(
    site: Site, session: Session, table: Table, *, moderator_gone: bool = False
) -> None:
    """For a locked table. It deals nothing, since nobody who is left has asked for that."""
    table.resume_at = None
    if table.status != TableStatus.LOBBY:
        return
    gone, roles = _abandoned(session, table), roles_at(table)
    expected = [seat.name for seat in gone if seat.expected]
    for seat in gone:
        leave(session, table, seat, Standing.REMOVED)
        if table.anonymous:
            # No log has the name, so nothing needs it.
            seat.name = ERASED
            set_aside(session, seat)
    lobby = Gathering.at(session, table)
    others = ["A moderator has deleted their account, and no longer moderates."] * moderator_gone
    headline = "a seat is free" if expected else "a moderator has left"
    if table.organiser_id is None:
        if not (heir := _heir(site, session, lobby)):
            news = "The organiser has deleted their account, so the table is called off."
            call_off(site, session, table, news)
            return
        table.organiser_id, headline = heir.player_id, "you organise it now"
        for seat in lobby.seats:
            # The guests gave their addresses to someone else.
            seat.invited_as = None
        who = "another guest" if table.anonymous else heir.name
        others.append(f"The organiser has deleted their account, so the table passes to {who}.")
    if not (expected or others):
        return
    told = lobby.standing(Standing.MODERATOR, Standing.SEATED)
    news = [*(_left(name, roles, hidden=table.anonymous) for name in expected), *others]
    tell_guests(site, session, table, told, " ".join(news))
    if headline == "you organise it now":
        news[-1] = "The organiser has deleted their account, so you organise the table now."
    tell_organiser(site, session, table, headline, " ".join([*news, lobby.outlook()]))


def _left(name: str, roles: dict[str, str], *, hidden: bool) -> str:
    who = f"{name}, the {roles[name]}," if name in roles else "A player" if hidden else name
    return f"{who} has deleted their account, and has left the table."


def _abandoned(session: Session, table: Table) -> list[Seat]:
    """A bot's seat has no player either. The log tells them apart, or else the waiting phrase."""
    people = {one.seat for one in replay_to(session, table, table.last_seq).joined if not one.bot}
    return [
        seat
        for seat in Gathering.at(session, table).seats
        if not seat.player_id
        and seat.standing not in (Standing.MODERATOR, Standing.RETIRED, Standing.REMOVED)
        and (seat.standing != Standing.SEATED or seat.name in people or seat.phrase is not None)
    ]


def _heir(site: Site, session: Session, lobby: Gathering) -> Seat | None:
    """The first guest with a seat, and if possible one whom the operator lets create tables."""

    def is_barred(seat: Seat) -> bool:
        return not may_organise(site.settings, session.get_one(Player, seat.player_id).email)

    people = [seat for seat in lobby.standing(Standing.SEATED) if seat.player_id]
    return min(people, key=is_barred, default=None)
