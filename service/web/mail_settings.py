"""Pages about a player's mail: accept a held reply, unsubscribe, and start mail again."""

from flask import Blueprint, abort, redirect, request, url_for
from flask.typing import ResponseReturnValue
from sqlmodel import Session

from service.games import find_game
from service.mail import stopped_addresses
from service.mail.inbound import unknown_senders
from service.rendering import render
from service.store.models import Player, Seat, Table
from service.tables.outcome import echo
from service.tables.seats import owner_of
from service.tables.unconfirmed import wish_in
from service.web.context import BadLink, current_site, linked_seat

blueprint = Blueprint("addresses", __name__)


def _email(session: Session, seat: Seat) -> str:
    if seat.player_id is None:
        abort(404, "A bot gets no mail.")
    return session.get_one(Player, seat.player_id).email


@blueprint.route("/held/<token>", methods=["GET", "POST"])
def held(token: str) -> str:
    site = current_site()
    with site.database.reading() as session:
        if not (found := unknown_senders.held_for_link(site.settings, session, token)):
            raise BadLink
        row, nonce = found
        accepted = unknown_senders.is_accepted(session, row)
        table = session.get_one(Table, row.table_id)
    if request.method == "POST":
        unknown_senders.accept(site, row.id, nonce)
        accepted = True
    return render(
        "web/held.html",
        row=row,
        text=echo(row.text),
        wish=wish_in(row.text) if row.errand == "unconfirmed" else None,
        table=table,
        game=find_game(table.game, table.version),
        accepted=accepted,
    )


@blueprint.route("/unsubscribe/<token>", methods=["GET", "POST"])
def unsubscribe(token: str) -> str:
    """A mail provider's one-click POST has no cookie, and must get no redirect."""
    site = current_site()
    with site.database.reading() as session:
        email = _email(session, linked_seat(session, token, "unsubscribe"))
    if done := request.method == "POST":
        with site.database.writing() as session:
            stopped_addresses.stop(site, session, email, "unsubscribe")
            # The account may have been deleted meanwhile, and then nothing may keep its address.
            if not owner_of(session, email):
                raise BadLink
    return render("web/unsubscribe.html", done=done)


@blueprint.post("/s/<token>/mail")
def resume(token: str) -> ResponseReturnValue:
    with current_site().database.reading() as session:
        email = _email(session, linked_seat(session, token))
    stopped_addresses.resume(current_site(), email)
    return redirect(url_for("seats.show", token=token), 303)
