"""Ask for a rematch. The old seat's link opens no new seat, whose own link goes by mail."""

from flask import Blueprint, abort, request
from sqlmodel import Session

from service.engine import Refusal
from service.lobby import plans
from service.lobby.rematches import mail_link, rematch_plan
from service.rendering import render
from service.store.models import Player, Seat, Standing, Table, TableStatus
from service.web.context import current_site, linked_seat

blueprint = Blueprint("rematches", __name__)


def rematch_to_show(session: Session, table: Table) -> Table | None:
    return plans.rematch_of(session, table.id) if table.status == TableStatus.FINISHED else None


@blueprint.post("/s/<token>/rematch")
def ask(token: str) -> str:
    site = current_site()
    with site.database.reading() as session:
        seat = linked_seat(session, token)
        table = session.get_one(Table, seat.table_id)
        is_a_player = seat.standing == Standing.SEATED and seat.player_id
        if table.status != TableStatus.FINISHED or not is_a_player:
            abort(403, "Only a player of a finished game can ask for a rematch.")
        plan, player = rematch_plan(session, table, seat), session.get_one(Player, seat.player_id)
    if request.form.get("do") == "mail":
        return _page(token, mail_link(site, table.id, player), "Your link is on its way by mail.")
    if not (rematch := _rematch_of(seat)):
        try:
            table_id = plans.organise(site, player.email, plan)
        except Refusal:
            # Another player may have been a moment quicker.
            if not (rematch := _rematch_of(seat)):
                raise
        else:
            waiting = (
                "The others are being invited, and the deal comes by mail once they accept. You "
                "organise this table, so on its page you can remind them, start without them or "
                "call it off."
            )
            return _page(token, table_id, waiting if plan.guests else "The deal comes by mail.")
    return _page(token, rematch.id, "It has been set up already.")


def _rematch_of(seat: Seat) -> Table | None:
    with current_site().database.reading() as session:
        return plans.rematch_of(session, seat.table_id)


def _page(token: str, table_id: str, text: str) -> str:
    return render("web/rematch.html", token=token, table_id=table_id, text=text)
