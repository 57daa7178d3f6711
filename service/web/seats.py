"""A seat's link: its page and its JSON, and moves sent to it."""

import secrets
from dataclasses import asdict

from flask import Blueprint, redirect, request, url_for
from flask.typing import ResponseReturnValue

from service import clock
from service.engine.shared import shared_commands
from service.ledger.statements import history, statement
from service.mail.stops import mail_trouble
from service.rendering import render
from service.store.models import Inbox, Table
from service.tables.desk import desk_commands
from service.tables.inquiries import inquiries
from service.tables.loading import load_match
from service.tables.log import told
from service.tables.outcome import Outcome
from service.tables.position import position, questions_to_show, stored_dues
from service.tables.submit import find_sent, fingerprint, outcome_of, storable, submit
from service.web.context import current_site, linked_seat, wants_json
from service.web.forms import forms_for, typed_move

PATIENCE = 2.0
_EVENTS_SHOWN = 60
_POSTINGS_SHOWN = 40
_CHARTED = 400

blueprint = Blueprint("seats", __name__)


@blueprint.get("/s/<token>")
def show(token: str) -> ResponseReturnValue:
    with current_site().database.reading() as session:
        seat = linked_seat(session, token)
        table = session.get_one(Table, seat.table_id)
        match = load_match(session, table)
        seen = position(table, match, stored_dues(session, table), seat)
        events = told(session, table, seat.name, _EVENTS_SHOWN)
        trouble = mail_trouble(session, seat)
        if wants_json():
            return {**vars(seen), "events": list(map(asdict, events)), "mail_trouble": trouble}
        sent = find_sent(session, seat.id, storable(request.args.get("sent", "")))
        questions = questions_to_show(match, seat.name)
        return render(
            "web/seat.html",
            position=seen,
            events=events,
            forms={question.key: forms_for(question.ask.commands) for question in questions},
            shared=forms_for(shared_commands(match.dealer, seat.name)),
            inquiries=inquiries(current_site(), session, table, match, seat, "link"),
            desk=forms_for(desk_commands(table, match, seat, clock.now())),
            postings=statement(session, table.id, match, seat.name, _POSTINGS_SHOWN)
            if match.game.currencies
            else [],
            history=history(session, table.id, match, _CHARTED) if match.game.currencies else {},
            trouble=trouble,
            token=token,
            sent=sent,
            outcome=Outcome.model_validate_json(sent.outcome) if sent and sent.outcome else None,
            once=secrets.token_hex(8),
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
        return {"result": "refused", "reason": str(error)}, 422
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
        return {"result": "refused", "reason": reason}, 422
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
    if not isinstance(body.get("move"), str) or not isinstance(body.get("key"), str | None):
        raise ValueError('"move" must be a string, and so must "key" if it is given.')
    return body["move"], body.get("key"), once


def _report(outcome: Outcome | None) -> ResponseReturnValue:
    if outcome is None:
        return {"result": "received"}, 202
    step = outcome.steps[-1]
    if step.result == "applied":
        answer = {} if step.answer is None else {"answer": step.answer}
        return {"result": "applied", "move": step.move, "receipt": outcome.receipt, **answer}
    if step.result == "stale":
        return {"result": "stale", "reason": step.reason}, 409
    return {"result": "refused", "reason": step.reason, "nearest": step.nearest}, 422
