"""A seat's link: its page and its JSON, and moves sent to it."""

import secrets
from collections.abc import Sequence
from urllib.parse import urlencode

from flask import Blueprint, Response, abort, g, make_response, redirect, request, url_for
from flask.typing import ResponseReturnValue
from sqlmodel import Session
from werkzeug.exceptions import TooManyRequests

from service import clock
from service.inbox.sent_form import to_keep
from service.inbox.submit import POSTS, TooManyPosts, fingerprint, submit
from service.inputs.files import Upload
from service.inputs.plain_text import plain_text
from service.lobby.answers import lobby_position
from service.mail.stopped_addresses import mail_trouble
from service.store.errors import is_outage
from service.store.models import Inbox, Standing, TableStatus, Via
from service.tables.files import sent_with
from service.tables.loading import load_match
from service.tables.notes import note_reader
from service.tables.outcome import Outcome
from service.tables.position import position
from service.tables.restores import with_outward_keys
from service.tables.seat_snapshot import SeatSnapshot, seat_snapshot
from service.tables.staff import is_dismissed
from service.tables.tokens import open_link
from service.web import api, moderator
from service.web.after_post import after_post, era_of_page, place_of, with_form_given_back
from service.web.choices import open_readings
from service.web.context import (
    BadLink,
    current_site,
    linked_seat,
    outcome_waiter,
    wants_json,
)
from service.web.drafts import has_drafts, post_drafts
from service.web.game_page import game_page
from service.web.lobbies import guest_page
from service.web.offers import show_offer
from service.web.posted_moves import posted_move
from service.web.posts import take_heading
from service.web.seat_status import (
    is_sent_by_its_player,
)
from service.web.sessions import visitor

PATIENCE = 2.0

blueprint = Blueprint("seats", __name__)


_CANNOT_BE_SHOWN = (
    "The table is halted, because its rules have failed and can't show the game. Nothing is lost, "
    'and no deadline runs. Once that is mended, a moderator can reply "retry because" and a reason.'
)


@blueprint.get("/s/<token>")
def show(token: str) -> ResponseReturnValue:
    site, as_json = current_site(), wants_json()
    if not as_json:
        # It is looked up now, so that its transaction is not inside the page's.
        visitor()
    with site.database.reading(snapshot=not as_json) as session:
        link = open_link(site.settings, "s", token)
        if not (snapshot := seat_snapshot(session, *link) if link else None):
            raise BadLink
        if is_dismissed(site.settings, session, snapshot.seat):
            raise BadLink
        try:
            shown = _show(session, snapshot, token, as_json)
        except Exception as error:
            if snapshot.table.status != TableStatus.HALTED or is_outage(error):
                raise
            abort(503, _CANNOT_BE_SHOWN)
    return with_form_given_back(shown) if isinstance(shown, str) else shown


def _show(
    session: Session, snapshot: SeatSnapshot, token: str, as_json: bool
) -> ResponseReturnValue:
    seat, table = snapshot.seat, snapshot.table
    if table.has_started and seat.standing == Standing.MODERATOR and as_json:
        return moderator.state(session, snapshot)
    if table.has_started and seat.standing == Standing.MODERATOR:
        shown = after_post(session, seat, token, open_readings(table, None, seat))
        return moderator.front_page(session, table, seat, shown)
    if seat.standing == Standing.ASKED:
        return show_offer(session, table, seat, token)
    if table.has_started and seat.standing == Standing.SEATED:
        return _show_game(session, snapshot, token, as_json)
    if as_json:
        return api.seat_state(lobby_position(session, table, seat), [], None)
    return guest_page(session, table, seat, token)


def _show_game(
    session: Session, snapshot: SeatSnapshot, token: str, as_json: bool
) -> ResponseReturnValue:
    seat, table = snapshot.seat, snapshot.table
    match = load_match(session, table)
    seen = position(table, match, snapshot.dues, seat, read_note=note_reader(session, table.id))
    trouble = mail_trouble(session, seat) if snapshot.troubled else None
    if as_json:
        return api.seat_state(with_outward_keys(seen, table, match, seat), snapshot.events, trouble)
    return game_page(session, snapshot, match, seen, token, trouble)


@blueprint.post("/s/<token>")
@blueprint.post("/s/<token>/rollback")
@blueprint.post("/s/<token>/disputes/<int(max=2000000000):seq>")
def move(token: str, **_: int) -> ResponseReturnValue:
    """A form is answered on the page that it was on."""
    site = current_site()
    if not (link := open_link(site.settings, "s", token)):
        raise BadLink
    if has_drafts():
        return _move_drafts(token)
    try:
        text, key, uploads, once = posted_move()
    except ValueError as error:
        with site.database.reading() as session:
            linked_seat(session, token)
        return api.Refused(result="refused", reason=str(error)).model_dump(), 422
    seat_id, nonce = link
    is_from_a_page = not wants_json() and "once" in request.form
    row = Inbox(
        table_id="",
        seat_id=seat_id,
        fingerprint=fingerprint("link", once or secrets.token_hex(16)),
        received_at=clock.now(),
        via=Via.LINK,
        text=text,
        form=to_keep(request.form.items(multi=True)) if is_from_a_page else None,
        key=plain_text(key[:100]) if key else None,
        page_era=era_of_page() if is_from_a_page else None,
        nonce=nonce,
        capped=site.settings.rate_limits,
        signed_in=is_sent_by_its_player(token),
    )
    take_heading(row)
    try:
        stored = submit(site, row, uploads=uploads)
    except TooManyPosts:
        raise TooManyRequests(
            f"This link has had {POSTS.most} posts in a minute that made no move. "
            "This one was not stored. Send it again in a minute.",
            retry_after=60,
        ) from None
    if stored is not row and not _is_a_repeat(stored, row, uploads):
        reason = "This Idempotency-Key was already used for another move. Use a new one."
        return api.Refused(result="refused", reason=reason).model_dump(), 422
    outcome = outcome_waiter().outcome_of(stored.id, PATIENCE)
    if is_from_a_page:
        page = f"{request.script_root}{request.path}?{urlencode({'sent': row.fingerprint})}"
        return redirect(page + place_of(outcome), 303)
    return _report(outcome)


def _move_drafts(token: str) -> ResponseReturnValue:
    with current_site().database.reading() as session:
        seat = linked_seat(session, token)
    post = post_drafts(seat)
    if post.rows:
        # A table takes its rows in order, so the last is the one to wait for.
        outcome_waiter().outcome_of(post.rows[-1].id, PATIENCE)
    if post.turned_away:
        g.post = post
        return make_response(show(token), 422)
    query = urlencode([*post.query.items(multi=True)])
    return redirect(f"{url_for('.show', token=token)}?{query}", 303)


def _is_a_repeat(first: Inbox, row: Inbox, uploads: Sequence[Upload]) -> bool:
    with current_site().database.reading() as session:
        files = [(sent.name, sent.sha256) for sent in sent_with(session, first.id)]
    again = [(upload.name, upload.sha256) for upload in uploads]
    return (first.text, first.key, files) == (row.text, row.key, again)


def _report(outcome: Outcome | None) -> ResponseReturnValue:
    if outcome is None:
        return api.Received(result="received").model_dump(), 202
    step = next((s for s in outcome.steps if s.result != "applied"), outcome.steps[-1])
    reason = step.reason or ""
    if step.result == "applied":
        applied = api.Applied(
            result="applied",
            move=step.move or "",
            receipt=outcome.receipt,
            answer=step.answer,
            done=step.done,
            waiting=step.waiting,
            left_out=outcome.left_out,
        )
        return Response(applied.model_dump_json(exclude_none=True), mimetype="application/json")
    if step.result == "stale":
        return api.Stale(result="stale", reason=reason).model_dump(), 409
    return api.Refused(result="refused", reason=reason, nearest=step.nearest).model_dump(), 422
