"""The browsers that are signed in. The database lists them, so that each can be signed out."""

import secrets
from typing import NamedTuple

from sqlmodel import Session, col, delete, select

from service import clock
from service.engine import Refusal
from service.site import Site
from service.store.models import Player, SignIn
from service.tables.tokens import random_name

# Past this many, the oldest is signed out.
MOST = 50


class Ticket(NamedTuple):
    """What a browser's cookie holds. One from release 0.1.0 names no sign-in."""

    player_id: int
    nonce: str
    sign_in: str | None = None


def admit(session: Session, player: Player) -> Ticket:
    theirs = select(SignIn.id).where(SignIn.player_id == player.id).order_by(col(SignIn.at).desc())
    session.exec(delete(SignIn).where(col(SignIn.id).in_(theirs.offset(MOST - 1))))
    row = SignIn(id=secrets.token_hex(16), player_id=player.id, at=clock.now())
    session.add(row)
    player.signed_in_at = row.at
    return Ticket(player.id, player.nonce, row.id)


def holder_of(session: Session, ticket: Ticket) -> Player | None:
    player = session.get(Player, ticket.player_id)
    if not player or player.nonce != ticket.nonce:
        return None
    if ticket.sign_in and session.get(SignIn, ticket.sign_in) is None:
        return None
    return player


def sign_out(site: Site, ticket: Ticket) -> None:
    with site.database.writing() as session:
        if ticket.sign_in:
            session.exec(delete(SignIn).where(col(SignIn.id) == ticket.sign_in))
        elif player := holder_of(session, ticket):
            # Nothing tells this cookie from the player's others, so all of them must end.
            sign_out_everywhere(session, player)


def sign_out_everywhere(session: Session, player: Player) -> None:
    player.nonce = random_name()
    session.exec(delete(SignIn).where(col(SignIn.player_id) == player.id))


def lock_account(session: Session, signed_in: Player) -> Player:
    """The player as they are now. A request that was under way when they were signed out ends."""
    player = session.get(Player, signed_in.id, with_for_update=True, populate_existing=True)
    if not player or player.nonce != signed_in.nonce:
        raise Refusal("You have been signed out, so nothing was changed.")
    return player
