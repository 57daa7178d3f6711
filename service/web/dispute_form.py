"""The page that a Dispute button opens. Its form posts to the seat's link like any other."""

from flask import Blueprint, abort

from service import clock
from service.commands.table.disputes import TOO_LATE
from service.games import find_game
from service.rendering import render
from service.store.models import Standing, Table
from service.tables.position import zone_of
from service.tables.restores import once_for
from service.tables.results import takes_disputes
from service.tables.seen_entries import seen_entry
from service.web.context import current_site, linked_seat

blueprint = Blueprint("dispute_form", __name__)


@blueprint.get("/s/<token>/dispute/<int(max=2000000000):seq>")
@blueprint.get("/s/<token>/dispute/result")
def show(token: str, seq: int | None = None) -> str:
    with current_site().database.reading() as session:
        seat = linked_seat(session, token)
        table = session.get_one(Table, seat.table_id)
        if seat.standing != Standing.SEATED or not table.has_started or table.is_practice:
            abort(403, "Only a table's players can dispute, and not in a practice game.")
        seen = seen_entry(session, table, seat, (table.closed_seq or 0) if seq is None else seq)
        if not seen:
            abort(404, "There is no such entry, or it is sealed.")
        is_public = bool(seen_entry(session, table, None, seen.seq))
    return render(
        "web/dispute.html",
        page=f"/s/{token}",
        table=table,
        game=find_game(table.game, table.version),
        zone=zone_of(table, seat),
        seen=seen,
        is_public=is_public,
        fault=None if takes_disputes(table, clock.now()) else TOO_LATE,
        once=once_for(table),
    )
