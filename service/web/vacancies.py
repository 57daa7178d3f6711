"""A moderator's page for naming the substitute for a seat that a bot minds."""

from flask import Blueprint, abort, request

from service.rendering import render
from service.store.models import Table
from service.tables.loading import load_match
from service.tables.submit import outcome_of, submit_for
from service.web.context import current_site, linked_seat
from service.web.seats import PATIENCE

blueprint = Blueprint("vacancies", __name__)


@blueprint.route("/vacancy/<token>", methods=["GET", "POST"])
def vacancy(token: str) -> str:
    site = current_site()
    with site.database.reading() as session:
        seat = linked_seat(session, token, "vacancy")
        match = load_match(session, session.get_one(Table, seat.table_id))
    if not match.is_bot(seat.name) or not match.may_be_reseated(seat.name):
        abort(410, "That seat is no longer open.")
    address, reason = request.form.get("address", ""), None
    if address:
        outcome = outcome_of(
            site, submit_for(site, seat, f"substitute {address}", "moderator").id, PATIENCE
        )
        reason = outcome.steps[0].reason if outcome else None
    return render("web/vacancy.html", seat=seat, address=address, reason=reason)
