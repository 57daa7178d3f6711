"""The preview of a rollback, whose button undoes no more than it shows."""

from typing import Any

from flask import Blueprint, abort, redirect, request, url_for
from flask.typing import ResponseReturnValue
from sqlmodel import col

from service.engine import Refusal
from service.engine.match import Match
from service.inputs.plain_text import plain_text
from service.moderation.acts.rollback import checked_replay
from service.moderation.evidence import Evidence
from service.moderation.history import stretch
from service.rendering import render
from service.store.models import Dispute, LogEntry
from service.tables.disputes import case_of, settling
from service.tables.loading import load_match, replay_to
from service.tables.private_news import told_in_private
from service.tables.undoing import undoing
from service.web.after_post import after_post, with_form_given_back
from service.web.console_entries import board
from service.web.context import current_site, linked_seat
from service.web.moderator import linked_evidence

blueprint = Blueprint("console_rollback", __name__, url_prefix="/s/<token>")


@blueprint.get("/rollback")
def preview(token: str) -> ResponseReturnValue:
    with current_site().database.reading(snapshot=True) as session:
        evidence = linked_evidence(session, token)
        if evidence.playing:
            # Even the preview says who has been told something in private.
            abort(403, "You play at this table, so you can't roll it back.")
        shown = after_post(session, linked_seat(session, token), token, ())
        if shown["outcome"] and shown["outcome"].result == "applied":
            return redirect(url_for("seats.show", token=token, sent=request.args["sent"]), 303)
        refused = shown["refused_form"]
        typed = refused.slot(0) if refused else plain_text(request.args.get("entry", "")).strip()
        asked = refused.slot(3) if refused else request.args.get("dispute", "")
        meant = int(asked) if _is_a_number(asked) else None
        context: dict[str, Any] = {"to": None, "fault": None}
        try:
            if typed and evidence.table.has_started:
                context |= _preview(evidence, load_match(session, evidence.table), typed, meant)
        except Refusal as refusal:
            context["fault"] = str(refusal)
        page = render("console/rollback.html", evidence=evidence, typed=typed, **context, **shown)
    return with_form_given_back(page)


def _is_a_number(typed: str) -> bool:
    return typed.isdecimal() and len(typed) < 10


def _preview(evidence: Evidence, match: Match, typed: str, meant: int | None) -> dict[str, Any]:
    session, table = evidence.session, evidence.table
    if not _is_a_number(typed):
        raise Refusal("Give the entry by its number.")
    checked_replay(session, table, match, to := int(typed))
    change = undoing(session, table, to, table.last_seq + 1)
    then = replay_to(session, table, to).match
    changes = settling(session, table, to, meant)
    settled = [one.dispute for one in changes if one.is_undone]
    return {
        "to": to,
        "settles": [case_of(session, dispute) for dispute in settled],
        "meant": meant if meant and session.get(Dispute, (table.id, meant)) else None,
        "last": table.last_seq,
        "kept": stretch(evidence, col(LogEntry.seq) == to),
        "undid": stretch(evidence, change.undone),
        "restored": stretch(evidence, change.restored),
        "told_in_private": told_in_private(session, table, to, is_open=evidence.is_open),
        "then": board(evidence, then),
    }
