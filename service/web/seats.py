"""A seat's link: its page and its JSON, and moves sent to it."""

import secrets
from collections.abc import Mapping
from dataclasses import asdict

from flask import Blueprint, abort, redirect, request, url_for
from flask.typing import ResponseReturnValue
from sqlmodel import Session

from service import clock
from service.engine.shared import shared_commands
from service.ledger.statements import history, statement
from service.mail.stops import mail_trouble
from service.rendering import render
from service.shapes import validate
from service.store.models import Inbox, Player, Seat, Table
from service.tables import organising
from service.tables.desk import desk_commands
from service.tables.gathering import lobby_position
from service.tables.inquiries import inquiries
from service.tables.loading import load_match
from service.tables.log import told
from service.tables.outcome import Outcome
from service.tables.position import position, questions_to_show, stored_dues
from service.tables.submit import find_sent, fingerprint, outcome_of, storable, submit
from service.web import api, console
from service.web.context import current_site, linked_seat, version_of, wants_json
from service.web.forms import forms_for, typed_move
from service.web.lobbies import lobby_context

PATIENCE = 2.0
EVENTS_SHOWN = 60
_POSTINGS_SHOWN = 40
_CHARTED = 400

blueprint = Blueprint("seats", __name__)


@blueprint.get("/s/<token>")
def show(token: str) -> ResponseReturnValue:
    with current_site().database.reading() as session:
        seat = linked_seat(session, token)
        table = session.get_one(Table, seat.table_id)
        sent = find_sent(session, seat.id, storable(request.args.get("sent", "")))
        shown = {
            "token": token,
            "sent": sent,
            "outcome": Outcome.model_validate_json(sent.outcome) if sent and sent.outcome else None,
            "once": secrets.token_hex(8),
        }
        if table.has_started and seat.standing == "seated":
            return _show_game(session, table, seat, shown)
        if table.has_started and seat.standing == "moderator":
            return console.front_page(session, table, seat, shown)
        seen = lobby_position(session, table, seat)
        if wants_json():
            return asdict(api.SeatState(**vars(seen), events=[], mail_trouble=None))
        context = lobby_context(session, table) | shown
        return render("web/lobby.html", seat=seat, version=version_of(seen, []), **context)


def _show_game(
    session: Session, table: Table, seat: Seat, shown: Mapping[str, object]
) -> ResponseReturnValue:
    site, match = current_site(), load_match(session, table)
    seen = position(table, match, stored_dues(session, table), seat)
    events, trouble = told(session, table, seat.name, EVENTS_SHOWN), mail_trouble(session, seat)
    if wants_json():
        return asdict(api.SeatState(**vars(seen), events=events, mail_trouble=trouble))
    questions, books = questions_to_show(match, seat.name), match.game.currencies
    player = session.get(Player, seat.player_id or 0)
    return render(
        "web/seat.html",
        position=seen,
        events=events,
        version=version_of(seen, events),
        forms={question.key: forms_for(question.ask.commands) for question in questions},
        shared=forms_for(shared_commands(match.dealer, seat.name)),
        desk=forms_for(desk_commands(table, match, seat, clock.now())),
        inquiries=inquiries(site, session, table, match, seat, "link"),
        postings=statement(session, table.id, match, seat.name, _POSTINGS_SHOWN) if books else [],
        history=history(session, table.id, match, _CHARTED) if books and not match.is_forum else {},
        trouble=trouble,
        public=table.public,
        may_rematch=bool(player and organising.may_organise(site.settings, player.email)),
        **shown,
    )


@blueprint.post("/s/<token>")
def move(token: str) -> ResponseReturnValue:
    site = current_site()
    with site.database.reading() as session:
        seat = linked_seat(session, token)
    # curl labels JSON as a form. Reading the body first keeps it for a second look.
    request.get_data(cache=True)
    from_page = not wants_json() and "once" in request.form
    try:
        text, key, once = _posted()
    except ValueError as error:
        return api.Refused(result="refused", reason=str(error)).model_dump(), 422
    row = Inbox(
        table_id=seat.table_id,
        seat_id=seat.id,
        fingerprint=fingerprint("link", once or secrets.token_hex(16)),
        received_at=clock.now(),
        via="link",
        text=text,
        key=storable(key[:100]) if key else None,
    )
    stored = submit(site, row)
    if (stored.text, stored.key) != (row.text, row.key):
        reason = "This Idempotency-Key was already used for another move. Use a new one."
        return api.Refused(result="refused", reason=reason).model_dump(), 422
    outcome = outcome_of(site, stored.id, PATIENCE)
    if from_page:
        return redirect(url_for(".show", token=token, sent=row.fingerprint), 303)
    return _report(outcome)


def _posted() -> tuple[str, str | None, str | None]:
    """The move, the key of its question, and what marks a repeat of this request."""
    once = request.headers.get("Idempotency-Key")
    if "move" in request.form:
        text, key = typed_move(request.form), request.form.get("key")
        if "once" in request.form:
            # A second tap is a repeat. Going back and choosing something else is not.
            once = fingerprint(request.form["once"], text, key)
        return text, key, once
    try:
        body = request.get_json(force=True, silent=True)
    except RecursionError:
        body = None
    if not isinstance(body, dict):
        raise ValueError('The body must be a JSON object, such as {"key": "...", "move": "..."}.')
    posted = validate(api.MoveRequest, body)
    return posted.move, posted.key, once


def _report(outcome: Outcome | None) -> ResponseReturnValue:
    if outcome is None:
        return api.Received(result="received").model_dump(), 202
    step = next((s for s in outcome.steps if s.result != "applied"), outcome.steps[-1])
    reason = step.reason or ""
    if step.result == "applied":
        applied = api.Applied(
            result="applied", move=step.move or "", receipt=outcome.receipt, answer=step.answer
        )
        return applied.model_dump(exclude_none=True)
    if step.result == "stale":
        return api.Stale(result="stale", reason=reason).model_dump(), 409
    return api.Refused(result="refused", reason=reason, nearest=step.nearest).model_dump(), 422


@blueprint.post("/s/<token>/rematch")
def rematch(token: str) -> str:
    """The new seat's link goes by mail, since this link opens the old seat and no other."""
    site = current_site()
    with site.database.reading() as session:
        seat = linked_seat(session, token)
        table = session.get_one(Table, seat.table_id)
        if table.status != "finished" or seat.standing != "seated" or not seat.player_id:
            abort(403, "Only a player of a finished game can ask for a rematch.")
        plan, email = (
            organising.rematch_plan(session, table, seat),
            session.get_one(Player, seat.player_id).email,
        )
    table_id = organising.organise(site, email, plan)
    waiting = "The others are invited, and the deal comes by mail once they accept."
    text = waiting if plan.guests else "The deal is in your mail."
    return render("web/message.html", title=f"The rematch is table {table_id}", text=text)
